"""Says texts one after another, each from its first sentence on."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.voice.declared import SPEAKING
from firmware.features.voice.service import SPEECH_RATE
from system import text
from system.errors import Failure, HardwareError

if TYPE_CHECKING:
    from drivers.audio.path import Audio, Speaker
    from firmware.features.voice.client import Speech
    from system.events import Events

MAX_SPOKEN_BYTES = 8192  # About nine minutes of English. The rest of a reply is only shown.
MAX_WAITING = 8
_POLL_MS = 30


class Utterance:
    """A text that may still be growing."""

    def __init__(self) -> None:
        from firmware.features.voice.sentences import Sentences

        self.size = 0
        self._sentences = Sentences()
        self._is_ended = False
        self._changed = asyncio.Event()

    def add(self, piece: str) -> None:
        if self.size < MAX_SPOKEN_BYTES:
            self._sentences.add(text.clip(piece, MAX_SPOKEN_BYTES - self.size, ""))
            self.size += len(piece.encode())
            self._changed.set()

    def end(self) -> None:
        self._is_ended = True
        self._changed.set()

    async def next_sentence(self) -> str | None:
        while not (sentence := self._sentences.take(self._is_ended)) and not self._is_ended:
            self._changed.clear()
            await self._changed.wait()
        return sentence


class Voice:
    """The device's voice: a queue of utterances, said through the speech service."""

    def __init__(self, speech: Speech, audio: Audio, events: Events) -> None:
        self.speech = speech
        self.audio = audio
        self._events = events
        self._waiting: list[Utterance] = []
        self._task: asyncio.Task[None] | None = None
        self._speaker: Speaker | None = None  # That of the queue.

    @property
    def is_speaking(self) -> bool:
        return self._task is not None

    def enqueue(self, utterance: Utterance) -> None:
        self._waiting = self._waiting[1 - MAX_WAITING :] + [utterance]
        if not self._task:
            self._task = asyncio.create_task(self._say_waiting())
            self._events.emit(SPEAKING, {"active": True})

    def stop(self) -> None:
        """Empties the queue. The audio path is free when this returns."""
        if self._task:
            self._task.cancel()
            if self._speaker:
                self.audio.close(self._speaker)
            self._end()

    async def wait_until_quiet(self) -> None:
        await self._events.until((SPEAKING,), lambda: not self._task)

    async def say(self, words: str, owner: str) -> int:
        """Outside the queue. Gives how long it sounded, in milliseconds."""
        utterance = Utterance()
        utterance.add(words)
        utterance.end()
        return await self._say(utterance, self.audio.play(owner, SPEECH_RATE))

    async def _say(self, utterance: Utterance, speaker: Speaker) -> int:
        sentence = await utterance.next_sentence()
        if not sentence:
            return 0
        with speaker:
            asyncio.create_task(self._attend(speaker))
            # A request ends once its sound is in the speaker's buffer, so the next one overlaps.
            try:
                while sentence:
                    await self.speech.synthesize(sentence, speaker.write)
                    sentence = await utterance.next_sentence()
            finally:
                self.speech.hang_up()
            await speaker.drain()
            return speaker.played_ms

    async def _attend(self, speaker: Speaker) -> None:
        """While the network is awaited, the volume may change, and a simulated bus must move on."""
        try:
            while True:
                await speaker.write(b"")
                await asyncio.sleep_ms(_POLL_MS)
        except HardwareError:
            pass  # It has been closed.

    async def _say_waiting(self) -> None:
        problem = ""
        try:
            while self._waiting:
                self._speaker = self.audio.play("a spoken reply", SPEECH_RATE)
                await self._say(self._waiting.pop(0), self._speaker)
        except Failure as error:
            problem = "" if error.code == "cancelled" else error.message
        finally:
            if self._task is asyncio.current_task():
                self._end(problem)

    def _end(self, problem: str = "") -> None:
        self._task, self._speaker, self._waiting = None, None, []
        self._events.emit(SPEAKING, {"active": False, "problem": problem})
