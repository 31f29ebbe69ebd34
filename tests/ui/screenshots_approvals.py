from tests.harness.model_server import call, say


def test_approvals(chat, model, shots):
    chat.device.tool("notes", action="append", name="diary", text="Dear diary")
    delete = call("notes", action="delete", name="diary")
    model.script(call("web_fetch", url="https://example.com/menu"), delete, say("Gone."))
    chat.device.submit("Tidy up")
    chat.tap("Deny")
    chat.wait_for_text("diary")
    chat.tap("Always")
    chat.wait_for_text("Gone.")
    chat.open("Settings")
    chat.tap("Autonomy")
    shots.take(chat, "autonomy")
    chat.tap("Permissions")
    shots.take(chat, "grants")
    chat.tap("back")
    chat.tap("Audit log")
    shots.take(chat, "audit")
    shots.publish("approvals", "autonomy", "grants", "audit")
