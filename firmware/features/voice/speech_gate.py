"""Tells speech from a room's noise, and notices when it has ended, by loudness alone."""

QUIETEST_SPEECH = 65  # A root mean square of -54 dBFS.
LOUDEST_NOISE = 400  # -38 dBFS.
ABOVE_NOISE = 2  # 6 dB.
MIN_LOUD_PIECES = 2  # One alone is a knock.
REMEMBERED_PIECES = 30  # Speech has a lull within so many, and that gives the level of the noise.


class SpeechGate:
    """Follows the loudness of one recording, in pieces of 100 ms."""

    def __init__(self) -> None:
        self.has_speech = False
        self.quiet_pieces = 0  # Since the last loud one.
        self._recent: list[int] = []

    def add(self, loudness: int, is_attended: bool) -> None:
        """If someone decides when the recording ends, a loud sound passes however steady it is."""
        recent = self._recent = self._recent[1 - REMEMBERED_PIECES :] + [loudness]
        bar = max(QUIETEST_SPEECH, ABOVE_NOISE * min(recent))
        if is_attended:
            bar = min(bar, LOUDEST_NOISE)
        # The earlier ones are judged again: a recording may begin in the middle of a word.
        if not self.has_speech:
            self.has_speech = sum([each > bar for each in recent]) >= MIN_LOUD_PIECES
        self.quiet_pieces = 0 if loudness > bar else self.quiet_pieces + 1
