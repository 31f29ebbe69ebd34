"""A spoken exchange over any screen: listen, ask, answer aloud, and listen for a follow-up."""

import asyncio
from typing import TYPE_CHECKING

from agent.events import TURN_FINISHED
from firmware.features.voice import orders
from firmware.features.voice.dictation import Dictation
from firmware.features.voice.pages.listening import ListeningCard
from firmware.features.voice.replies import SpokenReplies
from firmware.features.voice.service import TO_TEXT
from system.errors import Failure
from system.events import SCREEN_LOCK
from ui import icons

if TYPE_CHECKING:
    from agent.agent import Agent
    from firmware.features.schedule.ringer import Ringer
    from firmware.features.voice.speaker import Voice
    from memory.conversations import Conversations
    from ui.shell import Shell

OWNER = "a spoken request"
MAX_REQUEST_MS = 30_000
MAX_EXCHANGES = 8  # Or a radio could keep it talking all day.
LOCKED = "The screen is locked. Enter the PIN first."
NEEDS_A_TAP = "An approval is waiting. It takes a tap on the screen."
NO_MODEL = "There is no model to answer yet. Set one in Settings."


class HandsFree:
    """One exchange at a time, in the open conversation."""

    def __init__(
        self, voice: Voice, agent: Agent, conversations: Conversations, ringer: Ringer, shell: Shell
    ) -> None:
        self._voice = voice
        self._agent = agent
        self._conversations = conversations
        self._ringer = ringer
        self._shell = shell
        self._replies = SpokenReplies(voice)
        self._card = ListeningCard(self.stop)
        self._task: asyncio.Task[None] | None = None
        self._is_listening = False
        shell.events.after((SCREEN_LOCK,), self._stop_if_locked)

    def start(self, is_woken: bool) -> None:
        """Whatever is sounding stops first, so that the speaker can be heard."""
        if self._is_listening:
            return
        self.stop()
        self._ringer.hush()
        if not self._voice.audio.is_recording:
            self._voice.audio.cancel()
        self._shell.wake()
        self._voice.is_hands_free = True
        self._task = asyncio.create_task(self._run(is_woken))

    def stop(self) -> None:
        """A turn that is running goes on, in silence."""
        if self._task:
            self._task.cancel()
            self._end()
        self._replies.stop()

    def _stop_if_locked(self) -> None:
        if self._shell.is_locked:
            self.stop()

    def _end(self) -> None:
        self._task = None
        self._voice.is_hands_free = self._is_listening = False
        self._card.close()

    async def _run(self, is_woken: bool) -> None:
        unsubscribe = self._replies.subscribe(self._shell.events)
        try:
            TO_TEXT.require(self._voice.settings)
            if not self._ringer.is_ringing:  # If one rings, anybody may silence it.
                self._require_unlocked()
            for count in range(MAX_EXCHANGES):
                words = await self._hear(is_woken and not count, bool(count))
                if not words or self._obey(words) or not await self._ask(words):
                    break
        except Failure as error:
            if error.code != "cancelled":  # By a tap on the indicator.
                is_busy = error.code == "chat_busy"
                self._shell.banners.error(
                    error.message, self, lambda: self._agent.turns or not is_busy
                )
                self._voice.announce(error.message)
        finally:
            unsubscribe()
            if self._task is asyncio.current_task():
                self._end()

    async def _hear(self, is_woken: bool, is_follow_up: bool) -> str:
        voice = self._voice
        dictation = Dictation(voice.speech, voice.audio, MAX_REQUEST_MS, True)
        dictation.ends_by_itself, dictation.follows_wake_word = True, is_woken
        prompt = "Anything else?" if is_follow_up else "Listening…"

        def show() -> None:
            if dictation.is_listening:
                self._card.show(icons.MICROPHONE, prompt, dictation.level)
            else:
                self._card.show("", "Transcribing…")

        self._shell.banners.clear(self)
        self._is_listening, dictation.on_progress = True, show
        words = await dictation.run(OWNER)
        self._is_listening = False
        return words

    def _obey(self, words: str) -> bool:
        is_ringing = self._ringer.is_ringing
        order = orders.order_in(words, is_ringing)
        if order and is_ringing:
            self._ringer.answer(snoozes=order == orders.SNOOZE)
        elif order == orders.STOP and not self._shell.is_locked:
            self._agent.cancel()
        return bool(order)

    async def _ask(self, words: str) -> bool:
        """Returns once all is said: True if there was an answer to follow up."""
        agent, events = self._agent, self._shell.events
        self._require_unlocked()
        if not agent.can_answer:
            raise Failure("not_configured", NO_MODEL)
        if agent.state == "waiting_user":
            raise Failure("chat_busy", NEEDS_A_TAP)
        request_id = agent.submit(words, self._conversations.current_id)
        turn = agent.turn
        self._replies.after_dictation(request_id)
        self._card.close()  # It would cover an approval's buttons.
        await events.until((TURN_FINISHED,), lambda: agent.turn is not turn)
        if self._voice.is_speaking:
            self._card.show(icons.VOLUME, "Speaking")
            await self._voice.wait_until_quiet()
        return bool(turn and turn.outcome == "done") and not self._voice.audio.owner

    def _require_unlocked(self) -> None:
        if self._shell.is_locked:
            raise Failure("locked", LOCKED)
