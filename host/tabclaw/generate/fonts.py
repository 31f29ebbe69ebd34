"""Draws the screen's bitmap fonts from pinned npm packages, and packs them."""

import hashlib
import runpy
import shutil
import struct
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tabclaw import paths
from tabclaw.errors import UserError
from tabclaw.generate import font_packing, font_reading
from tabclaw.progress import exclusively, say

PACKAGES = (
    "lv_font_conv@1.5.3",
    "@expo-google-fonts/inter@0.4.3",
    "@expo-google-fonts/jetbrains-mono@0.4.1",
    "@expo-google-fonts/noto-emoji@0.4.7",
    "@expo-google-fonts/noto-sans-sc@0.4.3",
    "lucide-static@1.94.0",
)

REGULAR = "@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf"
ITALIC = "@expo-google-fonts/inter/400Regular_Italic/Inter_400Regular_Italic.ttf"
LIGHT = "@expo-google-fonts/inter/300Light/Inter_300Light.ttf"
BOLD = "@expo-google-fonts/inter/600SemiBold/Inter_600SemiBold.ttf"
MONO = "@expo-google-fonts/jetbrains-mono/400Regular/JetBrainsMono_400Regular.ttf"
EMOJI = "@expo-google-fonts/noto-emoji/400Regular/NotoEmoji_400Regular.ttf"
CHINESE = "@expo-google-fonts/noto-sans-sc/400Regular/NotoSansSC_400Regular.ttf"
ICONS = "lucide-static/font/lucide.ttf"

LATIN = "0x20-0x7E,0xA0-0x17F,0x218-0x21B,0x2010-0x2027,0x2039-0x203A,0x20AC,0x2122,0x2212"
NUMERALS = "0x20,0x25,0x28-0x3A,0x3D,0xB0,0xD7,0xF7,0x2212"  # What a clock or a calculator shows.
# Vietnamese, Greek, Cyrillic, superscripts, currencies, arrows, mathematics, shapes and ticks.
EXTENDED = (
    "0x1A0-0x1B0,0x1CD-0x1DC,0x1EA0-0x1EF9,0x384-0x3CE,0x400-0x45F,0x490-0x491,0x2030-0x2033,"
    "0x2070-0x208E,0x20A9-0x20BF,0x2103-0x2116,0x2190-0x21D4,0x2202-0x2265,0x25A0-0x25E6,"
    "0x2605-0x2606,0x2713,0x2717,0x232B,0x23CE,0x2717=>0x2718,0xD7=>0x2715"
)
BOX_DRAWING = "0x2500-0x253C"
CHINESE_MARKS = "0x3000-0x3011,0x3041-0x30FC,0xFF01-0xFF5E,0xFFE5"
PICTURES = (
    "0x231A-0x23FA,0x2600-0x27BF,0x2B05-0x2B55,0x1F300-0x1F3FA,0x1F400-0x1F64F,0x1F680-0x1F6FF,"
    "0x1F7E0-0x1F7EB,0x1F90C-0x1F9FF,0x1FA70-0x1FAFF,0x1F170-0x1F1FF,0x203C-0x2049,0x2139,"
    "0x25AA-0x25FE"
)
# Selectors, keycaps and skin tones only alter their neighbour: each gets the empty glyph.
MODIFIERS = ",".join(
    f"0xFE0F=>{code}" for code in (0xFE0E, 0xFE0F, 0x20E3, *range(0x1F3FB, 0x1F400))
)

# What most screens draw is not compressed: running ASCII text, and small icons. These need 4 bits.
PLAIN_BELOW = dict.fromkeys(("small", "body", "bold", "mono"), 0x80)
PLAIN_BELOW["icon"] = 0x10000

LINE_METRICS_OFFSET = 16  # Of the ascent and descent, in the file's `head` table.


@dataclass(frozen=True)
class Font:
    name: str
    source: str
    size_px: int
    ranges: str
    bits: int = 4
    kerned: bool = True
    ascent: float = 1.0  # Above and below the baseline, as shares of the size.
    descent: float = 0.27


def build() -> Path:
    """The folder that holds each font as NAME.font, for drivers/font. It is cached."""
    drawn = draw()
    recipe = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("font*.py")))
    folder = drawn / hashlib.sha256(recipe).hexdigest()[:16]
    with exclusively(drawn.parent / "lock"):
        if not folder.is_dir():
            say("Packing the fonts")
            draft = Path(tempfile.mkdtemp(dir=drawn))
            for file in drawn.glob("*.bin"):
                face = font_reading.read(file.read_bytes())
                packed = font_packing.pack(face, PLAIN_BELOW.get(file.stem, 0))
                (draft / f"{file.stem}.font").write_bytes(packed)
            draft.rename(folder)
    return folder


def draw(fonts: list[Font] | None = None, packages: tuple[str, ...] = PACKAGES) -> Path:
    """The folder that holds each font as NAME.bin, in LVGL's binary format. It is cached."""
    fonts = fonts or _fonts()
    digest = hashlib.sha256(repr((packages, fonts)).encode()).hexdigest()[:16]
    folder = paths.CACHE / "fonts" / digest
    with exclusively(folder.parent / "lock"):
        if not folder.is_dir():
            _draw_all(fonts, packages, folder)
    return folder


def _fonts() -> list[Font]:
    listed = runpy.run_path(str(paths.TREE / "ui" / "icons.py"))
    icons = ranges("".join(value for name, value in listed.items() if name.isupper()))
    chinese = f"{CHINESE_MARKS},{ranges(common_chinese())}"
    twins = runpy.run_path(str(paths.TREE / "ui" / "numbers.py"))["TWINS"]
    latin = ",".join([LATIN, *(f"{ord(mark)}=>{ord(twin)}" for mark, twin in twins.items())])
    return [
        Font("small", REGULAR, 25, latin),
        Font("body", REGULAR, 30, latin),
        Font("bold", BOLD, 30, latin),
        Font("italic", ITALIC, 30, latin),
        Font("heading", BOLD, 36, latin),
        Font("title", BOLD, 48, LATIN),
        Font("numerals", LIGHT, 168, NUMERALS, ascent=0.85, descent=0.1),
        Font("mono", MONO, 26, f"{latin},{BOX_DRAWING}", kerned=False),
        Font("icon", ICONS, 38, icons, kerned=False, descent=0),
        Font("icon_large", ICONS, 68, icons, kerned=False, descent=0),
        Font("extended", REGULAR, 29, EXTENDED, kerned=False),
        Font("chinese", CHINESE, 28, chinese, bits=2, kerned=False),
        Font("emoji", EMOJI, 26, f"{PICTURES},{MODIFIERS}", bits=2, kerned=False),
    ]


def common_chinese() -> str:
    """Level 1 of GB 2312: the 3,755 characters of everyday text."""
    codes = [bytes((row, cell)) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF)]
    return b"".join(codes[:3755]).decode("gb2312")


def ranges(characters: str) -> str:
    return ",".join(str(ord(character)) for character in sorted(set(characters)))


def _draw_all(fonts: list[Font], packages: tuple[str, ...], folder: Path) -> None:
    if not shutil.which("npm"):
        raise UserError(
            "The screen's fonts are drawn with Node.js, and npm was not found. "
            "Install it (on Debian or Ubuntu: sudo apt install npm) and try again."
        )
    say("Drawing the fonts")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        options = ["--prefix", scratch, "--ignore-scripts", "--no-audit", "--no-fund"]
        _run("fetch the font packages", ["npm", "install", *options, *packages])
        modules, drawn = Path(scratch, "node_modules"), Path(scratch, "drawn")
        drawn.mkdir()
        # The converter cannot parse Lucide's table of ligatures, and skips one it does not know.
        (modules / ICONS).write_bytes((modules / ICONS).read_bytes().replace(b"GSUB", b"GSUA", 1))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda font: _draw(font, modules, drawn), fonts))
        drawn.rename(folder)


def _draw(font: Font, modules: Path, folder: Path) -> None:
    file = folder / f"{font.name}.bin"
    command = ["node", str(modules / "lv_font_conv" / "lv_font_conv.js"), "--output", str(file)]
    command += ["--format", "bin", "--no-compress", "--bpp", str(font.bits)]
    command += ["--size", str(font.size_px), "--font", str(modules / font.source)]
    command += ["--range", font.ranges, *([] if font.kerned else ["--no-kerning"])]
    _run(f"draw the font {font.name}", command)

    # The converter takes the line height from the tallest glyph, so it would vary with the ranges.
    data = bytearray(file.read_bytes())
    metrics = round(font.size_px * font.ascent), -round(font.size_px * font.descent)
    struct.pack_into("<Hh", data, LINE_METRICS_OFFSET, *metrics)
    file.write_bytes(data)


def _run(purpose: str, command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise UserError(f"Could not {purpose}:\n{result.stderr.strip()[-2000:]}")
