"""The flash of every release so far opens whole."""

import json
import lzma

import pytest

from tests.harness.model_server import say
from tests.harness.screen import Screen
from tests.upgrade.make_image import FORMATS, list_files


def holds(found, wanted):
    """A later release may add fields, and items that are built in."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return all(key in found and holds(found[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list) and isinstance(found, list):
        rest = iter(found)
        return all(any(holds(item, each) for item in rest) for each in wanted)
    return found == wanted


@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_releases_flash(boot, micropython, model, release):
    contents = json.loads((FORMATS / f"flash-{release}.json").read_text())
    device = boot(on=False)
    micropython.flash = device.simulator.state.flash
    image = (FORMATS / f"flash-{release}.img.xz").read_bytes()
    micropython.flash.write_bytes(lzma.decompress(image))
    device.power_on()
    for answer in contents["answers"]:
        reply = device.link.exchange(answer["ask"], 60)
        assert holds(reply, answer["get"]), (answer, reply)

    device.configure_model(model.url)
    model.script(say("Hello again."))
    assert device.ask("Hello", session_id=1)["last_reply"] == "Hello again."
    assert "café 你好" in model.requests[0].raw.decode()
    assert device.request("app_run", name="game")["ok"]
    Screen(device).wait_for_text("2048")

    device.power_off()
    assert [line for line in device.log if line.startswith("[warning]")] == []
    kept = {path for path in contents["files"] if "/index/" not in path}  # That can be remade.
    assert kept <= set(micropython(list_files))
