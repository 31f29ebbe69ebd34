from tests.harness.model_server import call, say

APP = """# title: Snapshot
import claw
from claw import ui
picture = ui.image("camera")
def snap():
    if claw.camera.request_permission():
        claw.camera.show(picture, claw.camera.capture()["path"], 664, 900)
        ui.label("Saved")
ui.button("Take a photo", on_tap=snap)
"""


def test_the_camera(chat, model, shots):
    model.script(call("camera_capture"), say("A small house on a green hill, under the sun."))
    chat.device.submit("What do you see?")
    chat.wait_for_text("Take a photo")
    shots.take(chat, "camera-approval")
    chat.tap("Allow once")
    chat.wait_for_text("green hill")
    shots.take(chat, "camera-indicator")
    shots.publish("camera", "camera-approval", "camera-indicator")
    chat.device.request("fs_write", path="/flash/apps/snapshot.py", text=APP)
    chat.device.request("app_run", name="snapshot")
    chat.tap("Take a photo")
    chat.wait_for_text("until it closes")
    shots.take(chat, "camera-permission")
    chat.tap("Allow")
    chat.wait_for_text("Saved")
    shots.take(chat, "camera-app")
