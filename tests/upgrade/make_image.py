"""Lives a short life on this release, and keeps its flash and card.

Run `python -m tests.upgrade.make_image` once for each release, and never remake an older one's.
Beside the images go the device's answers about them, which every later release must give too.
"""

import json
import lzma
import re
import tempfile
from functools import partial
from pathlib import Path

import trustme
from PIL import Image

from tabclaw.paths import TREE
from tabclaw.release import tree_version
from tabclaw.sim.build import build
from tabclaw.sim.simulator import Options, Simulator
from tests.harness.app_making import app, approve, plan
from tests.harness.device import Device
from tests.harness.feed import settled
from tests.harness.interpreter import MicroPython
from tests.harness.media import tone
from tests.harness.model_server import ModelServer, call, say
from tests.harness.screen import Screen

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
# Planted last, as entering a token erases it.
LATE_SAMPLES = {"system/channel-telegram.json": "channel-state-1/channel-telegram.json"}
GAME = "# permissions: agent\n" + app('ui.label(claw.state.get("best", "none"))\n# Next')
CARD_BYTES = 8 * 1024 * 1024
AUDITED = 200
SUMMARY = "The user counts questions."
MOVED_CHAT, SHOPPING_CHAT, LONG_CHAT = 1, 2, 3


def tool(tool_name, **args):
    return {"type": "tool_call", "id": 1, "name": tool_name, "args": args}


# Each with the fields of its reply that depend on the flash alone. A dot leads into a field.
QUESTIONS = [
    ({"type": "settings"}, "values.timezone values.brightness"),
    ({"type": "llm_config_get"}, "base_url model has_key"),
    ({"type": "speech_config"}, "stt tts"),
    ({"type": "llm_usage"}, "tokens"),
    ({"type": "audit", "max": 60}, "entries"),
    ({"type": "grants"}, "always"),
    ({"type": "keys"}, "keys"),
    ({"type": "update"}, "last"),
    ({"type": "pairing"}, "paired"),
    ({"type": "channels"}, "channels.name channels.enabled channels.fields.is_set"),
    ({"type": "mcp_server"}, "servers"),
    ({"type": "chat_session", "op": "list"}, "current sessions"),
    ({"type": "chat_session", "op": "history", "id": MOVED_CHAT}, "messages"),
    ({"type": "chat_session", "op": "history", "id": SHOPPING_CHAT}, "messages"),
    ({"type": "chat_session", "op": "history", "id": LONG_CHAT}, "messages.role"),
    ({"type": "app_plan_get"}, "pending questions"),
    ({"type": "app_permissions", "name": "game"}, "granted"),
    ({"type": "fs_read", "path": "/flash/memory/MEMORY.md"}, "text"),
    (tool("notes", action="read", name="shopping"), "result"),
    (tool("memory", action="search", query="Miso locker 妹妹"), "result"),
    (tool("memory", action="search", query="Lisbon"), "result"),
    (tool("skill_list"), "result.skills.name"),
    (tool("script_run", path="/flash/skills/dice/scripts/main.py"), "result.output"),
    (tool("script_run", path="/flash/scripts/sum.py"), "result.output"),
    *((tool("schedule", action="get", id=id), "result") for id in (1, 2, 3, 4)),
    (tool("sd_agent_list"), "result"),
    (tool("sd_agent_read", path="logs/Day 1.csv"), "result"),
    (tool("app_read", name="game", action="full"), "result"),
    (tool("app_last_crash", name="broken"), "result"),
    ({"type": "mem_consolidate"}, "consolidated"),
]
# What only the screen tells: the taps from home, and the texts from the card, and how many.
PAGES = [
    (["Files", "Media"], r"IMG_.*|recordings|[\d.]+ KB", 3),
    (["Recorder"], r"Memo .*|0:\d\d.*", 4),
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


def open_page(screen, taps):
    screen.home()
    for target in taps:
        screen.tap(target)


def pages(screen):
    def read(pattern, count):
        texts = [text for text in screen.texts() if re.fullmatch(pattern, text)]
        return len(texts) >= count and texts

    for taps, pattern, count in PAGES:
        open_page(screen, taps)
        yield {"tap": taps, "see": screen.device.wait_for(partial(read, pattern, count))}


def texts_of(samples):
    return {path: (FORMATS / name).read_text() for path, name in samples.items()}


def plant(samples):
    from boards.tab5 import panel_choice
    from firmware.features.app_pushes import packages
    from system import files

    for path, text in samples.items():
        files.make_folders("/flash/" + path.rpartition("/")[0])
        files.write_atomic("/flash/" + path, text.encode())
    panel_choice.store("st7123")
    packages._note("tides", issued=1, is_known=False)


def format_card(image, size):
    import _sim
    import vfs

    vfs.VfsFat.mkfs(_sim.Disk(image, 512, size // 512))


def crowd_flash():
    import os

    with open("/flash/ballast", "wb") as file:
        while os.statvfs("/flash")[3] * os.statvfs("/flash")[0] > 450 * 1024:
            file.write(bytes(64 * 1024))
            file.flush()


def list_files():
    import os

    def walk(folder):
        for name, kind, *_ in os.ilistdir(folder):
            yield from walk(f"{folder}/{name}") if kind == 0x4000 else [f"{folder}/{name}"]

    return sorted(walk("/flash"))


def move_a_chat_to_the_card(device, model, micropython):
    device.configure_model(model.url)
    model.script(say("Lovely."))
    device.ask("I was in Lisbon")
    device.link.request("chat_session", op="new")
    device.power_off()
    micropython(crowd_flash)
    device.power_on()
    device.wait_for(lambda: any("Moved an old chat" in line for line in device.log))
    device.link.request("fs_remove", path="/flash/ballast")
    device.power_cycle()  # Clears the banners.


def fill_the_audit_log(device, model):
    """So that it has an older file, and the newest entries span both."""
    for number in range(AUDITED):
        device.tool("notes", action="append", name=f"n{number}", text="x")
        device.tool("notes", action="delete", name=f"n{number}")


def use_chat(device, model):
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


def outgrow_the_window(device, model):
    device.link.request("chat_session", op="new")
    device.configure_model(model.url, context_tokens=8192)
    model.always(lambda request: say("word " * 300 if "tools" in request else SUMMARY))
    for number in range(12):
        device.ask(f"Question {number} " + "word " * 300)
    model.always(None)
    device.link.request("chat_session", op="new")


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
    note = {"action": "append", "name": "log", "text": "Still on"}
    allow = [{"tool": "notes", "args": {"action": "delete", "name": "log"}}]
    for job in (
        {"cron_expr": "30 7 * * 1-5", "prompt": "Tidy up", "allow": allow},
        {"interval_sec": 1800, "do": "tool", "tool": "notes", "args": note, "name": "Keep a log"},
    ):  # Paused, or their answers would depend on the day of asking.
        device.tool(
            "schedule", action="pause", id=device.tool("schedule", action="add", **job)["id"]
        )
    device.tool("schedule", action="add", trigger_event="shake", do="remind", prompt="Gently")
    device.tool("skill_save", name="dice", doc="Run it.", description="Rolls", code="print(4)")
    device.tool("script_run", source="print(2 + 3)", save_as="/flash/scripts/sum.py")
    service = {"base_url": model.url, "api_key": "sk-sample"}
    stt, tts = {"model": "whisper-1"}, {"model": "kokoro", "voice": "af_heart"}
    device.link.request("speech_config", stt=service | stt, tts=service | tts)
    device.link.request(
        "fs_write", path="/flash/ca.pem", text=trustme.CA().cert_pem.bytes().decode()
    )
    device.link.request("mcp_server", op="add", name="home", url=model.origin, token="sample-token")
    values = {"token": "1:sample"}
    device.link.request("channel_config", name="telegram", values=values, enabled=False)
    device.link.request("pairing", op="token", channel="mcp", name="Desk")


def use_card(device, model):
    """Ends while a second memo records, so that the power cut leaves its draft."""
    device.tool("sd_agent_write", path="logs/Day 1.csv", text="温度,21\n")
    device.tool("sd_agent_write", path="Shopping list.txt", text="Milk\n")
    device.hardware.camera.show(Image.new("RGB", (720, 1280), "red"))
    device.tool("camera_capture")
    screen = Screen(device)
    screen.open("Recorder")

    def record(seconds):
        device.hardware.audio.say(tone(seconds))
        screen.tap("Record")
        screen.wait_for_text(f"0:0{seconds}")

    record(1)
    screen.tap("Stop and save")
    record(4)


LIFE = (
    fill_the_audit_log,
    use_chat,
    outgrow_the_window,
    use_memory,
    use_apps,
    use_the_rest,
    lambda device, model: device.link.request("mem_reindex"),
    use_card,
)


def make(scratch):
    built = build()
    micropython = MicroPython(built.interpreter, scratch)
    with Simulator(built, scratch, Options(isolated=True)) as simulator, ModelServer() as model:
        micropython(plant, texts_of(SAMPLES))
        micropython(format_card, str(simulator.state.card), CARD_BYTES)
        device = Device(simulator)
        with device.link:
            device.power_on()
            settled(device)
            move_a_chat_to_the_card(device, model, micropython)
            for use in LIFE:
                use(device, model)
            device.power_off()
            micropython(plant, texts_of(LATE_SAMPLES))
            images = {
                name: getattr(simulator.state, name).read_bytes() for name in ("flash", "card")
            }
            contents = {"files": micropython(list_files)}
            device.power_on()
            contents |= {"answers": list(answers(device)), "pages": list(pages(Screen(device)))}
    assert not device.unexpected_errors(), device.log
    version, text = tree_version(), json.dumps(contents, ensure_ascii=False, indent=1)
    for name, image in images.items():
        (FORMATS / f"{name}-{version}.img.xz").write_bytes(lzma.compress(image))
    (FORMATS / f"flash-{version}.json").write_text(text + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder))
