"""Setting a channel up from its declared fields, and pairing on the screen."""

from tabclaw.paths import TREE
from tests.channels.remote.post_office import TOKEN
from tests.harness.lan import channel, turn_on


def test_serial_checks_the_fields_and_never_returns_a_secret(device, office):
    def refusal(name="post1", **values):
        return device.request("channel_config", name=name, values=values)["detail"]

    assert "There are: web, mcp" in refusal("pigeon")
    assert refusal(url=office.origin) == "Post 1 needs its Bot token (token)."
    assert "Its fields are: token, url" in refusal(key="x")
    assert "Server cannot be used" in refusal(token=TOKEN, url="ftp://x")
    assert "one line" in refusal(token="a\r\nb", url=office.origin)
    assert "must be text" in refusal(token=[], url=office.origin)

    turn_on(device, "post1", token=f" {TOKEN}\r\n", url=office.origin + "/")
    office.wait_until_read()
    assert "needs its Bot token" in refusal(url="http://127.0.0.1:1"), "a secret followed a move"
    assert TOKEN not in str(device.request("channels")) + str(device.log)
    assert device.request("fs_read", path="/flash/system/channels.json")["err"] == "forbidden"

    device.request("channel_config", name="post1", enabled=False)
    assert channel(device, "post1")["state"] == "off"
    turn_on(device, "post1")
    device.request("channel_config", name="post1", forget=True)
    assert channel(device, "post1")["fields"][0]["is_set"] is False


def test_a_channel_is_set_up_and_its_owner_paired_by_touch(device, office, screen):
    screen.open("Settings")
    screen.scroll_to("Channels")
    screen.tap("Channels")
    screen.scroll_to("Post 1")
    screen.tap("Post 1")
    screen.tap("Turn on")
    screen.wait_for_text("Post 1 needs its Bot token")
    screen.keys(TOKEN, "Enter")
    screen.wait_for_text("Post 1 needs its Server")
    screen.keys(office.origin, "Enter")
    screen.find("On")
    assert screen.findings() == []
    screen.tap("Pair")
    screen.tap("Me")
    screen.wait_for_text("Works once")
    assert screen.findings() == []
    office.write("ana", next(text for text in screen.texts() if text.isdigit()))
    screen.wait_for_text("Owner, through Post 1")

    screen.tap("Done")
    screen.tap("Pair")
    screen.tap("A guest")
    screen.wait_for_text("Works once")
    code = next(text for text in screen.texts() if text.isdigit())
    screen.home()
    office.write("eve", code)
    office.wait_until_read()
    assert len(device.request("pairing")["paired"]) == 1, "a code outlived its page"


def test_a_code_expires(micropython):
    async def script():
        import asyncio

        from channels import code

        code.LIFETIME_S = 0
        old = code.Code()
        await asyncio.sleep_ms(5)
        return old.redeem(old.digits), old.state

    assert micropython(script) == [False, "expired"]


def test_files_of_format_1_are_read(micropython):
    def script(samples):
        from channels.chats import Chats
        from channels.manager import ChannelManager
        from channels.people import People
        from system import files
        from system.shares import Shares

        class Conversations:
            def exists(self, id):
                return True

        files.make_folders("/flash/system")
        for name, text in samples.items():
            files.write_atomic("/flash/system/" + name, text.encode())
        people = People(None, type("Clock", (), {"is_set": False}))
        manager = ChannelManager(
            type("Dispatcher", (), {"links": {}, "people": people}), None, None
        )
        return [
            people.holder_of("web", "0" * 32).describe(),
            people.find("telegram", "42").is_owner,
            Chats(Conversations()).session("telegram:42"),
            manager.values(type("Kind", (), {"name": "telegram", "fields": ()})),
            Shares().paths[0],
        ]

    samples = {
        path.name: path.read_text() for path in (TREE / "tests/formats/channels-1").iterdir()
    }
    browser = {
        "id": 1,
        "channel": "web",
        "name": "Safari on iPhone",
        "role": "owner",
        "last_used": 0,
    }
    assert micropython(script, samples) == [
        browser,
        False,
        7,
        {"token": "1:sample"},
        "/flash/notes/menu.md",
    ]


def test_the_owner_can_have_the_caveat_under_every_reply(device, screen):
    screen.open("Settings")
    screen.scroll_to("Channels")
    screen.tap("Channels")
    words = "Say under every reply when nothing was done"
    screen.scroll_to(words)
    label = screen.find(words)
    screen.tap_at(label["x"] + label["w"] + 60, label["y"] + label["h"] // 2)
    device.wait_for(lambda: device.request("settings")["values"]["caveat_always"])
    screen.find(words)
    assert screen.findings() == []
