"""claw.camera, claw.imu, claw.audio and claw.microphone. Each loads at its first use."""

from typing import TYPE_CHECKING, Any

from apps.runtime.service import Service

if TYPE_CHECKING:
    from apps.runtime.run import Run

_CAMERA = """claw.camera works only while the app is on screen, so call it from a tap handler.
request_permission() -> bool  asks the user; a yes lasts until the app ends
capture() -> {"path", "width", "height", "bytes"}  one 720 x 1280 JPEG on the SD card; no pixels
show(image, path, w=360, h=640)  puts a photo that this run took on a ui.image
A missing card or a busy camera raises OSError.
"""
_IMU = """claw.imu. x is to the right, y up the screen, z out of it. Poll it with ui.every.
read() -> {"accel": [x, y, z] in g, "gyro": [x, y, z] in degrees a second}
tilt() -> [x, y]  how far the right edge and the top edge are raised, in degrees
on_gesture(fn)  fn("shake" | "face_down" | "lift"); None stops it
"""
_AUDIO = """claw.audio. Calls return at once, and a new sound replaces the last.
tone(hz=880, ms=200) -> bool  False if the speaker is in use
melody([(hz, ms), ...]) -> bool  up to 200 notes; hz 0 is a rest
stop()
"""
_MICROPHONE = """claw.microphone, with the permission microphone, while the app is on screen.
level() -> 0 to 100  the latest peak; the microphone stays on until stop(), or 5 s without a call
stop()
"""


def services(parts: Any) -> list[Service]:
    def camera(run: Run) -> Any:
        from apps.runtime.services.camera import AppCamera

        return AppCamera(run, parts.camera)

    def imu(run: Run) -> Any:
        from apps.runtime.services.imu import AppImu

        return AppImu(parts.imu, parts.events)

    def audio(run: Run) -> Any:
        from apps.runtime.services.sound import AppSpeaker

        return AppSpeaker(run, parts.audio)

    def microphone(run: Run) -> Any:
        from apps.runtime.services.sound import AppMicrophone

        return AppMicrophone(run, parts.audio)

    return [
        Service("camera", camera, reference=_CAMERA),
        Service("imu", imu, reference=_IMU),
        Service("audio", audio, reference=_AUDIO),
        Service("microphone", microphone, "hear how loud it is, while it is open", _MICROPHONE),
    ]
