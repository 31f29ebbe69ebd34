"""The system apps that stand alone. Each is a module with `build(page, parts)`."""

from ui import icons, theme
from ui.frames import App


def system_apps() -> list[App]:
    return [
        App("files", "Files", icons.FOLDER, theme.BLUE, "apps.files.app"),
        App("camera", "Camera", icons.CAMERA, theme.TEAL, "apps.camera.app", is_portrait=True),
        App("recorder", "Recorder", icons.MICROPHONE, theme.RED, "apps.recorder.app"),
        App("level", "Level", icons.LEVEL, theme.GREEN, "apps.level.app", is_portrait=True),
    ]
