"""What the first release stored opens whole."""

from tabclaw.paths import TREE
from tests.harness.model_server import say

SAMPLE = TREE / "tests/formats" / "core-1"


def store(files):
    import os

    for path, text in files.items():
        folder = path.split("/")[0]
        if folder not in os.listdir("/flash"):
            os.mkdir("/flash/" + folder)
        with open("/flash/" + path, "w") as file:
            file.write(text)


def test_the_core_formats(boot, micropython, model):
    device = boot(on=False)
    micropython.flash = device.simulator.state.flash
    micropython(store, {str(p.relative_to(SAMPLE)): p.read_text() for p in SAMPLE.glob("*/*")})
    device.power_on()

    values = device.request("settings")["values"]
    assert (values["timezone"], values["brightness"]) == ("Europe/Paris", 55)
    assert device.request("llm_config_get")["has_key"]
    assert device.request("grants")["always"] == ["notes delete"]
    assert [entry["by"] for entry in device.request("audit")["entries"]] == ["person", "usb"]
    assert device.tool("notes", action="read", name="shopping")["text"] == "café 你好"
    (session,) = device.request("chat_session", op="list")["sessions"]
    assert session["title"] == "Add café to my shopping note"
    rows = device.request("chat_session", op="history")["messages"]
    assert [row["role"] for row in rows] == ["user", "work", "assistant"] * 2

    device.configure_model(model.url)
    model.script(say("Hello again."))
    device.ask("Hello")
    assert [message["role"] for message in model.requests[0]["messages"]].count("tool") == 3
    assert "web_fetch" in model.requests[0].tool_names
