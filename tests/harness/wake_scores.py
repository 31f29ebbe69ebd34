"""Scores sound with the firmware's detector, and with pymicro-wakeword's, 30 ms at a time."""

import base64

from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

CUTOFF = 0.97


def _score(parts):
    import binascii

    import _wake

    _wake.start()
    scores = []
    for part in parts:
        pcm = binascii.a2b_base64(part)
        scores += [_wake.feed(pcm[at : at + 960]) for at in range(0, len(pcm), 960)]
    return scores[1:]  # The first step needs 50 ms.


def ours(micropython, clip):
    parts = [base64.b64encode(clip[at : at + 28800]).decode() for at in range(0, len(clip), 28800)]
    return [score / 1000 for score in micropython(_score, parts)]


def reference(clip):
    detector = MicroWakeWord.from_builtin(Model.HEY_JARVIS)
    rows = MicroWakeWordFeatures().process_streaming(clip)
    return [detector.process_streaming_prob(row) for row in rows][2::3]
