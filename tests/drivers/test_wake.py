"""The wake word's detector, against the package that its model comes from."""

import pytest

from tests.harness import wake_scores
from tests.harness.voices import VOICES, in_noise, speech
from tests.harness.wake_scores import CUTOFF

pytestmark = pytest.mark.simulator_only


def test_it_scores_as_pymicro_wakeword_does(micropython):
    phrases = ("Hey Jarvis", "Hey, the jars of jam are on the service trolley")
    clips = [in_noise(speech(words, voice), -55) for words in phrases for voice in VOICES]
    woken = []
    for clip in clips:
        ours, theirs = wake_scores.ours(micropython, clip), wake_scores.reference(clip)
        # It gives nothing until it has five steps to average, and rounds in another way.
        assert ours[4 : len(theirs)] == pytest.approx(theirs[4:], abs=0.05)
        woken.append(max(ours) > CUTOFF)
        assert woken[-1] == (max(theirs) > CUTOFF)
    assert sum(woken[: len(VOICES)]) >= 6 and not any(woken[len(VOICES) :])
