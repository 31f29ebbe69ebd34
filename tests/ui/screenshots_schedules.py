"""Clock, Automations, a ringing reminder and the tool servers."""

from tests.harness.time_travel import jump_to


def test_clock_and_automations(screen, shots):
    device = screen.device

    def add(**fields):
        return device.tool("schedule", action="add", **fields)["id"]

    device.tool("settings", action="set", key="timezone", value="Europe/Paris")
    jump_to(device, "2027-05-03T09:41+02:00")
    screen.open("Automations")
    screen.find("Nothing is scheduled")
    shots.take(screen, "automations-empty")
    screen.open("Clock")
    screen.find("Alarms")
    shots.take(screen, "clock")
    screen.tap("Timer")
    screen.find("Start")
    shots.take(screen, "timer")
    screen.tap("Start")
    screen.find("Pause")
    shots.take(screen, "timer-running")
    screen.tap("Cancel")
    screen.tap("Stopwatch")
    for button in ("Start", "Lap", "Lap"):
        screen.tap(button)
    screen.find("Lap 2")
    shots.take(screen, "stopwatch")
    screen.tap("Alarms")
    screen.tap("Add alarm")
    for day in ("Mon", "Tue", "Wed", "Thu", "Fri"):
        screen.tap(day)
    screen.keys("Get up")
    screen.wait_for_text("Get up")
    shots.take(screen, "alarm")
    screen.tap("Save")
    screen.find("Add alarm")
    shots.take(screen, "alarms")

    allow = [{"tool": "web_fetch", "args": {"url": "https://example.com/weather"}}]
    weather = add(cron_expr="30 7 * * *", prompt="Sum up the weather", allow=allow)
    note = {"action": "append", "name": "log", "text": "Still on"}
    log = add(interval_sec=1800, do="tool", tool="notes", args=note, name="Keep a log")
    water = add(cron_expr="0 18 * * 0,6", do="remind", prompt="Water the fern")
    add(trigger_event="battery_low", do="remind", prompt="Plug me in")
    device.tool("schedule", action="pause", id=weather)
    screen.open("Automations")
    device.tool("schedule", action="run", id=log)
    screen.tap("close")
    device.tool("schedule", action="run", id=water)
    screen.find("Dismiss")
    shots.take(screen, "reminder")
    screen.tap("Dismiss")
    screen.wait_until_gone("Dismiss")
    shots.take(screen, "automations")
    screen.tap("Keep a log")
    screen.find("Run now")
    shots.take(screen, "automation")
    screen.tap("Edit")
    screen.find("Save")
    shots.take(screen, "automation-edit")
    shots.publish("clock", "clock", "alarm", "timer")
    shots.publish("automations", "automations", "automation", "reminder")


def test_tool_servers(screen, shots):
    screen.open("Settings")
    screen.scroll_to("Tool servers")
    screen.tap("Tool servers")
    screen.find("Add server")
    shots.take(screen, "tool-servers")
    screen.tap("Add server")
    screen.find("Save")
    shots.take(screen, "tool-server-new")
    screen.tap("back")
    fields = {"name": "home", "url": "https://home.example/mcp", "summary": "Lights and heating"}
    screen.device.request("mcp_server", op="add", **fields)
    screen.tap("home")
    screen.find("Test")
    shots.take(screen, "tool-server")


def test_the_day_at_a_glance(screen, shots):
    def add(**fields):
        return screen.device.tool("schedule", action="add", do="remind", **fields)["id"]

    jump_to(screen.device, "2027-05-03T18:20Z")
    add(in_sec=600, name="Spaghetti", prompt="Drain it")
    roast = add(in_sec=2700, prompt="Roast")
    screen.device.tool("schedule", action="pause", id=roast)
    add(cron_expr="30 6 * * 1-5", prompt="Get up")
    add(at="2027-05-20 09:00", prompt="Ring the dentist")
    screen.home()
    screen.find("Get up")
    shots.take(screen, "glance")
    screen.tap("Spaghetti")
    screen.find("Add timer")
    shots.take(screen, "timers")
    for words in ("Eggs", "Tea"):
        add(in_sec=1, prompt=words)
    screen.find("Tea")
    shots.take(screen, "ringing-two")
    screen.tap("close")
    screen.tap("Snooze 5 min")
    screen.tap("Alarms")
    screen.wait_for_text("Snoozed until")
    shots.take(screen, "alarms-asked")
    screen.device.request("settings", set={"stay_on_charging": True})
    screen.open("Settings")
    screen.scroll_to("Display")
    screen.tap("Display")
    screen.find("Dim at night")
    shots.take(screen, "stay-on")
    screen.tap("Dim at night")
    screen.find("Save")
    shots.take(screen, "night")
    shots.publish("glance", "glance", "timers", "ringing-two")
