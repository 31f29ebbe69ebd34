"""Run the simulator, and open its page.

It runs the real firmware until you press Ctrl-C, and keeps the device's flash for next time.
The model is the one whose key is in the environment, else a running Ollama, else a small
local model that it installs. A model that you set on the device is left as it is.
"""

import re
import signal
import subprocess
import sys
import tempfile
import threading
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from pathlib import Path
from types import FrameType

from tabclaw import discovery, paths
from tabclaw.cli.terminal import say, write, write_json
from tabclaw.errors import UserError

MIN_HEAP_BYTES = 256 * 1024
MAX_HEAP_BYTES = 1024**3


class _Stop(BaseException):
    """A signal has asked the simulator to end."""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--state",
        type=Path,
        metavar="DIR",
        help="folder for the flash and card (default: ~/.local/state/tabclaw/sim)",
    )
    add("--no-model", action="store_true", help="do not find or start a model")
    add("--no-browser", action="store_true", help="do not open the page")
    add("--json", action="store_true", help='print {"serial": ..., "panel": ...} when ready')
    add(
        "--fresh",
        action="store_true",
        help="start as out of the box, with no Wi-Fi or model; without --state, keep nothing",
    )
    add(
        "--source",
        type=Path,
        nargs="?",
        const=paths.TREE,
        metavar="TREE",
        help="run the firmware's source unfrozen, so that a restart picks up edits",
    )
    add("--heap", type=_heap_bytes, default="8M", metavar="SIZE", help="heap size (default: 8M)")
    add("--device-speed", action="store_true", help="run about as slowly as a Tab5 does")


def run(options: Namespace) -> None:
    if sys.platform != "linux":
        raise UserError("The simulator needs Linux. Use WSL 2 on Windows, or a VM on macOS.")
    if options.source and not (options.source / "firmware").is_dir():
        raise UserError(f"{options.source} is not a tabclaw source tree: it has no firmware/.")
    stop_signals = signal.SIGINT, signal.SIGTERM, signal.SIGHUP

    def stop(_number: int, _frame: FrameType | None) -> None:
        for number in stop_signals:  # A second signal must not cut the clean-up short.
            signal.signal(number, lambda *_: None)
        raise _Stop

    try:
        for number in stop_signals:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, stop)
        with ExitStack() as stack:
            _start(options, stack)
            threading.Event().wait()
    except _Stop:
        pass


def _start(options: Namespace, stack: ExitStack) -> None:
    # Imported here: the other commands also run on Windows, which has no pseudo-terminals.
    from tabclaw.sim.build import build
    from tabclaw.sim.model_supply import supplied_model
    from tabclaw.sim.page.server import served_page
    from tabclaw.sim.simulator import Options, Simulator

    folder = options.state or paths.state_home() / "sim"
    if options.fresh and not options.state:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tabclaw-")))
    source = options.source and options.source.resolve()
    chosen = Options(options.heap, source, options.fresh, device_speed=options.device_speed)
    simulator = stack.enter_context(Simulator(build(), folder, chosen))
    simulator.power_on()
    url = stack.enter_context(served_page(simulator))
    simulator.wait_until_ready()
    stack.enter_context(discovery.announced(simulator.serial.path))
    if options.json:
        lines = {"rs485": simulator.hardware.rs485.path, "uart": simulator.hardware.uart.path}
        write_json({"serial": simulator.serial.path, "panel": url} | lines)
    else:
        write(f"The simulator is running. Open {url}")
        write(f"Its serial port is {simulator.serial.path}. Ctrl-C stops it.")
    if not options.no_browser:
        _open_browser(url)
    if not options.no_model and not options.fresh:
        stack.enter_context(supplied_model(simulator, say))


def _open_browser(url: str) -> None:
    """Apart from us, so that it neither takes over the terminal nor ends with our Ctrl-C."""
    quiet = subprocess.DEVNULL
    subprocess.Popen(
        [sys.executable, "-P", "-m", "webbrowser", "-t", url],
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )


def _heap_bytes(text: str) -> int:
    if match := re.fullmatch(r"([0-9]+) ?([KM]?)(I?B)?", text.strip().upper()):
        size = int(match[1]) * {"": 1, "K": 1024, "M": 1024**2}[match[2]]
        if MIN_HEAP_BYTES <= size <= MAX_HEAP_BYTES:
            return size
    raise ArgumentTypeError("give a size from 256K to 1024M, such as 8M")
