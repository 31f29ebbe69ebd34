"""Listens for the wake word. What it hears goes to the detector, and nowhere else."""

from typing import TYPE_CHECKING, Callable

import _wake

from drivers.events import MICROPHONE
from firmware.features.voice.declared import WAKE_PHRASE

if TYPE_CHECKING:
    from drivers.audio.path import Audio
    from system.events import Events

PIECE_MS = 60  # Two steps of the model: one turn of the event loop does no more.
_HANDOVER_MS = 500


async def listen(audio: Audio, events: Events, on_wake: Callable[[], object]) -> None:
    """Until it is cancelled, or the microphone fails."""
    piece, cutoff = bytearray(32 * PIECE_MS), _wake.cutoff()
    try:
        _wake.start()
        with audio.overhear(WAKE_PHRASE) as ear:
            while True:
                await ear.read_into(piece, PIECE_MS)
                if _wake.feed(piece) > cutoff:
                    _wake.start()
                    on_wake()
                    # What follows the word is left in the ear, for the recording to begin with.
                    await events.pause((MICROPHONE,), _HANDOVER_MS)
    finally:
        _wake.stop()
