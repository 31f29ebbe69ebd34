"""Room for a picture that fills a page. A new buffer for each picture would break up the heap."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ui.shell import Shell


def page_pixels(shell: Shell) -> bytearray:
    """All the pages of an app share it, until the app is left."""
    memory = shell.app.memory
    if "pixels" not in memory:
        width, height = shell.portrait_size
        memory["pixels"] = bytearray(2 * width * height)
        shell.pages[0].on_close(lambda: memory.pop("pixels"))
    pixels: bytearray = memory["pixels"]
    return pixels
