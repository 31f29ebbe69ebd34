"""A simulated Tab5 for a test, driven over its serial port as an owner's computer would."""

import itertools
import os
import time
from contextlib import ExitStack, contextmanager

import pytest

from tabclaw.link import Link
from tabclaw.sim.simulator import Options, Simulator

TIMEOUT_S = int(os.environ.get("TEST_TIMEOUT_S", 60))  # Less makes a failing test end sooner.
# Looking at the screen keeps the device busy, so the longer a wait, the rarer the looks.
POLL_MIN_S, POLL_MAX_S, POLL_SHARE = 0.02, 0.25, 0.25


def wait_for(condition, timeout_s=TIMEOUT_S, poll_max_s=POLL_MAX_S):
    """The first true value that `condition` gives."""
    began = time.monotonic()
    while not (value := condition()):
        if (waited_s := time.monotonic() - began) > timeout_s:
            pytest.fail(f"Still false after {timeout_s} s")
        time.sleep(min(max(waited_s * POLL_SHARE, POLL_MIN_S), poll_max_s))
    return value


class Device:
    wait_for = staticmethod(wait_for)

    def __init__(self, simulator):
        self.simulator = simulator
        self.hardware = simulator.hardware
        self.port = simulator.serial.path
        self.link = Link(self.port)
        self._expected_errors = []
        self._tool_ids = itertools.count(1)

    @property
    def log(self):
        """Its lines, across every boot."""
        return self.simulator.log.lines()

    def request(self, kind, /, **fields):
        """The reply, even if that is an `error`."""
        return self.link.exchange({"type": kind, **fields}, TIMEOUT_S)

    def configure_model(self, url, model="test-model", api_key="sk-test-0123456789", **more):
        reply = self.request("llm_config", base_url=url, model=model, api_key=api_key, **more)
        assert reply.get("ok"), reply

    def submit(self, text, **fields):
        """Starts a turn, and returns its request id."""
        reply = self.request("chat_inject", text=text, **fields)
        assert reply["type"] == "ack", reply
        return reply["request_id"]

    def ask(self, text, **fields):
        """Runs a turn to its end, and returns the final `chat_state`."""
        return self.finish(self.submit(text, **fields))

    def finish(self, request_id):
        return self.wait_for_state(state="idle", last_done_request_id=request_id)

    def wait_for_state(self, **wanted):
        """The first `chat_state` with these values."""

        def matching():
            state = self.request("chat_state")
            return wanted.items() <= state.items() and state

        return wait_for(matching)

    def call_tool(self, tool, /, **args):
        """The whole `tool_result`, with `ok` and `result` or `err`."""
        return self.request("tool_call", id=next(self._tool_ids), name=tool, args=args)

    def tool(self, tool, /, **args):
        """The result of a call that must succeed."""
        reply = self.call_tool(tool, **args)
        assert reply.get("ok"), reply
        return reply["result"]

    def subscribe(self):
        self.link.request("subscribe", enable=True)

    def next_event(self, kind):
        """After `subscribe`: the oldest event of this kind that has not been taken yet."""
        return self.link.expect(
            lambda message: message.get("type") == "event" and message["kind"] == kind, TIMEOUT_S
        )

    def power_off(self):
        self.simulator.power_off()

    def power_on(self):
        self.simulator.power_on()
        self.simulator.wait_until_ready()

    def power_cycle(self):
        self.power_off()
        self.power_on()

    @contextmanager
    def port_released(self):
        """Lets another program open the serial port."""
        self.link.close()
        try:
            yield self.port
        finally:
            self.link = Link(self.port)

    def expect_error(self, text):
        """Allows the logged errors and tracebacks that contain `text`."""
        self._expected_errors.append(text)

    def unexpected_errors(self):
        errors = []
        for is_ordinary, lines in itertools.groupby(self.log, _is_ordinary):
            text = "\n".join(lines)
            is_error = not is_ordinary and ("[error]" in text or "Traceback (most" in text)
            if is_error and not any(expected in text for expected in self._expected_errors):
                errors.append(text)
        return errors


def _is_ordinary(line):
    return line.startswith(("[info]", "[warning]", "[simulator]"))


@pytest.fixture(autouse=True)
def private_discovery(tmp_path_factory, monkeypatch):
    """No test may find a Tab5 on USB, or a simulator that it did not start."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("xdg")))
    monkeypatch.setenv("TABCLAW_NO_USB", "1")
    monkeypatch.delenv("TABCLAW_PORT", raising=False)


@pytest.fixture
def boot(built, tmp_path_factory):
    """Call it with any of the simulator's `Options`.

    `state` is a folder to boot from. With `on=False`, arrange the hardware, then `power_on()`.
    A new one has no apps, unless `examples`.
    """
    devices = []
    with ExitStack() as stack:

        def start(state=None, on=True, examples=False, **options):
            folder = state or tmp_path_factory.mktemp("device")
            simulator = Simulator(
                built, folder, Options(isolated=True, examples=examples, **options)
            )
            device = Device(stack.enter_context(simulator))
            stack.callback(lambda: device.link.close())
            devices.append(device)
            if on:
                device.power_on()
            return device

        yield start
    for device in devices:
        print("\n".join(device.log))  # pytest shows it if the test failed.
    errors = [error for device in devices for error in device.unexpected_errors()]
    if errors:
        pytest.fail("The device logged errors:\n" + "\n".join(errors), pytrace=False)


@pytest.fixture
def device(boot):
    return boot()
