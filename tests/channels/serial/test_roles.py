"""Each command names the role that it needs, whatever the transport."""

from tests.harness.lan import Lan
from tests.harness.model_server import call, say

APP = "# permissions: agent\n"


def test_only_the_cable_reaches_the_system_files_of_a_backup(micropython):
    async def script():
        from agent.caller import CABLE, GUEST, OWNER, Caller
        from firmware.commands.transfer import transfer_commands
        from system import files
        from system.errors import Failure
        from system.stored import Stored
        from tools_registry.commands import Commands

        job = "/flash/system/jobs/1.json"
        files.make_folders("/flash/system/jobs")
        files.write_atomic(job, b"{}")
        commands = Commands()
        commands.add(transfer_commands([Stored("/flash/system/jobs", ending=".json")], None))

        async def outcome(role, name, path):
            try:
                return (await commands.call(Caller(role, "test"), name, {"path": path}))["ok"]
            except Failure as error:
                return error.code

        return [
            await outcome(GUEST, "fs_list", "/flash"),
            await outcome(OWNER, "fs_list", "/flash"),
            await outcome(OWNER, "fs_read", job),
            await outcome(OWNER, "fs_remove", job),
            await outcome(CABLE, "fs_remove", job),
        ]

    assert micropython(script) == ["forbidden", True, "forbidden", "forbidden", True]


def test_a_route_passes_on_only_the_fields_that_it_names(device):
    lan = Lan(device)
    shown = device.request("chat_session", op="list")["current"]
    made = lan.ok("POST", "/api/sessions", {"open": True, "op": "open"})
    assert list(made) == ["id"]
    assert device.request("chat_session", op="list")["current"] == shown != made["id"]

    lan.ok("PUT", "/api/files/content?path=/flash/apps/asks.py", APP.encode())
    lan.request("POST", "/api/apps/asks/run", {"allow": True})
    permissions = device.request("app_permissions", name="asks")
    assert (permissions["declared"], permissions["granted"]) == (["agent"], [])


def test_the_cable_does_not_consent_for_the_model_that_it_asks(device, model):
    device.configure_model(model.url)
    device.tool("notes", action="append", name="shopping", text="eggs")
    model.script(call("notes", action="delete", name="shopping"), say("Kept"))
    id = device.request("chat_session", op="new", open=False)["id"]
    assert device.request("chat_send", id=id, text="Delete it")["ok"]
    device.wait_for(lambda: device.request("chat_view", id=id)["approvals"])
    assert device.request("chat_stop", id=id)["ok"]
    assert "eggs" in device.tool("notes", action="read", name="shopping")["text"]
