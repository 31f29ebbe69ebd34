"""A group of tools that is switched off is not imported, and its guards hold all the same."""

from tests.harness.model_server import call, say

# The cable's `hello` lists every tool, so this looks before any host has spoken.
WITNESS = """
import sys

from system.events import BOOTED
from tools_registry.commands import Command


def attach(parts):
    def imported():
        parts.registry.specs()
        return [name for name in sys.modules if name.endswith((".tools", ".i2c"))]

    def look():
        off = parts.registry.switched_off
        seen["at_boot"] = imported()
        parts.settings.set("tool_groups_off", " ".join(name for name in off if name != "camera"))
        seen["with_camera"] = imported()
        seen["is_http_off"] = parts.registry.is_service_off("http")

    async def tell(request):
        return seen

    seen = {"type": "seen"}
    parts.events.after((BOOTED,), look)
    parts.commands.add([Command("seen", "cable", tell)])
"""


def test_a_group_that_is_off_costs_nothing_until_it_is_asked_about(boot, tree, model):
    (tree / "firmware/features/witness.py").write_text(WITNESS)
    with (tree / "firmware/boot.py").open("a") as file:
        file.write('FEATURES += ("witness",)\n')
    device = boot(source=tree)
    device.configure_model(model.url)
    tools = device.request("hello")["tools"]
    for group in device.request("tool_groups")["groups"]:
        device.request("tool_group_switch", name=group["name"], enabled=False)
    device.link.close()
    device.simulator.close()

    device = boot(device.simulator.state.folder, source=tree)
    seen = device.request("seen")
    owners = {name.split(".")[2] for name in seen["at_boot"] if ".features." in name}
    assert owners == {"notes", "memory"}  # The core tools.
    assert set(seen["with_camera"]) - set(seen["at_boot"]) == {"firmware.features.camera.tools"}
    assert seen["is_http_off"]
    assert device.request("hello")["tools"] == tools
    model.script(call("hw_diag_rtc"), say("It is off."))
    device.ask("What does the clock chip say?")
    assert model.requests[-1]["messages"][-1]["content"].startswith("switched_off:")
