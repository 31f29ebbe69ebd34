"""An app that does not come back to its events."""

from tests.harness.folders import put
from tests.harness.model_server import say


def last_crash(device):
    return device.tool("app_last_crash", name="demo")["crash"]


def test_a_blank_app_is_said_not_to_respond_and_can_be_stopped(apps, screen, device):
    apps.run("n = 0\nwhile True:\n    n += 1")
    screen.wait_for_text("Demo is not responding")
    assert not screen.shows("Ask the agent")  # There is no model to ask.
    crash = device.wait_for(lambda: last_crash(device)["line"] and last_crash(device))
    assert crash["error"].startswith("NotResponding") and crash["line"] in (3, 4)
    screen.tap("Stop")
    screen.wait_for_app("launcher")
    device.power_cycle()
    assert last_crash(device) == crash
    assert "state" not in device.tool("app_list")["apps"][0]


def test_the_agent_is_handed_the_file_and_the_line(screen, device, model):
    device.configure_model(model.url)
    main = "import spin\nfrom claw import ui\nui.button('Go', on_tap=spin.go)"
    spin = "import claw\n\ndef go():\n    while True: claw.ui.set_text(1, 'Going')"
    put(device, "/flash/apps/demo", {"main.py": main, "spin.py": spin})
    device.request("app_run", name="demo")
    screen.tap("Go")
    model.script(say("I will look."))
    screen.tap("Ask the agent to fix it")
    screen.wait_for_text("I will look.")
    assert "demo stopped responding" in str(model.requests[-1]["messages"][-1])
    assert (last_crash(device)["file"], last_crash(device)["line"]) == ("spin.py", 4)


def test_the_notice_goes_when_the_app_comes_back(apps, screen, device):
    apps.show("""
        def work():
            while not claw.imu.tilt()[0] > 20:
                time.sleep(0.1)
        ui.button("Work", on_tap=work)
    """)
    screen.tap("Work")
    screen.wait_for_text("not responding")
    device.hardware.imu.tilt(30, 0)
    screen.wait_until_gone("not responding")
    assert last_crash(device) is None


async def told_after(waits):
    import asyncio

    from apps.runtime import watch

    class Time:
        ms = 0
        ticks_ms, ticks_add, ticks_diff = (
            (lambda: Time.ms),
            (lambda a, b: a + b),
            (lambda a, b: a - b),
        )

    async def wait(ms):
        Time.ms += ms
        await asyncio.sleep_ms(0)

    watch.time, told = Time, []
    for count, ms in waits:
        watching = watch.Watch()
        for _ in range(count):
            await watching.excuse(wait(ms))
        task = asyncio.create_task(watching.run(lambda: told.append(Time.ms)))
        await asyncio.sleep_ms(0)
        task.cancel()
    return told


def test_a_slow_server_is_excused_and_an_endless_loop_of_requests_is_not(micropython):
    assert micropython(told_after, [(3, 20_000), (20, 500)]) == [70_000]
