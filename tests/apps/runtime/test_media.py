"""Pictures and sounds, from an app's folder and from the card."""

import io
from array import array
from itertools import pairwise

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.apps.runtime.conftest import Apps
from tests.apps.runtime.test_ui import on_screen
from tests.harness.folders import put
from tests.harness.media import jpeg, tone, wav
from tests.harness.screen import Screen

CARD = "# permissions: card\n"
ATTEMPTS = """
    for source in {}:
        try:
            print("gave", eval(source))
        except Exception as error:
            print(type(error).__name__, str(error).partition(": ")[2][:70])
"""


def png(picture, **options):
    data = io.BytesIO()
    picture.save(data, "PNG", **options)
    return data.getvalue()


def quarters(width, height):
    """Red and green over blue and white."""
    picture = Image.new("RGB", (2, 2))
    picture.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)])
    return picture.resize((width, height), Image.Resampling.NEAREST)


def colors(screen, *points):
    image = screen.image().convert("RGB")
    levels = [image.getpixel(on_screen(*point)) for point in points]
    return ["".join(name for name, level in zip("rgb", each) if level > 100) for each in levels]


def show_folder(apps, source, files):
    main = "import claw\nfrom claw import ui\n" + source
    put(apps.device, "/flash/apps/demo", files | {"main.py": main})
    result = apps.started(apps.device.request("app_run", name="demo"))
    assert result["ok"], result
    return result.get("output", "").splitlines()


@pytest.fixture
def with_card(boot_with_card):
    turned = Image.Exif()
    turned[0x0112] = 6
    files = {
        "media/Me.JPG": jpeg(quarters(800, 600), exif=turned),
        "media/._Me.JPG": b"litter",
        "DCIM/bell.wav": wav(tone(0.2)),
        "agent/diary.txt": b"private",
        "agent/diary.png": b"private",
    }
    return Apps(Screen(boot_with_card(files)))


def test_every_kind_of_png_looks_as_it_does_on_a_computer(apps, screen):
    color = Image.merge(
        "RGB", [Image.effect_mandelbrot((61, 47), (-2, -1, 1, 1), n) for n in (9, 20, 50)]
    )
    clear = color.copy()
    clear.putalpha(Image.linear_gradient("L").resize(color.size))
    files = [png(color.convert(mode)) for mode in ("1", "L", "P", "RGB")]
    files += [png(color.quantize(4), bits=2), png(color.quantize(16), bits=4, transparency=1)]
    files += [png(clear), png(clear.convert("LA")), png(color, transparency=(0, 0, 0))]
    source = f"for n in range({len(files)}): ui.image(f'art/{{n}}.png', x=70 * n, y=0, bg=0x0080F8)"
    show_folder(apps, source, {f"art/{n}.png": data for n, data in enumerate(files)})
    shown = screen.image().convert("RGB")
    for n, data in enumerate(files):
        wanted = Image.new("RGBA", color.size, 0xFFF88000)
        wanted.alpha_composite(Image.open(io.BytesIO(data)).convert("RGBA"))
        found = shown.crop(on_screen(70 * n, 0) + on_screen(70 * n + 61, 47))
        errors = ImageStat.Stat(ImageChops.difference(found, wanted.convert("RGB"))).extrema
        assert max(high for _, high in errors) <= 20, n


def test_a_picture_fits_or_covers_its_place(apps, screen):
    files = {"wide.png": png(quarters(200, 100)), "wide.jpg": jpeg(quarters(1600, 800))}
    files["clear.png"] = png(Image.new("RGBA", (9, 9), "white"))
    files["misnamed.jpg"] = files["wide.png"]
    printed = show_folder(apps, """
ui.background("clear.png")
ui.background(None)
ui.image("wide.png", w=400, h=400, fit="cover", x=0, y=0)
print([ui.get_box(ui.image(name, **size))[2:] for name, size in (
    ("wide.png", {}), ("wide.jpg", {}), ("wide.png", {"w": 400}), ("misnamed.jpg", {"h": 50}),
)])
for id in range(2, 6): ui.delete(id)
ui.set_value(ui.image("star", w=400, h=400, x=0, y=500), "wide.jpg")
""", files)  # fmt: skip
    assert printed == ["[[200, 100], [664, 332], [400, 200], [100, 50]]"]
    assert colors(screen, (5, 5), (395, 5), (5, 395), (395, 395)) == ["r", "g", "b", "rgb"]
    assert colors(screen, (5, 590), (5, 610), (395, 790), (395, 810)) == ["", "r", "rgb", ""]


def test_a_phones_photo_stands_upright_behind_the_app_once_it_is_allowed(with_card):
    screen, device = with_card.screen, with_card.device
    with_card.show("""
        def choose():
            ui.background(claw.card.pictures()[0], dim=20)
            ui.label(" ".join(claw.card.pictures() + claw.card.sounds("DCIM")))
        ui.button("Choose", on_tap=choose, name="go", x=0, y=500, w=664)
    """)
    screen.tap("Choose")
    screen.wait_for_text("Show pictures and play sounds from your SD card")
    screen.tap("Allow")
    screen.wait_for_text("/sdcard/media/Me.JPG /sdcard/DCIM/bell.wav")
    corners = (-20, -20), (680, -20), (-20, 1120), (680, 1120)
    assert colors(screen, *corners) == ["b", "r", "rgb", "g"]
    assert device.tool("ui_inspect", action="check")["findings"] == []
    assert "from your SD card" in str(device.request("audit")["entries"])


def test_the_card_gives_nothing_without_its_permission_and_never_a_files_bytes(with_card):
    device = with_card.device
    uses = [
        "ui.image('/sdcard/media/Me.JPG')",
        "ui.background('/sdcard/media/nothing.png')",
        "claw.audio.play('/sdcard/DCIM/bell.wav')",
        "claw.card.pictures()",
    ]
    result = with_card.run(ATTEMPTS.format(uses))
    assert result["asking"] == ["card"]
    with_card.screen.tap("Deny")
    device.wait_for(lambda: device.request("app_logs")["state"] == "finished")
    refused = device.request("app_logs")["output"].splitlines()
    assert refused == ["PermissionError the permission card was refused"] * 4
    script = "import claw\nclaw.audio.play('/sdcard/DCIM/bell.wav')"
    assert "permission card" in device.call_tool("script_run", source=script)["err"]

    put(device, "/flash/apps/other", {"main.py": "", "a.png": png(quarters(2, 2))})
    outside = {
        "ui.image('/sdcard/agent/diary.txt')": "ValueError The name must end in .jpg",
        "ui.image('/sdcard/agent/diary.png')": "OSError not_jpeg",
        "ui.image('/sdcard/../flash/apps/other/a.png')": "ValueError A path cannot hold '..'",
        "ui.image('/flash/apps/other/a.png')": "ValueError That path is outside",
        "ui.image('../other/a.png')": "ValueError A path cannot hold '..'",
        "ui.image('media/Me.JPG')": "OSError the app has no file media/Me.JPG. A path on the card",
        "claw.card.pictures('/flash/apps/other')": "ValueError That path is outside",
        "claw.card.card": "AttributeError",
        "claw.files.read('/sdcard/agent/diary.txt')": "ValueError a file's name",
        "ui.get_value(ui.image('/sdcard/media/me.jpg'))": "gave /sdcard/media/me.jpg",
        "[ui.image('/sdcard/media/me.jpg') for _ in range(9)]": "ValueError an app has at most",
    }
    printed = with_card.output(ATTEMPTS.format(list(outside)), header=CARD, allow=True)
    assert [line[: len(start)] for line, start in zip(printed, outside.values())] == list(
        outside.values()
    )
    device.request("settings", set={"tool_groups_off": "card"})
    assert "switched off" in with_card.output(ATTEMPTS.format(uses[:1]), header=CARD, allow=True)[0]


def test_a_bad_file_is_refused_with_its_cause_and_the_old_picture_stays(apps, screen):
    good = png(quarters(200, 200))
    bad = {
        "cut.png": (good[:-60], "That PNG is damaged"),
        "woven.png": (good[:28] + b"\1" + good[29:], "interlaced"),
        "huge.png": (png(Image.new("1", (4000, 4000))), "at most 2048 by 1536"),
        "slow.jpg": (jpeg(quarters(64, 64), progressive=True), "progressive"),
        "empty.jpg": (b"", "not a JPEG"),
        "coarse.wav": (wav(bytes(900), sample_bytes=1), "Only 16-bit PCM"),
        "song.wav": (b"ID3" + bytes(99), "not a WAV file"),
        "click.wav": (wav(b""), "at least 100 ms"),
    }
    source = f"""
picture = ui.image("good.png")
for name in {list(bad)}:
    try:
        claw.audio.play(name, loop=True) if "wav" in name else ui.set_value(picture, name)
    except (OSError, ValueError) as error:
        print(error)
"""
    files = {name: data for name, (data, _) in bad.items()}
    printed = show_folder(apps, source, files | {"good.png": good})
    assert len(printed) == len(bad)
    for line, (_, cause) in zip(printed, bad.values()):
        assert cause in line
    assert colors(screen, (5, 5), (195, 195)) == ["r", "rgb"]


def test_a_sound_plays_whole_and_a_loop_ends_with_the_app(with_card):
    device, audio = with_card.device, with_card.device.hardware.audio
    with_card.install("""
        ui.button("Loop", on_tap=lambda: claw.audio.play("/sdcard/DCIM/bell.wav", loop=True))
        print(claw.audio.play("/sdcard/DCIM/bell.wav"), claw.audio.is_playing())
    """, header=CARD)  # fmt: skip
    device.request("app_permissions", name="demo", grant="card")
    assert device.tool("app_start", name="demo")["output"] == "True False\n"  # Hidden, so silent.
    assert not audio.played
    assert device.request("app_run", name="demo")["output"] == "True True\n"
    device.wait_for(lambda: audio.played and audio.activity == "idle")
    samples = array("h", audio.played)
    assert sum(a < 0 <= b for a, b in pairwise(samples)) == 88  # 0.2 s of 440 Hz.
    with_card.screen.tap("Loop")
    device.wait_for(lambda: len(audio.played) > 8 * len(samples))
    device.request("app_stop")
    device.wait_for(lambda: audio.activity == "idle")
