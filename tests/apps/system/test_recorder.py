"""Recorder, by touch."""

import pytest

from tests.harness.media import samples_of, tone, wav

FOLDER = "media/recordings/"
SPEECH = tone(1)


def record(screen, seconds, speed=10):
    """Starts a memo that begins with SPEECH, and returns when it is at least so long."""
    audio = screen.device.hardware.audio
    audio.speed = speed
    audio.say(SPEECH)
    screen.tap("Record")
    screen.device.wait_for(lambda: elapsed(screen) >= seconds)


def elapsed(screen):
    widgets = screen.tree()["widgets"]
    shown = next((w["text"] for w in widgets if w["h"] > 120 and "text" in w), "0:00")
    minutes, seconds = shown.split(":")
    return 60 * int(minutes) + int(seconds)


def memo_title(screen):
    screen.wait_for_text("Memo 20")
    return next(text for text in screen.texts() if text.startswith("Memo 20"))


def test_a_memo_is_recorded_played_renamed_and_deleted(screen, card_files):
    device, audio = screen.device, screen.device.hardware.audio
    screen.open("Recorder")
    screen.find("No memos yet")
    record(screen, 1, speed=4)
    assert screen.shows("Mic on") and screen.findings() == []
    screen.tap("Stop and save")
    title = memo_title(screen)
    heard = samples_of(card_files(device)[f"/sdcard/{FOLDER}{title}.wav"])
    assert heard.startswith(SPEECH)

    audio.speed = 20
    device.tool("settings", action="set", key="volume", value=100)
    screen.tap(title)
    screen.tap("play")
    device.wait_for(lambda: audio.played and audio.activity == "idle")
    assert audio.played == heard
    screen.tap("pencil")
    screen.find("Save")
    screen.keys("", *["Backspace"] * len(title))
    screen.keys("Idea", "Enter")
    screen.tap("Idea")
    assert list(card_files(device)) == [f"/sdcard/{FOLDER}Idea.wav"]
    screen.tap("trash")
    screen.tap("Delete")
    screen.find("No memos yet")
    assert card_files(device) == {}


@pytest.mark.parametrize("ending", ["home", "indicator", "power", "card", "full"])
def test_what_was_heard_is_kept_however_the_memo_ends(ending, opened, card_files):
    screen = opened({}, "Recorder", size=512 * 1024 if ending == "full" else 64 * 1024 * 1024)
    device = screen.device
    record(screen, 0 if ending == "full" else 3)
    if ending == "home":
        screen.open("Recorder")
    elif ending == "indicator":
        screen.tap("Mic on")
    elif ending == "power":
        device.power_cycle()
        screen.find("Recovered 1 interrupted memo.")
        screen.open("Recorder")
    elif ending == "card":
        device.hardware.card.set_in(False)
        screen.wait_for_text("The memo will then be recovered")
        device.hardware.card.set_in(True)
    else:
        screen.wait_for_text("The SD card is full")
    title = memo_title(screen)
    ((path, memo),) = card_files(device).items()
    assert path == f"/sdcard/{FOLDER}{title}.wav"
    assert samples_of(memo).startswith(SPEECH + bytes(len(SPEECH)))
    assert device.hardware.audio.activity == "idle"


def test_a_card_that_is_put_back_is_noticed_on_any_screen(opened, card_files):
    screen = opened({}, "Recorder")
    device = screen.device
    record(screen, 3)
    device.hardware.card.set_in(False)
    screen.wait_for_text("Insert it again")
    screen.open("Chat")
    device.hardware.card.set_in(True)
    screen.find("Recovered 1 interrupted memo.")
    assert [path[-4:] for path in card_files(device)] == [".wav"]
    screen.tap("Recovered 1 interrupted memo.")
    memo_title(screen)
    screen.wait_until_gone("Insert it again")


def test_a_memo_that_a_power_cut_left_is_recovered_at_boot(opened, card_files):
    screen = opened({FOLDER + "a.wav.tmp": wav(b"") + SPEECH})
    screen.find("Recovered 1 interrupted memo.")
    assert list(card_files(screen.device)) == [f"/sdcard/{FOLDER}a.wav"]


def test_recovery_replaces_nothing_and_leaves_what_is_not_its_own(opened, card_files):
    draft = wav(b"") + SPEECH + b"\1"
    contents = {
        "a.wav": wav(b"older!"),
        "a.wav.tmp": draft,
        "b.wav.tmp": b"",
        "c.wav.tmp": b"?" * 99,
    }
    screen = opened({FOLDER + name: data for name, data in contents.items()}, "Recorder")
    screen.find("a 2")
    found = {path.rpartition("/")[2]: data for path, data in card_files(screen.device).items()}
    assert samples_of(found.pop("a 2.wav")) == SPEECH
    assert found == {name: contents[name] for name in ("a.wav", "c.wav.tmp")}


def test_the_player_pauses_seeks_and_takes_turns_at_the_speaker(opened):
    tagged = wav(tone(0.5, 44100) * 2, 44100, channels=2)
    tagged = tagged[:36] + b"LIST\3\0\0\0abc\0" + tagged[36:]
    contents = {
        "long.wav": wav(SPEECH * 100),
        "studio.WAV": tagged,
        "old.wav": wav(b"12", 8000, 1, 1),
    }
    screen = opened({FOLDER + name: data for name, data in contents.items()}, "Recorder", "old")
    device, audio = screen.device, screen.device.hardware.audio
    screen.wait_for_text("Only 16-bit PCM")
    screen.tap("back")
    screen.wait_for_text("1:40 · 3.1 MB")
    screen.tap("studio")
    screen.tap("play")
    device.wait_for(lambda: audio.played and audio.activity == "idle")
    assert (audio.rate, len(audio.played)) == (44100, 44100)
    screen.tap("back")
    screen.tap("long")
    screen.tap("play")
    slider = next(widget for widget in screen.tree()["widgets"] if widget["type"] == "slider")
    screen.drag((slider["x"] + 4, slider["y"] + 8), (360, slider["y"] + 8))
    screen.tap("pause")
    screen.find("play")
    assert 49 <= elapsed(screen) < 90 and audio.activity == "idle"
    assert screen.findings() == []
    screen.tap("play")
    device.wait_for(lambda: audio.activity == "playing")
    screen.home()
    device.wait_for(lambda: audio.activity == "idle")


def test_it_refuses_and_is_refused_while_the_audio_path_is_held(inside):
    async def script(parts):
        import asyncio
        import os

        from apps.recorder import memos
        from system.errors import HardwareError

        async def refusal(job):
            try:
                await job
            except HardwareError as error:
                return error.message

        with parts.audio.play("Chat"):
            refused = await refusal(memos.Take(parts.card, parts.audio, parts.clock).run())
        left = os.listdir("/sdcard/media")
        memos.MAX_SECONDS = 1
        take = memos.Take(parts.card, parts.audio, parts.clock)
        recording = asyncio.create_task(take.run())
        while not take.size:
            await asyncio.sleep_ms(0)
        held = await refusal(parts.audio.tone("Alarm")), await refusal(parts.card.format())
        recovered = await memos.recover(parts.card, parts.audio)
        await recording
        return refused, left, held, recovered, [size for *_, size in os.ilistdir(memos.FOLDER)]

    refused, left, (speaker, card), recovered, sizes = inside(script)
    assert "in use by Chat" in refused and left == []
    assert "in use by Recorder" in speaker and "in use" in card
    assert recovered == 0, "the live draft is left alone"
    assert sizes == [44 + 32000], "it stops at its limit"
