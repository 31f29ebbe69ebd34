"""How well the wake word is heard in synthetic speech, and what listening for it costs."""

import itertools
import pydoc_data.topics
import re

from tests.bench.bench_device_time import slow_down as slow_down
from tests.bench.paced import busy_ms, elapsed_ms
from tests.harness import wake_scores
from tests.harness.voices import RATE, VOICES, in_noise, noise, speech
from tests.harness.wake_scores import CUTOFF

SPEECH_DBFS = -26
PACES = (0.85, 1.0, 1.15)
LOOKALIKES = ("Hey Travis", "Hey Marvin", "Hey, service", "Hey, the jar is here", "A harvest")


def wakes(micropython, clip):
    is_over = [score > CUTOFF for score in wake_scores.ours(micropython, clip)]
    return sum(over for over, _ in itertools.groupby(is_over))


def test_detections(micropython, figure):
    gaps = []
    for margin_db in (30, 20, 10, 5):
        clips = [
            in_noise(speech("Hey Jarvis", voice, SPEECH_DBFS, pace), SPEECH_DBFS - margin_db, seed)
            for seed, (voice, pace) in enumerate(itertools.product(VOICES, PACES))
        ]
        ours = [wake_scores.ours(micropython, clip) for clip in clips]
        theirs = [wake_scores.reference(clip) for clip in clips]
        gaps += [abs(a - b) for x, y in zip(ours, theirs) for a, b in zip(x[4:], y[4:])]
        found, wanted = (sum(max(each) > CUTOFF for each in scores) for scores in (ours, theirs))
        name = f"Wake word heard, {margin_db} dB over noise"
        figure(name, found, f"of {len(clips)}", note=f"pymicro-wakeword: {wanted}")
    figure("Largest gap to pymicro-wakeword's score", 1000 * max(gaps), "thousandths")


def test_false_wakes(micropython, figure):
    """Python's own manual is the text, as it is always at hand."""
    words = re.findall(r"\b[a-z]{2,}[,.]? ", " ".join(pydoc_data.topics.topics.values()))
    count = seconds = 0
    for part, voice in enumerate(VOICES * 8):
        clip = in_noise(speech("".join(words[50 * part : 50 * part + 50]), voice), -46, part)
        count += wakes(micropython, clip)
        seconds += len(clip) / 2 / RATE
    figure("False wakes in other speech", count, f"in {seconds / 60:.0f} min", at_most=0)
    clips = [in_noise(speech(*each), -46) for each in itertools.product(LOOKALIKES, VOICES)]
    woken = sum(bool(wakes(micropython, clip)) for clip in clips)
    figure("Wakes on phrases that sound alike", woken, f"of {len(clips)}")


def test_listening_in_device_time(device, speech_server, slow_down):
    speech_server.configure(device)
    device.request("settings", set={"wake_word": True})
    paced = slow_down()
    paced.screen.wait_for_text("Wake word")
    paced.settle(5000)
    audio, first = paced.device.hardware.audio, len(paced.trace.turns())
    audio.say(speech("The kettle is on, and the bread is in the oven.") + noise(3, -50))
    paced.device.wait_for(lambda: not audio.unheard_bytes)
    turns = paced.trace.turns(first)
    share = 100 * busy_ms(turns) / elapsed_ms(turns)
    paced.report("Listening for the wake word", share, "% of a core", turns)
    paced.report_stall("the wake word", turns)
