"""Lives a short life on this release, and keeps its flash: python -m tests.upgrade.make_image

Run it once for each release, and never remake an older one. Beside the image go the answers that
the device gave about its contents, which every later release must give too.
"""

import json
import lzma
import tempfile
from pathlib import Path

from tabclaw.paths import TREE
from tabclaw.release import tree_version
from tabclaw.sim.build import build
from tabclaw.sim.simulator import Options, Simulator
from tests.harness.app_making import app, approve, plan
from tests.harness.device import Device
from tests.harness.feed import settled
from tests.harness.interpreter import MicroPython
from tests.harness.model_server import ModelServer, call, say

FORMATS = TREE / "tests/formats"
# What takes a chat service, a market or a signer to write comes from its sample.
SAMPLES = {
    "system/channel-qq.json": "channel-state-1/channel-qq.json",
    "system/channel-wechat.json": "channel-state-1/channel-wechat.json",
    "system/chats.json": "channels-1/chats.json",
    "system/incoming/hello": "app-package-1.json",
    "system/level.json": "level-1.json",
    "system/paired.json": "channels-1/paired.json",
    "system/trusted_keys.json": "trusted-keys-1.json",
    "system/update.json": "update-1.json",
    "skills/tea/.skill-origin.json": "memory-1/skills/tea/.skill-origin.json",
    "skills/tea/SKILL.md": "memory-1/skills/tea/SKILL.md",
}
GAME = "# permissions: agent\n" + app('ui.label(claw.state.get("best", "none"))\n# Next')


def tool(tool_name, **args):
    return {"type": "tool_call", "id": 1, "name": tool_name, "args": args}


# Each with the fields of its reply that depend on the flash alone. A dot leads into a field.
QUESTIONS = [
    ({"type": "settings"}, "values.timezone values.brightness"),
    ({"type": "llm_config_get"}, "base_url model has_key"),
    ({"type": "llm_usage"}, "tokens"),
    ({"type": "audit", "max": 100}, "entries"),
    ({"type": "grants"}, "always"),
    ({"type": "keys"}, "keys"),
    ({"type": "update"}, "last"),
    ({"type": "pairing"}, "paired"),
    ({"type": "channels"}, "channels.name channels.enabled channels.fields.is_set"),
    ({"type": "mcp_server"}, "servers"),
    ({"type": "chat_session", "op": "list"}, "current sessions"),
    ({"type": "chat_session", "op": "history", "id": 1}, "messages"),
    ({"type": "app_plan_get"}, "pending questions"),
    ({"type": "app_permissions", "name": "game"}, "granted"),
    ({"type": "fs_read", "path": "/flash/memory/MEMORY.md"}, "text"),
    (tool("notes", action="read", name="shopping"), "result"),
    (tool("memory", action="search", query="Miso locker 妹妹"), "result"),
    (tool("skill_list"), "result.skills.name"),
    (tool("schedule", action="get", id=1), "result"),
    (tool("app_read", name="game", action="full"), "result"),
    (tool("app_last_crash", name="broken"), "result"),
    ({"type": "mem_consolidate"}, "consolidated"),
]


def part_of(value, paths):
    if isinstance(value, list):
        return [part_of(item, paths) for item in value]
    if [] in paths:
        return value
    keys = [key for key in value if any(path[0] == key for path in paths)]
    return {key: part_of(value[key], [p[1:] for p in paths if p[0] == key]) for key in keys}


def answers(device):
    for message, names in QUESTIONS:
        reply = device.link.exchange(message, 60)
        assert reply.get("ok", True), reply
        yield {"ask": message, "get": part_of(reply, [name.split(".") for name in names.split()])}


def plant(samples):
    from boards.tab5 import panel_choice
    from firmware.features.app_pushes import packages
    from system import files

    for path, text in samples.items():
        files.make_folders("/flash/" + path.rpartition("/")[0])
        files.write_atomic("/flash/" + path, text.encode())
    panel_choice.store("st7123")
    packages._note("tides", issued=1, is_known=False)


def list_files():
    import os

    def walk(folder):
        for name, kind, *_ in os.ilistdir(folder):
            yield from walk(f"{folder}/{name}") if kind == 0x4000 else [f"{folder}/{name}"]

    return sorted(walk("/flash"))


def use_chat(device, model):
    device.configure_model(model.url)
    device.link.request("settings", set={"timezone": "Europe/Paris", "brightness": 55})
    device.tool("notes", action="append", name="old", text="Gone soon")
    model.script(
        call("notes", action="append", name="shopping", text="café 你好"),
        call("skill_activate", name="tea"),
        call("notes", action="delete", name="old"),
        say("**Done.** Café is on the list."),
    )
    request_id = device.submit("Add café to my shopping note, and delete the old one")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    device.link.request("approval", id=approval["id"], allow=True, scope="always")
    device.finish(request_id)


def use_memory(device, model):
    device.link.request("memory_update", text="- The cat is called Tom")
    for fact in ("The cat is called Miso", "妹妹在上海", "The locker code is 4711"):
        device.tool("memory", action="add", text=fact)
    device.tool("memory", action="forget", text="4711")
    filler = "".join(f"- Parcel {number}\n" for number in range(300))  # Fills a search segment.
    device.link.request("fs_write", path="/flash/memory/parcels.md", text=filler)
    model.script(say("- The cat is called Miso\n- 妹妹在上海"))
    device.link.request("mem_consolidate")


def use_apps(device, model):
    model.script(call("app_plan_request", **plan("game")), say("Confirmed."))
    device.ask("Make me a game")
    device.finish(approve(device)["request_id"])
    revision = device.tool("app_write", name="game", source=GAME)["revision"]
    saving = 'claw.state.set("best", 2048)'
    device.tool("app_edit", name="game", expected_revision=revision, old="# Next", new=saving)
    device.link.request("app_run", name="game", allow=True)
    device.link.request("app_push", name="broken", source=app("1 / 0"))
    device.request("app_run", name="broken")
    device.link.request("chat_session", op="new")
    model.script(call("app_plan_request", **plan("clock")))
    device.ask("Make me a clock")


def use_the_rest(device, model):
    device.tool("schedule", action="add", kind="once", at="2090-01-01 09:00", prompt="Stand up")
    device.link.request("mcp_server", op="add", name="home", url=model.origin, token="sample-token")
    values = {"token": "1:sample"}
    device.link.request("channel_config", name="telegram", values=values, enabled=False)
    device.link.request("pairing", op="token", channel="mcp", name="Desk")


def make(scratch):
    built = build()
    micropython = MicroPython(built.interpreter, scratch)
    with Simulator(built, scratch, Options(isolated=True)) as simulator, ModelServer() as model:
        micropython(plant, {path: (FORMATS / name).read_text() for path, name in SAMPLES.items()})
        device = Device(simulator)
        with device.link:
            device.power_on()
            settled(device)
            for use in (use_chat, use_memory, use_apps, use_the_rest):
                use(device, model)
            device.link.request("mem_reindex")
            device.power_off()
            image, files = simulator.state.flash.read_bytes(), micropython(list_files)
            device.power_on()
            contents = {"files": files, "answers": list(answers(device))}
    assert not device.unexpected_errors(), device.log
    stem = f"flash-{tree_version()}"
    (FORMATS / f"{stem}.img.xz").write_bytes(lzma.compress(image))
    (FORMATS / f"{stem}.json").write_text(json.dumps(contents, ensure_ascii=False, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder))
