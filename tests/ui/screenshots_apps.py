"""Pictures of an app, and of the system's screens around it."""

import json

from tabclaw.paths import EXAMPLES
from tests.harness.folders import put
from tests.harness.screen import Screen

CHARTS = """# title: Energy
import math
from claw import ui
ui.label("Today", role="title")
minutes = range(1440)
solar = [max(0, 4.6 * math.sin((n - 380) / 255)) * (1 - 0.4 * (n % 97 < 9)) for n in minutes]
house = [0.5 + 0.2 * math.sin(n / 40) + 2.4 * (420 < n < 450 or 1080 < n < 1190) for n in minutes]
times = [1798675200 + 60 * n for n in minutes]
ui.chart([house, solar], times=times, names=["House", "Solar"], unit="kW", h=460)
week = [[12, 14, 9, 11, 13, 18, 16], [21, 8, 15, 24, 19, 5, 11]]
ui.chart(week, "bar", labels="Mon Tue Wed Thu Fri Sat Sun".split(), unit="kWh", h=360)
ui.chart([3, 4, 2, 6, 5, 8, 7], color="color.success", h=130)
ui.on_swipe(lambda way: exec("while True: pass"))
"""
GALLERY = """# title: Gallery
# icon: palette
# permissions: http:api.example.com, agent
import claw
from claw import ui

ui.label("Greenhouse", role="title")
card = ui.row(bg="color.surface", pad=28, radius=30, gap=28)
dial = ui.canvas(200, 200, parent=card)
ui.draw(dial, [
    ("arc", 100, 100, 100, 0, 360, "color.border", 16),
    ("arc", 100, 100, 100, 0, 250, "color.success", 16),
    ("text", 100, 100, "69%", "color.text", "title"),
])
side = ui.column(parent=card, gap=0)
line = ui.row(parent=side, justify="between")
ui.label("Water at dusk", parent=line)
ui.switch(True, parent=line)
ui.slider(60, parent=side)
ui.chart([18, 19, 22, 26, 25, 27, 23, 20], h=220)
icons = ui.row(gap=28)
ui.image("cloud", color="color.warning", parent=icons)
tomato = [".g.g.", "..g..", ".rrr.", "rrrrr", ".rrr."]
ui.image(tomato, {"g": 0x4AD794, "r": 0xFF7973}, scale=14, parent=icons)
ui.textarea(placeholder="Add a plant", parent=icons)
ui.list(["Tomatoes", "Basil", "Peppers", "Mint"], h="fill")
buttons = ui.row()
ui.button("Share", kind="secondary", parent=buttons, on_tap=lambda: 12 // len([]))
ui.button("Advise me", parent=buttons, on_tap=lambda: claw.agent.ask("How are they?"))
claw.run()
"""


def test_apps(screen, device, model, shots):
    device.configure_model(model.url)
    device.request("fs_write", path="/flash/apps/gallery.py", text=GALLERY)
    screen.home()
    screen.find("Gallery")
    shots.take(screen, "app-tile")
    screen.tap("Gallery")
    screen.find("Advise me")
    shots.take(screen, "app")
    screen.tap("Advise me")
    screen.find("Allow")
    shots.take(screen, "app-permission")
    device.request("app_permissions", name="gallery", grant="agent")
    screen.open("Gallery")
    screen.tap("Share")
    screen.find("Try again")
    shots.take(screen, "app-crash")
    screen.open("Settings")
    screen.scroll_to("Apps")
    screen.tap("Apps")
    screen.find("Gallery")
    shots.take(screen, "settings-apps")
    screen.tap("Gallery")
    screen.find("Revoke")
    shots.take(screen, "settings-app")
    shots.publish("app-runtime", "app", "app-permission", "app-crash", "settings-app")


def test_game_and_charts(boot_with_card, model, shots):
    device = boot_with_card({})
    device.tool("camera_capture")
    screen = Screen(device)
    device.configure_model(model.url)
    sources = {file.name: file.read_bytes() for file in (EXAMPLES / "blocks").glob("*.py")}
    put(device, "/flash/apps/blocks", sources)
    rows = ["." * 10] * 16 + ["J......OO.", "JJJ.SS.OO.", "LZZSSTTTL.", "LLZZ.JTLLL"]
    values = {"game": {"rows": rows, "queue": "TI", "score": 1900, "lines": 14}, "best": 5200}
    state = json.dumps({"version": 1, "values": values})
    device.request("fs_write", path="/flash/system/apps/blocks.state.json", text=state)
    device.request("app_run", name="blocks", allow=True)
    device.tool("notify", text="The washing is done")
    screen.wait_for_text("washing")
    shots.take(screen, "app-banner")
    screen.tap("close")
    screen.tap("Photo")
    screen.tap("Play")
    screen.find("Pause")
    shots.take(screen, "app-blocks")
    device.request("fs_write", path="/flash/apps/energy.py", text=CHARTS)
    device.request("app_run", name="energy")
    screen.find("Sun")
    shots.take(screen, "app-charts")
    screen.drag((600, 600), (200, 600), steps=2)
    screen.find("Wait")
    shots.take(screen, "app-stuck")
    shots.publish("app-game-and-charts", "app-blocks", "app-charts", "app-stuck")
