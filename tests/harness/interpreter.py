"""Runs a test's function on the simulator's MicroPython."""

import inspect
import itertools
import json
import socket
import subprocess
import textwrap
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import pytest

from tabclaw.sim.build import build
from tabclaw.sim.hardware import Hardware, wire

TIMEOUT_S = 120
SECONDS_1970_TO_2000 = 946_684_800
RESULT_MARK = "\x1eresult "

SCRIPT = """{source}

def _main():
    import _sim, asyncio, json, sys
    _sim.set_time({now})
    result = {name}(*json.loads({arguments!r}))
    if {is_async}:
        result = asyncio.run(result)
    print({mark!r}, end="")
    json.dump(result, sys.stdout)  # Streamed: the result's pieces may have fragmented the heap.

_main()
"""


class MicroPython:
    """Call it with a function that holds its own imports, and JSON arguments for that function.

    Calls within one test share a flash image, so each is a boot of the same device.
    """

    def __init__(self, interpreter, folder):
        self._interpreter = interpreter
        self._folder = folder
        self._numbers = itertools.count()
        self.flash = folder / "flash.img"
        self.output = ""

    def __call__(self, function, *arguments, display_fd=None, hardware=None):
        """With `hardware`, the function's drivers reach those virtual parts."""
        with ExitStack() as stack:
            fds = {"--display-fd": display_fd} if display_fd else {}
            if hardware:
                fds["--wire-fd"] = stack.enter_context(_wired(hardware))
            return self._run(function, arguments, fds)

    def _run(self, function, arguments, fds):
        file = inspect.getsourcefile(function)
        lines, first_line = inspect.getsourcelines(function)
        script = self._folder / f"script{next(self._numbers)}.py"
        script.write_text(
            SCRIPT.format(
                # Padded, so that a traceback's line numbers are those of the test's file.
                source="\n" * (first_line - 1) + textwrap.dedent("".join(lines)),
                now=int(time.time()) - SECONDS_1970_TO_2000,
                name=function.__name__,
                arguments=json.dumps(arguments, ensure_ascii=False),
                is_async=inspect.iscoroutinefunction(function),
                mark=RESULT_MARK,
            )
        )
        links = [str(word) for option in fds.items() for word in option]
        links += ["--card", self._folder / "card.img"]
        run = subprocess.run(
            [self._interpreter, "--flash", self.flash, "--run", script, *links],
            pass_fds=list(fds.values()),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIMEOUT_S,
        )
        self.output, found, result = run.stdout.decode(errors="replace").partition(RESULT_MARK)
        if run.returncode or not found:
            trace = self.output.replace(str(script), file)
            pytest.fail(f"MicroPython exited with {run.returncode}:\n{trace}", pytrace=False)
        return json.loads(result)


@contextmanager
def _wired(hardware):
    ours, theirs = socket.socketpair()
    misuses = []
    server = threading.Thread(target=wire.serve, args=(ours, hardware.parts, misuses.append))
    server.start()
    try:
        with theirs:
            yield theirs.fileno()
    finally:
        server.join()
        if misuses:
            pytest.fail("\n".join(misuses), pytrace=False)


@pytest.fixture
def hardware():
    """Virtual parts without a simulator around them."""
    with closing(Hardware("02:00:00:00:00:01", isolated=True, knows_time=True)) as hardware:
        yield hardware


@pytest.fixture(scope="session")
def built():
    return build()


@pytest.fixture
def micropython(built, tmp_path_factory):
    return MicroPython(built.interpreter, tmp_path_factory.mktemp("micropython"))
