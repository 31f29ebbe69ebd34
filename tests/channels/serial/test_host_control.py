"""A host that drives the device: the HOST pill, the tethered mode and the echo."""

import re

DRIVING = """chat_inject ask app_plan_approve app_run app_stop app_unskip tool_call touch_inject
fs_write fs_mkdir safe_mode open_settings status chat_status chat_cancel chat_test_mode
chat_session memory_update mem_consolidate wifi_config llm_config"""
LOOKING = """hello ping chat_state wifi_status llm_config_get llm_test app_plan_get fs_read fs_list
hw_rtc_diag hw_camera_diag screen_capture"""


def known_types(device):
    return set(re.findall(r"\w+", device.request("?")["detail"].partition(":")[2]))


def next_message(device, kind):
    return device.link.expect(lambda message: message.get("type") == kind)


def test_driving_lights_the_pill_and_looking_does_not(screen):
    device = screen.device
    known = known_types(device)
    assert known >= {*DRIVING.split(), *LOOKING.split()} - {"llm_test"}
    for kind in known.intersection(LOOKING.split()):
        device.request(kind, scale=8)
        assert not screen.shows("HOST"), kind
    for kind in known.intersection(DRIVING.split()):
        device.request(kind)
        assert "HOST" in screen.texts(), kind
        device.request("host_takeover", active=False)
        assert not screen.shows("HOST")


def test_a_label_joins_the_pill_and_nothing_crowds_it_out(screen):
    device = screen.device
    device.request("host_takeover", active=True, label="nightly")
    device.request("open_settings")
    assert screen.app == "settings" and {"HOST", "nightly", "Settings"} <= set(screen.texts())
    source = f"# title: {'W' * 40}\nfrom claw import ui\nui.label('Wide')\n"
    device.request("fs_write", path="/flash/apps/wide.py", text=source)
    assert device.request("app_run", name="wide")["ok"]
    device.request("host_takeover", active=True, label="W" * 500)
    bar = [w for w in screen.tree()["widgets"] if w["y"] < 64 and w.get("text")]
    assert "HOST" in [w["text"] for w in bar] and all(w["x"] + w["w"] <= 720 - 36 for w in bar)


def test_the_pill_goes_once_the_host_has_only_looked_for_twelve_seconds(micropython):
    async def shown_at():
        import asyncio
        import time

        from firmware.core import host_indicator

        class Clock:
            now, ticks_diff, Event = 0, time.ticks_diff, asyncio.Event

            def ticks_ms(self):
                return self.now

            async def sleep_ms(self, duration_ms):
                until = self.now + duration_ms
                while self.now < until:
                    await asyncio.sleep_ms(0)

        clock = host_indicator.time = host_indicator.asyncio = Clock()
        changes = []
        pill = host_indicator.HostIndicator(lambda label: changes.append([clock.now, label]))
        asyncio.create_task(pill.run())
        for clock.now in range(0, 40_000, 1000):
            if clock.now in (0, 9000, 30_000):
                pill.notice()
            for _ in range(3):
                await asyncio.sleep_ms(0)
        return changes

    assert micropython(shown_at) == [[0, ""], [21_000, None], [30_000, ""]]


def test_a_tethered_host_answers_what_is_typed_on_the_screen(screen):
    device = screen.device
    assert device.request("mode", standalone=0)["standalone"] == 0
    device.power_cycle()
    assert device.request("llm_config_get")["standalone"] == 0
    screen.tap("Message")
    screen.keys("Who is there?")
    screen.wait_for_text("Who is there?")
    screen.tap("Send")
    asked = next_message(device, "chat_request")
    assert asked["text"] == "Who is there?"
    device.request("chat_status", id=asked["id"], state="Looking it up")
    screen.wait_for_text("Looking it up")
    assert device.request("chat_response", id=asked["id"] + 1, text="x")["err"] == "no_such_request"
    assert device.request("chat_response", id=asked["id"], text=" ")["err"] == "bad_request"
    done = device.request("chat_response", id=asked["id"], text="The computer.")
    assert (done["type"], done["ok"], done["id"]) == ("chat_done", True, asked["id"])
    screen.wait_for_text("The computer.")
    assert device.request("chat_state")["last_reply"] == "The computer."


def test_without_its_host_a_tethered_device_offers_its_model_again(screen, model):
    device = screen.device
    device.configure_model(model.url, standalone=0)
    device.request("settings", set={"stall_timeout_s": 1})
    state = device.ask("Hello?")
    assert state["done_kind"] == "error" and not model.requests
    assert next_message(device, "chat_done")["ok"] is False
    late = device.request("chat_response", id=state["last_done_request_id"], text="Late")
    assert late["err"] == "no_such_request"
    screen.tap("Chat is tethered to USB")
    assert device.request("mode")["standalone"] == 1


def test_the_echo_needs_no_model_and_ends_with_the_power(device):
    assert device.request("chat_test_mode", enable=True)["enabled"]
    assert device.ask("héllo 你好")["last_reply"] == "echo: héllo 你好"
    device.power_cycle()
    assert device.ask("hello")["done_kind"] == "error"
