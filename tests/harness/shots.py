"""Pictures of screens, for `make screenshots`."""

import os

import pytest
from PIL import Image

from tabclaw.paths import TREE

ALL = TREE / "build" / "screenshots"
DOCS = TREE / "docs" / "images"
GAP_PX = 40


@pytest.fixture
def shots():
    ALL.mkdir(parents=True, exist_ok=True)

    class Shots:
        def take(self, screen, name):
            screen.save(ALL / f"{name}.png")
            if os.environ.get("LANDSCAPE"):
                self._take_turned(screen, name)

        def _take_turned(self, screen, name):
            def orient(value):
                return screen.device.call_tool(
                    "settings", action="set", key="orientation", value=value
                )

            orient("landscape")
            if screen.tree()["width"] > 720:  # Not in safe mode, behind the lock, or in an app.
                screen.save(ALL / f"{name}.landscape.png")
            orient("portrait")
            screen.device.wait_for(lambda: screen.size == (720, 1280))

        def publish(self, name, *parts):
            """Sets pictures side by side, for the docs."""
            pitch = 720 + GAP_PX
            sheet = Image.new("RGBA", (pitch * len(parts) - GAP_PX, 1280))
            for index, part in enumerate(parts):
                sheet.paste(Image.open(ALL / f"{part}.png"), (index * pitch, 0))
            DOCS.mkdir(parents=True, exist_ok=True)
            sheet.quantize(255).save(DOCS / f"{name}.png", optimize=True)

    return Shots()
