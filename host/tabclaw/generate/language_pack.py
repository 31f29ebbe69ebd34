"""Makes the font pack: the everyday Japanese, Korean and Chinese that the image lacks."""

import dataclasses
import hashlib
import struct
import zlib
from pathlib import Path

from tabclaw.generate import font_packing, font_reading, fonts
from tabclaw.progress import exclusively, say

VERSION = 1
PACKAGES = (*fonts.PACKAGES, "@expo-google-fonts/noto-sans-kr@0.4.3")
KOREAN = "@expo-google-fonts/noto-sans-kr/400Regular/NotoSansKR_400Regular.ttf"

# Marks, circled numbers, bopomofo and half-width kana. Then Korean's lone letters, and its won.
MARKS = "0x203B,0x2460-0x2473,0x3012-0x301F,0x30FD-0x30FF,0x3105-0x3129,0xFF61-0xFF9F"
KOREAN_MARKS = "0x3131-0x3163,0xFFE6"
# In daily use, but outside the ranges below: of Japan's list of 2010, of names, and of Cantonese.
OTHERS = "塡剝頰丼傲刹哺喩嗅嘲彙恣惧慄憬拉摯曖楷毀璧瘍箋籠緻羞訃諧貪踪辣錮鬱髙﨑嘅咗喺啲嘢冇嚟哋"
OTHER_SYLLABLES = "똠뷁쌰쓔쎄쒸햏됬"  # Often typed, though KS X 1001 lacks them.
_SIZE_PX = 28


def build() -> Path:
    """The pack's file. It is cached."""
    han = fonts.ranges("".join(set(_han() + OTHERS) - set(fonts.common_chinese())))
    hangul = fonts.ranges(_decoded("euc_kr", 0xB0A1, 0xC8FE) + OTHER_SYLLABLES)
    wanted = (
        ("han", fonts.CHINESE, f"{MARKS},{han}"),
        ("hangul", KOREAN, f"{KOREAN_MARKS},{hangul}"),
    )
    drawn = fonts.draw(
        [
            fonts.Font(name, file, _SIZE_PX, ranges, bits=2, kerned=False)
            for name, file, ranges in wanted
        ],
        PACKAGES,
    )
    recipe = Path(__file__).read_bytes() + Path(font_packing.__file__).read_bytes()
    file = drawn / f"{hashlib.sha256(recipe).hexdigest()[:16]}.pack"
    with exclusively(drawn / "lock"):
        if not file.exists():
            say("Packing the fonts")
            faces = [
                font_reading.read((drawn / f"{name}.bin").read_bytes()) for name, _, _ in wanted
            ]
            draft = file.with_suffix(".tmp")
            draft.write_bytes(pack(_joined(*faces)))
            draft.rename(file)
    return file


def pack(face: font_reading.Face) -> bytes:
    font = font_packing.pack(face, plain_below=0, with_bases=False)
    return struct.pack("<4sIII", b"TCFP", VERSION, len(font), zlib.crc32(font)) + font


def _han() -> str:
    """The first levels of JIS X 0208 and of Big5, and both of GB 2312."""
    tables = (("euc_jp", 0xB0A1, 0xCFD3), ("big5", 0xA440, 0xC67E), ("gb2312", 0xB0A1, 0xF7FE))
    return "".join(_decoded(*table) for table in tables)


def _decoded(encoding: str, first: int, last: int) -> str:
    """The characters with these codes of two bytes. Most numbers between are no code."""
    found = (code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))
    return "".join(each for each in found if not each.isascii())


def _joined(one: font_reading.Face, other: font_reading.Face) -> font_reading.Face:
    ids = one.ids | {code: len(one.glyphs) + index for code, index in other.ids.items()}
    return dataclasses.replace(one, glyphs=one.glyphs + other.glyphs, ids=ids)
