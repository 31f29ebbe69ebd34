import os
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from tabclaw.sim.build import build

PRELUDE = "import claw, time; from claw import ui\n"  # One line, so a test's first is line 2.


class Apps:
    """Installs and runs apps over the serial line, as their author would."""

    def __init__(self, screen):
        self.screen = screen
        self.device = screen.device

    def install(self, source, name="demo", header=""):
        text = header + PRELUDE + textwrap.dedent(source).lstrip("\n")
        reply = self.device.request("fs_write", path=f"/flash/apps/{name}.py", text=text)
        assert reply.get("ok"), reply

    def run(self, source, name="demo", header="", **options):
        """The `app_result`."""
        self.install(source, name, header)
        return self.device.request("app_run", name=name, **options)

    def started(self, result):
        """The `app_result` as it would be if a slow start were waited for."""
        if result.get("state") != "starting" or "asking" in result:
            return result
        self.device.wait_for(lambda: self.device.request("app_logs")["state"] != "starting")
        later = self.device.request("app_logs")
        return result | later | {"ok": not later["crash"], "ready": later["state"] == "ready"}

    def show(self, source, name="demo", header="", **options):
        result = self.started(self.run(source, name, header, **options))
        assert result.get("ready"), result
        return result

    def output(self, source, **options):
        """The lines printed by an app that must not crash."""
        result = self.started(self.run(source, **options))
        assert result["ok"], result
        return result.get("output", "").splitlines()


@pytest.fixture
def apps(screen):
    return Apps(screen)


@pytest.fixture(scope="session")
def built():
    """`make sanitize` runs these tests on an interpreter of its own."""
    other = os.environ.get("SANITIZED_INTERPRETER")
    return replace(build(), interpreter=Path(other)) if other else build()
