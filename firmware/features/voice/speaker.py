"""Says texts one after another, each from its first sentence on."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.voice.declared import SPEAK_REPLIES, SPEAKING, WAKE_WORD
from firmware.features.voice.service import SPEECH_RATE
from system import text
from system.errors import Failure, HardwareError

if TYPE_CHECKING:
    from agent.hooks import Hooks
    from drivers.audio.path import Audio, Speaker
    from firmware.features.voice.client import Speech
    from firmware.features.voice.spoken import SpokenRequest
    from system.events import Events
    from system.settings import Settings

MAX_SPOKEN_BYTES = 8192  # About nine minutes of English. The rest of a reply is only shown.
MAX_WAITING = 8
MAX_NOTICE_DELAY_MS = 40_000  # For the audio path. After that, it is only on the screen.
_POLL_MS = 30
_TURN_POLL_MS = 100


class Utterance:
    """A text that may still be growing."""

    def __init__(self) -> None:
        from firmware.features.voice.sentences import Sentences

        self.size = 0
        self.is_notice = False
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

    def __init__(
        self, speech: Speech, audio: Audio, settings: Settings, events: Events, hooks: Hooks
    ) -> None:
        self.speech = speech
        self.audio = audio
        self.settings = settings
        self.is_hands_free = False  # An exchange that belongs to no page has the replies.
        self._events = events
        self._hooks = hooks
        self._spoken: SpokenRequest | None = None
        self._waiting: list[Utterance] = []
        self._task: asyncio.Task[None] | None = None
        self._speaker: Speaker | None = None  # That of the queue.

    @property
    def is_speaking(self) -> bool:
        return self._task is not None

    @property
    def may_speak(self) -> bool:
        return self.speech.can_speak and self.settings[SPEAK_REPLIES] != "never"

    @property
    def speaks_notices(self) -> bool:
        is_wanted = self.settings[WAKE_WORD] or self.settings[SPEAK_REPLIES] == "always"
        return is_wanted and self.may_speak

    def mark_spoken(self, request_id: int) -> None:
        """Call it as the request is submitted, before its turn has begun to run."""
        if not self._spoken:
            from firmware.features.voice.spoken import SpokenRequest

            self._spoken = SpokenRequest()
            self._hooks.add(self._spoken)
        self._spoken.request_id, self._spoken.is_read_out = request_id, self.may_speak

    def was_spoken(self, request_id: int) -> bool:
        return self._spoken is not None and self._spoken.request_id == request_id

    def announce(self, words: str) -> None:
        """Queues a whole text, which waits its turn if another sound or a recording is on."""
        if self.may_speak:
            utterance = Utterance()
            utterance.is_notice = True
            utterance.add(words)
            utterance.end()
            self.enqueue(utterance)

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
                if self._waiting[0].is_notice:
                    await self._wait_for_the_path()
                self._speaker = self.audio.play("a spoken reply", SPEECH_RATE)
                await self._say(self._waiting.pop(0), self._speaker)
        except Failure as error:
            problem = "" if error.code == "cancelled" else error.message
        finally:
            if self._task is asyncio.current_task():
                self._end(problem)

    async def _wait_for_the_path(self) -> None:
        for _ in range(MAX_NOTICE_DELAY_MS // _TURN_POLL_MS):
            await asyncio.sleep_ms(_TURN_POLL_MS)  # First, so that a reminder's chime leads.
            if not self.audio.owner:
                return

    def _end(self, problem: str = "") -> None:
        self._task, self._speaker, self._waiting = None, None, []
        self._events.emit(SPEAKING, {"active": False, "problem": problem})
