"""Chat's button that is held to talk, and the strip that says what the voice is doing."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.events import TURN_STARTED
from firmware.features.voice.declared import SPEAKING
from firmware.features.voice.dictation import MIN_MS, Dictation
from firmware.features.voice.pages.strip import Strip
from firmware.features.voice.replies import SpokenReplies
from firmware.features.voice.service import TO_TEXT
from firmware.features.voice.speaker import Voice
from system.errors import Failure
from ui import icons, theme, widgets, wording
from ui.banners import Banner
from ui.page import Page

if TYPE_CHECKING:
    import asyncio

    from agent.events import TurnStarted
    from firmware.features.voice.declared import Speaking
    from firmware.parts import Parts
    from system.settings import Settings
    from ui.chat.chat import Chat

MAX_TALK_MS = 60_000
CANCEL_TRAVEL_PX = 100  # Above the button.
NOT_SET_UP = "Talking needs a speech service. Tap here to set one."
TOO_SHORT = "Hold the button while you speak."
NOTHING_HEARD = "No words were heard. Try again, closer to the device."
_SEND = icons.MICROPHONE, "Let go to send, or slide up to cancel"
_CANCEL = icons.TRASH, "Let go to cancel"


def build(page: Page, parts: Parts, chat: Chat) -> None:
    chat.on_leave.append(Talk(page, chat, parts.feature(Voice), parts.settings).stop)


class Talk:
    """The talk button of one open Chat."""

    def __init__(self, page: Page, chat: Chat, voice: Voice, settings: Settings) -> None:
        self.replies = SpokenReplies(voice)
        self._page = page
        self._voice = voice
        self._settings = settings
        self._chat = chat
        self._dictation: Dictation | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_held = False
        self._is_slid_away = False
        self._has_interrupted = False
        self._strip: Strip | None = None
        look = {"bg_color": theme.RAISED}
        button = self._button = widgets.icon_button(
            chat.footer, icons.MICROPHONE, lambda: None, **look
        )
        widgets.styled(button, lv.STATE.PRESSED, bg_color=theme.PRIMARY)
        widgets.on(button, lv.EVENT.PRESSED, self._press)
        widgets.on(button, lv.EVENT.PRESSING, self._follow_finger)
        widgets.on(button, lv.EVENT.RELEASED, self._release)
        widgets.on(button, lv.EVENT.PRESS_LOST, self._release)
        page.on_event(SPEAKING, self._on_speaking)
        page.on_event(TURN_STARTED, self._on_start)
        page.on_close(self.replies.subscribe(page.shell.events))
        page.on_close(self._leave)
        page.shell.home_bar.withhold_button(True)

    def _leave(self) -> None:
        self._page.shell.home_bar.withhold_button(False)
        if not self._voice.is_hands_free:
            self.replies.stop()

    def stop(self) -> None:
        self.replies.stop()
        if self._task:
            self._task.cancel()
        self._task = self._dictation = None
        self._draw()

    def _press(self) -> None:
        voice, page = self._voice, self._page
        if self._dictation:  # The last words are still on their way.
            return
        self._has_interrupted = voice.is_speaking
        self.replies.stop()
        page.shell.banners.clear(page)
        if voice.speech.can_transcribe:
            dictation = self._dictation = Dictation(voice.speech, voice.audio, MAX_TALK_MS, True)
            self._is_held, self._is_slid_away = True, False
            self._task = page.spawn(lambda: self._dictate(dictation))
            self._draw()
        elif not self._has_interrupted:
            from firmware.features.voice.pages import speech

            self._hint(NOT_SET_UP, page.opener(speech.build, self._settings, TO_TEXT))

    def _follow_finger(self) -> None:
        if self._is_held:
            point, area = lv.point_t(), lv.area_t()
            lv.indev_active().get_point(point)
            self._button.get_coords(area)
            self._is_slid_away = point.y < area.y1 - CANCEL_TRAVEL_PX
            if self._dictation:
                self._dictation.is_withdrawn = self._is_slid_away
            self._draw()

    def _release(self) -> None:
        was_held, self._is_held = self._is_held, False
        if was_held and self._dictation:
            self.stop() if self._is_slid_away else self._dictation.finish()
            self._draw()

    async def _dictate(self, dictation: Dictation) -> None:
        try:
            words = await dictation.run("Chat")
        except Failure as error:
            if error.code != "cancelled":  # By a tap on the indicator.
                self._page.complain(error.message)
        else:
            self._deliver(words, dictation)
        finally:
            if self._dictation is dictation and self._page.is_open:
                self._task = self._dictation = None
                self._draw()

    def _deliver(self, words: str, dictation: Dictation) -> None:
        if words:
            if request_id := self._chat.take_words(words):
                self.replies.after_dictation(request_id)
        elif dictation.is_withdrawn:
            return
        elif dictation.heard_ms >= MIN_MS:
            self._hint(NOTHING_HEARD)
        elif not self._has_interrupted:
            self._hint(TOO_SHORT)

    def _hint(self, text: str, on_tap: Callable[[], object] | None = None) -> None:
        banner = Banner(icons.MICROPHONE, theme.WARNING, text, on_tap=on_tap)
        self._page.shell.banners.show(self._page, banner)

    def _on_speaking(self, event: Speaking) -> None:
        if event.get("problem"):
            self.replies.stop()
            self._page.complain("The reply was not spoken. " + event["problem"])
        self._draw()

    def _on_start(self, event: TurnStarted) -> None:
        if event["session_id"] == self._chat.session_id and not self._voice.is_hands_free:
            self.replies.on_start(event)

    def _draw(self) -> None:
        dictation = self._dictation
        if not dictation and (self._voice.is_hands_free or not self._voice.is_speaking):
            if self._strip:
                self._strip.root.delete()
                self._strip = None
            return
        if not self._strip:
            self._strip = Strip(self._page.root, self.stop)
            self._strip.root.move_to_index(self._chat.footer.get_index())
        strip = self._strip
        if not dictation:
            strip.show(icons.VOLUME, "Speaking")
        elif not self._is_held or not dictation.is_listening:
            strip.show("", "Transcribing…" if dictation.is_listening else "Sent. Transcribing…")
        else:
            icon, text = _CANCEL if self._is_slid_away else _SEND
            strip.show(icon, text, dictation.level, wording.minutes(dictation.heard_ms // 1000))
