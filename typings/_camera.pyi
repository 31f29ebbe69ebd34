"""The SC202CS and the JPEG engines (drivers/camera). Pixels are RGB565. Failures are OSErrors.

`start`, `shoot` and `decode_into` block their thread. Leave the camera alone during the first two.
"""

def start() -> None: ...
def stop() -> None: ...
def preview_into(pixels: bytearray | memoryview, width: int, height: int, mirror: bool, /) -> bool:
    """False if no new frame waits."""

def shoot(quarter_turns: int, /) -> int:
    """The size of the JPEG, which stays outside the Python heap until `stop`."""

def photo_into(piece: bytearray | memoryview, offset: int, /) -> int: ...
def begin_file(size: int, /) -> None:
    """Makes room for the JPEG that `decode_into` reads, outside the Python heap."""

def add_to_file(piece: memoryview, /) -> None: ...
def drop_file() -> None: ...
def decode_into(
    pixels: bytearray | memoryview, max_width: int, max_height: int, /
) -> tuple[int, int]: ...
def base64_into(text: bytearray, data: bytes | bytearray | memoryview, /) -> int:
    """`text` needs room for a closing zero."""
