"""The pytest plug-in. pytest loads it in every project, so it imports nothing until it is used."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from tabclaw.sim.build import Build
    from tabclaw.testing.tab5 import Tab5


@pytest.fixture(scope="session")
def tab5_firmware() -> "Build":
    """The simulator. The first use on a computer builds it, which takes some minutes."""
    from tabclaw.sim.build import build

    return build()


@pytest.fixture
def new_tab5(
    tab5_firmware: "Build", request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[[], "Tab5"]]:
    """Each call starts a simulated Tab5 of its own, with no apps."""
    from tabclaw.sim.simulator import Options, Simulator
    from tabclaw.testing.tab5 import Tab5

    devices: list[Tab5] = []
    folders = (request.path.parent, request.config.rootpath)
    with ExitStack() as stack:

        def start() -> Tab5:
            state, options = tmp_path_factory.mktemp("tab5"), Options(isolated=True, examples=False)
            simulator = stack.enter_context(Simulator(tab5_firmware, state, options))
            devices.append(Tab5(simulator, folders))
            stack.callback(devices[-1].link.close)
            devices[-1].restart()
            return devices[-1]

        yield start
        for device in devices:
            device.check_no_crash()


@pytest.fixture
def tab5(new_tab5: Callable[[], "Tab5"]) -> "Tab5":
    """A simulated Tab5 with no apps, which reaches only this computer."""
    return new_tab5()
