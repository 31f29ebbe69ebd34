"""The family of errors that people and models read, and the one place that translates into it."""

from system import log

ENOSPC = 28  # MicroPython's errno module has no name for it.


class Failure(Exception):
    """A refusal or fault that can be shown as it is. It holds no secret.

    `code` is stable, for programs. `sentence` names the cause, and `next_step` says what to do,
    unless the sentence does. A subclass exists only where a caller catches that kind alone.
    """

    def __init__(self, code: str, sentence: str, next_step: str = "") -> None:
        self.code = code
        self.sentence = sentence
        self.next_step = next_step
        super().__init__(self.message)

    @property
    def message(self) -> str:
        """What a person reads."""
        return self.sentence + " " + self.next_step if self.next_step else self.sentence

    @property
    def coded(self) -> str:
        """What a model or an app reads."""
        return self.code + ": " + self.message


class HardwareError(Failure):
    """A failure of the card, the camera, the audio path, the motion sensor or a bus."""


def storage_full() -> Failure:
    advice = "Delete a conversation or a note, then try again."
    return Failure("storage", "The device's storage is full.", advice)


def explain(error: Exception, work: str = "a task") -> Failure:
    """Any exception as a Failure. One that nobody foresaw is logged, as a fault in `work`."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, OSError):
        if error.errno == ENOSPC:
            return storage_full()
        return Failure("storage", f"The device's storage failed ({error}).")
    if isinstance(error, MemoryError):
        advice = "Ask for less, start a new conversation, or restart the device."
        return Failure("out_of_memory", "The device ran out of memory.", advice)
    log.exception(work + " failed", error)
    fault = f"The firmware hit a fault ({type(error).__name__})."
    return Failure("internal", fault, "Its details are in the log.")
