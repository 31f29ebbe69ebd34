"""The camera's tools. The model sees a photo for the rest of the turn in which it was allowed."""

from typing import TYPE_CHECKING

from drivers.camera.photos import Base64Photo
from system.card import MEDIA
from system.card_paths import resolve
from tools_registry import schema
from tools_registry.tool import SENSITIVE, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from drivers.camera.broker import Camera
    from system.shapes import JsonIn, JsonOut

MAX_PHOTOS_IN_A_TURN = 4  # Each later step of the turn sends them all again.
_SOURCE = "a photo"  # It may show writing.
_SHOWN = {"shown": "The photo follows. After this reply, use camera_review to see it again."}


def group(camera: Camera) -> Group:
    def show(path: str, turn: Turn) -> dict[str, str]:
        photo = Base64Photo(camera.card, path)
        if not turn.is_detached:
            turn.photos.append(photo)
        return _SHOWN if not turn.is_detached else {}

    async def capture(arguments: JsonIn, turn: Turn) -> JsonOut:
        _check_photo_count(turn)
        photo = await camera.capture("the agent" if not turn.is_detached else "a tool call")
        return photo | show(photo["path"], turn)

    async def view(arguments: JsonIn, turn: Turn) -> JsonOut:
        _check_photo_count(turn)
        return {"path": _photo(arguments)} | show(_photo(arguments), turn)

    return Group(
        "camera",
        "take a photo, to see what is in front of the device",
        [
            Tool(
                "camera_capture",
                "Take one photo with the front camera, save it on the SD card, and look at it.",
                schema.record(),
                lambda arguments: Action(
                    SENSITIVE,
                    "Take a photo, and send it to the model",
                    source=_SOURCE,
                    receipt=lambda result: "Took the photo " + result["path"],
                ),
                capture,
            ),
            Tool(
                "camera_review",
                f"Look at a JPEG that is already in {MEDIA}.",
                schema.record("path", path=schema.string()),
                lambda arguments: Action(
                    SENSITIVE, f"Send {_photo(arguments)} to the model", text="", source=_SOURCE
                ),
                view,
            ),
        ],
        services=("camera",),
    )


def _photo(arguments: JsonIn) -> str:
    return resolve(MEDIA, arguments["path"], ("jpg", "jpeg"))


def _check_photo_count(turn: Turn) -> None:
    if not turn.is_detached and len(turn.photos) >= MAX_PHOTOS_IN_A_TURN:
        raise ToolError(f"too_many: one reply may use {MAX_PHOTOS_IN_A_TURN} photos. Answer now.")
