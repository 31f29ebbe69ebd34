"""Pictures of an app, and of the system's screens around it."""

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
