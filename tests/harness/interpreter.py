"""Runs a test's function on MicroPython, without booting the firmware."""

import inspect
import itertools
import json
import re
import socket
import subprocess
import textwrap
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import pytest

from tabclaw.sim.build import build
from tabclaw.sim.hardware import Hardware, wire
from tests.harness import stock

TIMEOUT_S = 120
SECONDS_1970_TO_2000 = 946_684_800
RESULT_MARK = "\x1eresult "

SCRIPT = """{source}

def _main():
    import asyncio, json, sys
    {prelude}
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

    def __init__(self, interpreter, folder, options=()):
        self._command = [interpreter, *options]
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
                prelude=self._prelude(),
                name=function.__name__,
                arguments=json.dumps(arguments, ensure_ascii=False),
                is_async=inspect.iscoroutinefunction(function),
                mark=RESULT_MARK,
            )
        )
        links = [str(word) for option in fds.items() for word in option]
        links += ["--card", self._folder / "card.img"]
        run = subprocess.run(
            [*self._command, "--flash", self.flash, "--run", script, *links],
            pass_fds=list(fds.values()),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIMEOUT_S,
        )
        self.output, found, result = run.stdout.decode(errors="replace").partition(RESULT_MARK)
        if run.returncode or not found:
            trace = self.output.replace(str(script), file)
            self._fail(f"MicroPython exited with {run.returncode}:\n{trace}")
        return json.loads(result)

    def _prelude(self):
        return f"import _sim; _sim.set_time({int(time.time()) - SECONDS_1970_TO_2000})"

    def _fail(self, report):
        pytest.fail(report, pytrace=False)


class StockMicroPython(MicroPython):
    """The device's version, which has none of our C and keeps the computer's time."""

    def __init__(self, command, folder, may_skip):
        super().__init__(command[0], folder, command[1:])
        self._may_skip = may_skip

    def _prelude(self):
        return ""

    def _fail(self, report):
        lacking = re.search(r"no module named '(\w+)'|no attribute '(set_time|cpu_us)'", report)
        if self._may_skip and lacking and (lacking[2] or lacking[1] in stock.OUR_C_MODULES):
            pytest.skip(f"needs {lacking[1] or lacking[2]}, which is our C")
        super()._fail(report)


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


@pytest.fixture(scope="session")
def stock_command(built):
    return stock.command(built)


@pytest.fixture
def micropython(request, built, tmp_path_factory):
    """A test that boots no device runs twice: on the simulator's own, and on stock MicroPython."""
    folder = tmp_path_factory.mktemp("micropython")
    if getattr(request, "param", None) == stock.VERSION:
        return StockMicroPython(request.getfixturevalue("stock_command"), folder, may_skip=True)
    return MicroPython(built.interpreter, folder)


@pytest.fixture
def stock_micropython(stock_command, tmp_path_factory):
    """For a test that is about the device's version, and so must never be skipped."""
    return StockMicroPython(stock_command, tmp_path_factory.mktemp("micropython"), may_skip=False)
