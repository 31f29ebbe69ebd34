"""claw.camera, claw.imu, claw.audio and claw.microphone."""

from array import array

SNAPSHOT = """
    picture = ui.image("camera")
    status = ui.label("Ready")
    def snap():
        allowed = claw.camera.request_permission()
        try:
            photo = claw.camera.capture()
            claw.camera.show(picture, photo["path"])
            ui.set_text(status, " ".join(sorted(photo)))
        except claw.PermissionError:
            ui.set_text(status, f"Allowed: {allowed}")
    ui.button("Snap", on_tap=snap)
    claw.run()
"""


def test_the_camera_is_allowed_for_one_run(apps):
    screen, device = apps.screen, apps.device
    apps.show(SNAPSHOT)
    screen.tap("Snap")
    screen.wait_for_text("ake photos until it closes")
    assert device.hardware.camera.sensor.frames == 0
    screen.tap("Allow")
    screen.wait_for_text("bytes height path width")
    summaries = [entry["summary"] for entry in device.request("audit")["entries"]]
    assert summaries[:2] == [
        "Turn the camera on for the app demo",
        "Let the app demo take photos until it closes",
    ]
    device.request("app_run", name="demo", allow=True)
    screen.tap("Snap")
    screen.tap("Deny")
    screen.wait_for_text("Allowed: False")


def test_no_other_way_leads_to_the_camera_or_the_microphone(apps):
    source = """
        for attempt in (
            claw.camera.capture,
            claw.microphone.level,
            lambda: claw.tools.call("camera_capture"),
            lambda: claw.camera.show(ui.image("camera"), "/sdcard/media/theirs.jpg"),
        ):
            try:
                attempt()
            except (claw.PermissionError, ValueError) as error:
                print(str(error).partition(": ")[2])
        claw.run()
    """
    header = "# permissions: camera, microphone, tool:camera_capture\n"
    refusals = [
        "an app cannot use camera_capture",
        "path must be that of a photo which this run took",
    ]
    shown = apps.output(source, header=header, allow=True)
    assert shown == ["claw.camera.request_permission() must give True first", *refusals]
    hidden = apps.device.tool("app_start", name="demo")["output"].splitlines()
    assert hidden == [
        "only the app on the screen may take a photo",
        "only the app on the screen may listen",
        *refusals,
    ]
    assert apps.device.hardware.camera.sensor.frames == 0
    assert apps.device.hardware.audio.activity == "idle"


def test_an_app_feels_tilt_and_gestures(apps):
    imu = apps.device.hardware.imu
    imu.tilt(30, -10)
    source = """
        x, y = claw.imu.tilt()
        ui.label("%.0f %.0f %.1f g" % (x, y, claw.imu.read()["accel"][0]))
        claw.imu.on_gesture(lambda name: ui.label("Felt " + name))
    """
    apps.show(source)
    apps.screen.wait_for_text("30 -10 0.5 g")
    imu.perform("shake")
    apps.screen.wait_for_text("Felt shake")


def test_an_app_makes_tones_and_hears_a_level_until_it_ends(apps):
    device, audio = apps.device, apps.device.hardware.audio
    source = """
        def listen():
            ui.every(20, lambda: ui.set_text("level", f"Level {claw.microphone.level()}"))
            claw.microphone.level()
            ui.label(f"Beeped: {claw.audio.tone()}")
        ui.label("", name="level")
        ui.button("Listen", on_tap=listen)
        claw.audio.tone(100, 10000)
        assert claw.audio.melody([(440, 50), (0, 20), (880, 50)])
    """
    apps.show(source, header="# permissions: microphone\n", allow=True)
    device.wait_for(lambda: audio.played and audio.activity == "idle")
    samples = array("h", audio.played)[-120 * 32 :]
    assert any(samples[:1600]) and not any(samples[1600:2240]) and any(samples[2240:])
    audio.say(array("h", [16384, -16384] * 500_000).tobytes())
    apps.screen.tap("Listen")
    for text in ("Beeped: False", "Level 50", "Mic on"):
        apps.screen.wait_for_text(text)
    device.request("app_stop")
    device.wait_for(lambda: audio.activity == "idle")
