"""Without any feature that no other needs, the device boots, draws, and is no less safe."""

import re
import shutil

import pytest

from tests.architecture.contracts import listed_features, needs
from tests.harness.feed import rebooted
from tests.harness.model_server import call, say
from tests.harness.screen import Screen

FEATURES = listed_features()
UNNEEDED = [each for each in FEATURES if not any(each in needs(other) for other in FEATURES)]

# A feature of the test's own, so that there is something to guard whatever else has gone.
WITNESS = """
from tools_registry import schema
from tools_registry.commands import Command
from tools_registry.tool import SENSITIVE, Action, Group, Tool


def attach(parts):
    async def listen(arguments, turn):
        with parts.audio.record("Witness"):
            return {}

    async def switch_off(request):
        parts.settings.set("tool_groups_off", "witness")
        return {"type": "ack"}

    async def open_every_page(request):
        shell = parts.shell
        titles = [app.title for app in shell.apps if app.place] + [row.title for row in shell.rows]
        for app in shell.apps:
            if app.place or app.name == "setup":
                shell.open(app.name)
        for row in shell.rows:
            shell.open("settings")
            shell.push(shell.build, row.module)
        shell.home()
        return {"type": "opened", "titles": titles, "stopped": parts.stopped}

    action = Action(SENSITIVE, "Listen")
    tool = Tool("listen", "Listen.", schema.record(), lambda arguments: action, listen)
    parts.registry.add_group(Group("witness", "listen", [tool]))
    parts.commands.add([Command("switch_off", "cable", switch_off)])
    parts.commands.add([Command("open_every_page", "cable", open_every_page)])
"""


def remove(tree, features):
    boot = tree / "firmware/boot.py"
    source = boot.read_text()
    for feature in features:
        shutil.rmtree(tree / "firmware/features" / feature)
        source, lines = re.subn(rf'^    "{feature}",\n', "", source, flags=re.M)
        assert lines == 1
    (tree / "firmware/features/witness.py").write_text(WITNESS)
    boot.write_text(source + 'FEATURES += ("witness",)\n')


def test_every_folder_is_listed(tree):
    folders = [path.name for path in (tree / "firmware/features").glob("[a-z]*")]
    assert sorted(folders) == sorted(FEATURES)


@pytest.mark.parametrize("gone", [[each] for each in UNNEEDED] + [FEATURES], ids=[*UNNEEDED, "all"])
def test_the_device_works_and_keeps_its_guards_without(gone, boot, tree, model):
    remove(tree, gone)
    device = boot(source=tree)
    screen = Screen(device)
    assert device.request("hello")["safe_mode"] is False
    opened = device.request("open_every_page")  # A page that fails logs an error.
    assert {"Chat", "Files", "Wi-Fi", "Autonomy", "Channels"} <= set(opened["titles"])
    assert opened["stopped"] == []

    device.configure_model(model.url)
    screen.tap("Chat")
    model.script(call("listen"), say("Heard."))
    asked = device.submit("Listen")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    device.request("approval", id=approval["id"], allow=True)
    screen.wait_for_text("Mic on")
    assert device.finish(asked)["last_reply"] == "Heard."
    assert {"listen", "microphone"} <= {each["tool"] for each in device.request("audit")["entries"]}

    device.request("switch_off")
    model.script(call("listen"), say("It is off."))
    device.ask("Listen again")
    assert model.requests[-1]["messages"][-1]["content"].startswith("switched_off:")


def test_safe_mode_starts_without_any_feature(boot, tree):
    remove(tree, FEATURES)
    device = boot(source=tree)
    rebooted(device, lambda: device.request("safe_mode", enable=True))
    Screen(device).wait_for_text("Restart normally")
