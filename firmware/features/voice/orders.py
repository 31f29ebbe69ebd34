"""The few spoken phrases that the device obeys by itself, with no model."""

STOP, SNOOZE, THANKS = "stop", "snooze", "thanks"

_FILLERS = ("hey", "jarvis", "please", "ok", "okay", "oh", "the", "it", "that", "now")
_THINGS = ("alarm", "timer", "reminder", "talking")
_PHRASES = (
    (STOP, ("stop", "cancel", "dismiss", "quiet", "be quiet", "enough", "shut up", "never mind")),
    (SNOOZE, ("snooze",)),
    (THANKS, ("thanks", "thank you", "no thanks", "thats all", "goodbye", "bye")),
)
_MAX_CHARS = 60


def order_in(transcript: str, is_ringing: bool) -> str | None:
    """Only the whole of it counts. "Stop the timer" is for the model, unless one rings."""
    if len(transcript) > _MAX_CHARS:
        return None
    plain = "".join([c for c in transcript.lower() if c not in ".,!?'’"])
    ignored = _FILLERS + (_THINGS if is_ringing else _THINGS[-1:])
    words: list[str] = []
    for word in plain.split():
        if word not in ignored and [word] != words[-1:]:
            words.append(word)
    for order, phrases in _PHRASES:
        if " ".join(words) in phrases and (is_ringing or order != SNOOZE):
            return order
    return None
