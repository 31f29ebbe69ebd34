"""Taking back an approval, and reading the record of them, by touch."""

from tests.harness.model_server import call, say


def test_a_lasting_approval_is_on_record_and_can_be_revoked(chat, model):
    device = chat.device
    device.tool("notes", action="append", name="diary", text="Dear diary")
    model.script(call("notes", action="delete", name="diary"), say("Gone."))
    device.submit("Delete my diary")
    chat.tap("Always")
    chat.wait_for_text("Gone.")

    chat.open("Settings")
    chat.tap("Autonomy")
    chat.tap("Audit log")
    chat.wait_for_text("Allowed always by you")
    assert chat.shows("Delete the note “diary”")
    chat.tap("back")
    chat.tap("Permissions")
    chat.tap("notes delete")
    chat.tap("Revoke")
    chat.wait_for_text("Nothing yet")
    device.power_cycle()
    assert device.request("grants")["always"] == []
