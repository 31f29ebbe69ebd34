"""A simulated Tab5, as the test of an app sees it."""

from pathlib import Path

from tabclaw import installing, packing
from tabclaw.link import DeviceError, Link
from tabclaw.sim.simulator import Simulator
from tabclaw.testing.running import RunningApp


class Tab5:
    """A relative path is from the test's own folder, or else from pytest's root."""

    def __init__(self, simulator: Simulator, folders: tuple[Path, ...]) -> None:
        self.hardware = simulator.hardware
        self.link = Link(simulator.serial.path)
        self._simulator = simulator
        self._folders = folders
        self._latest: RunningApp | None = None

    def run(self, path: str | Path, allow: bool = True) -> RunningApp:
        """Pushes a .py file or a folder, and opens it. `allow` grants what it declares."""
        __tracebackhide__ = True
        app = packing.read_app(self._find(path))
        return self.open(installing.push(self.link, app, allow)["name"])

    def install(self, path: str | Path) -> str:
        """Installs a package with all that it asks for. Gives the app's name."""
        file = self._find(path)
        with installing.uploaded(self.link, installing.read_package(file)) as uploaded:
            origin = {"path": uploaded, "file_name": file.name}
            sha256 = installing.review(self.link, origin)["sha256"]
            return str(installing.accept(self.link, origin, sha256, allow=True)["name"])

    def open(self, name: str) -> RunningApp:
        """Starts an app that the device has, afresh."""
        __tracebackhide__ = True
        self.check_no_crash()
        app = RunningApp(self.link, self.hardware, name)
        reply = self.link.request("app_run", name=name)
        if not reply["ok"] and not reply.get("crash"):
            raise DeviceError(reply)
        self._latest = app
        app.check_no_crash()
        return app

    def restart(self) -> None:
        """Cuts the power without warning, and boots again."""
        __tracebackhide__ = True
        self.check_no_crash()
        self._latest = None
        self._simulator.power_off()
        self._simulator.power_on()
        self._simulator.wait_until_ready()

    def check_no_crash(self) -> None:
        __tracebackhide__ = True
        if self._latest:
            self._latest.check_no_crash()

    def _find(self, path: str | Path) -> Path:
        places = [folder / path for folder in self._folders]
        return next((place for place in places if place.exists()), places[0])
