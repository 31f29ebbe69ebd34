"""Runs a test's function inside the booted firmware, for what no message or finger can time."""

import inspect
import textwrap
from contextlib import contextmanager
from dataclasses import replace

import pytest

from tabclaw.sim.simulator import Options, Simulator
from tests.harness.device import Device

TIMEOUT_S = 300

SCRIPT = """{source}

import sys
from firmware import boot, recovery
from tools_registry.commands import Command

class Probe:
    def attach(parts):
        async def answer(request):
            arguments = request.fields.get("with", ())
            return {{"type": "probe", "result": await {name}(parts, *arguments)}}

        parts.commands.add([Command("probe", "cable", answer)])

sys.modules["firmware.features.probe"] = Probe
boot.FEATURES += ("probe",)
recovery.start("boards.sim.board")
"""


@contextmanager
def probed(built, folder, function):
    """A device that answers each message `probe` with the `result` of `function`.

    `function` is async, holds its own imports, takes `parts` and the message's list `with`, and
    returns JSON values.
    """
    script, launcher = folder / "probe.py", folder / "interpreter"
    source = textwrap.dedent(inspect.getsource(function))
    script.write_text(SCRIPT.format(source=source, name=function.__name__))
    launcher.write_text(f'#!/bin/sh\nexec "{built.interpreter}" "$@" --run "{script}"\n')
    launcher.chmod(0o755)
    build = replace(built, interpreter=launcher)
    with Simulator(build, folder / "device", Options(isolated=True, examples=False)) as simulator:
        device = Device(simulator)
        with device.link:
            device.power_on()
            yield device
    assert not device.unexpected_errors(), "\n".join(device.log)


def run_inside(built, folder, function, *arguments):
    with probed(built, folder, function) as device:
        return device.link.exchange({"type": "probe", "with": arguments}, TIMEOUT_S)["result"]


@pytest.fixture
def inside(built, tmp_path):
    return lambda function, *arguments: run_inside(built, tmp_path, function, *arguments)
