"""hw_camera_diag: a developer's probe of the camera. No picture leaves the device."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from system.errors import HardwareError
from tools_registry.commands import Command

if TYPE_CHECKING:
    from drivers.camera.broker import Camera
    from system.shapes import JsonOut
    from tools_registry.request import Request


def camera_commands(camera: Camera) -> list[Command]:
    async def diagnose(request: Request) -> JsonOut:
        from drivers.camera import probe

        reply = {"type": "hw_camera_diag_result", "id": request.echoed_id}
        try:
            found = await probe.examine(camera, "the USB host", request.flag("capture", False))
        except HardwareError as error:
            return reply | {"ok": False, "err": error.code, "detail": error.message}
        return reply | {"ok": True} | found

    return [Command("hw_camera_diag", CABLE, diagnose, is_slow=True, is_passive=True)]
