"""hw_camera_diag: a developer's probe of the camera. No picture leaves the device."""

from typing import TYPE_CHECKING

from system.errors import HardwareError

if TYPE_CHECKING:
    from channels.serial.line import SerialLine
    from drivers.camera.broker import Camera
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, camera: Camera) -> None:
    async def diagnose(request: Request) -> JsonOut:
        from drivers.camera import probe

        reply = {"type": "hw_camera_diag_result", "id": request.echoed_id}
        try:
            found = await probe.examine(camera, "the USB host", request.flag("capture", False))
        except HardwareError as error:
            return reply | {"ok": False, "err": error.code, "detail": error.message}
        return reply | {"ok": True} | found

    line.handle("hw_camera_diag", diagnose, slow=True)
