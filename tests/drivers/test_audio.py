"""Sound through the ring, the codecs and the virtual room."""

import itertools
from array import array

import pytest


async def use_audio(what, volume=100):
    import asyncio
    import struct

    from boards.sim.board import power_up
    from drivers.audio import path
    from system.errors import HardwareError
    from system.events import Events
    from system.settings import Settings

    events, seen = Events(), []
    settings = Settings(events)
    settings.set("volume", volume)
    audio = path.Audio(power_up(), settings, events)
    events.relay(lambda kind, event: seen.append([kind, event["active"]]))

    async def play():
        frames = b"".join(struct.pack("<hh", n + 100, n - 100) for n in range(1000)) * 50
        with audio.play("test", 48000, channels=2) as speaker:
            for at in range(0, len(frames), 9999):
                await speaker.write(memoryview(frames)[at : at + 9999])
            await speaker.drain()
            return speaker.played_ms

    async def record():
        pcm = bytearray(150_000)
        with audio.record("test") as microphone:
            await microphone.read_into(pcm)
            return pcm.hex(), microphone.lost_bytes

    async def tone():
        await audio.tone("test", hz=1000, ms=100)

    async def clash():
        with audio.record("Recorder"):
            await tone()

    async def cancel():
        recording = asyncio.create_task(record())
        await asyncio.sleep_ms(0)
        audio.cancel()
        await tone()
        await recording

    async def stall():
        path.STALL_MS = 100
        await record()

    try:
        steps = {step.__name__: step for step in (play, record, tone)}
        result = await (steps | {"clash": clash, "cancel": cancel, "stall": stall})[what]()
    except HardwareError as error:
        result = error.coded
    return result, seen, audio.owner


ON_AND_OFF = [["microphone", True], ["microphone", False]]


@pytest.fixture
def run(micropython, hardware):
    hardware.audio.speed = 20

    def run(*arguments):
        result, events, owner = micropython(use_audio, *arguments, hardware=hardware)
        assert owner is None and hardware.audio.activity == "idle"
        assert not hardware.switches.is_on("speaker")
        return result, events

    return run


def test_stereo_in_odd_pieces_plays_as_mono(run, hardware):
    assert run("play") == (1041, [])
    assert array("h", hardware.audio.played).tolist() == list(range(1000)) * 50
    assert hardware.audio.rate == 48000


def test_a_recording_longer_than_the_ring_is_exact(run, hardware):
    said = array("h", (n * 7 % 60_000 - 30_000 for n in range(75_000))).tobytes()
    hardware.audio.say(said)
    assert run("record") == ([said.hex(), 0], ON_AND_OFF)


def test_a_tone_has_its_pitch_length_and_volume(run, hardware):
    run("tone", 50)
    samples = array("h", hardware.audio.played)
    rises = sum(a <= 0 < b for a, b in itertools.pairwise(samples))
    assert (len(samples), rises) == (3200, pytest.approx(100, abs=1))
    assert max(samples) == pytest.approx(16384 / 4, rel=0.01)
    assert samples[0] == samples[-1] == 0


def test_one_user_at_a_time(run):
    busy = "busy: The microphone is in use by Recorder. Try again when that ends."
    assert run("clash") == (busy, ON_AND_OFF)
    assert run("cancel") == ("cancelled: The microphone was turned off.", ON_AND_OFF)


def test_a_dead_codec_or_bus_is_an_answer(run, hardware):
    hardware.audio.speed = 0
    assert run("stall") == ("unavailable: The microphone has stopped.", ON_AND_OFF)
    hardware.audio.output.is_fitted = False
    assert run("tone") == ("unavailable: No answer from the speaker.", [])
