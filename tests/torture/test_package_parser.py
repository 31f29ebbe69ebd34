"""A damaged app package is refused with a reason, never with a fault."""

import pytest

from tests.harness.packages import package


async def unpack(inputs):
    import os

    from firmware.features.app_pushes.package import Package
    from system import files
    from system.errors import Failure

    outcomes = []
    for data in inputs:
        try:
            opened = Package(bytes.fromhex(data), "a.tabapp", {})
            files.make_folders("/flash/draft")
            await opened.unpack("/flash/draft")
            outcomes.append(opened.name)
        except Failure as error:
            outcomes.append(str(error))
        files.remove_tree("/flash/draft")
        assert os.listdir("/flash") == []
    return outcomes


@pytest.mark.simulator_only
def test_packages(fuzz):
    assert fuzz(unpack, package(), cost=2)[0][1] == "tides"
