"""Photos as the device can show them. drivers/camera/photos.py has its limits."""

import io

from PIL import Image, ImageOps, JpegImagePlugin

MAX_BYTES = 2 * 1024 * 1024
MAX_PIXELS = 2048 * 1536
MAX_SIDE = 4096
SHRUNK_SIDE = 1600  # Even a square one then fits.
_QUALITIES = (85, 70, 50)  # A grainy one needs a lower one to fit.


def is_jpeg_name(name: str) -> bool:
    return name.lower().endswith((".jpg", ".jpeg"))


def flaw(jpeg: bytes) -> str:
    """Why the device cannot show it, if `shrunk` would mend that."""
    try:
        picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
    except (OSError, Image.DecompressionBombError):
        return ""
    if len(jpeg) > MAX_BYTES or picture.width * picture.height > MAX_PIXELS:
        return "it is over 3 megapixels or 2 MB"
    if max(picture.size) > MAX_SIDE:
        return f"a side of it is over {MAX_SIDE} pixels"
    if JpegImagePlugin.get_sampling(picture) < 0:
        return "it is grey, or stores its colours in a rare way"
    return "it is progressive" if picture.info.get("progressive") else ""


def shrunk(jpeg: bytes) -> bytes:
    """Upright, and without its Exif, which may say where it was taken. Raises if it is damaged."""
    picture = Image.open(io.BytesIO(jpeg))
    picture.thumbnail((SHRUNK_SIDE, SHRUNK_SIDE))
    upright = ImageOps.exif_transpose(picture).convert("RGB")
    for quality in _QUALITIES:
        upright.save(saved := io.BytesIO(), "JPEG", quality=quality)
        if saved.tell() <= MAX_BYTES:
            break
    return saved.getvalue()
