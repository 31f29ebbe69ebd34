"""Keeps the wake word, the home bar's button and spoken notices in step with the settings."""

import asyncio
from typing import TYPE_CHECKING, Callable

from drivers.events import OVERHEARING
from firmware.features.voice.declared import WAKE_WORD
from system.errors import explain
from ui import icons

if TYPE_CHECKING:
    from drivers.events import Sensing
    from firmware.features.voice.hands_free import HandsFree
    from firmware.features.voice.notices import Notices
    from firmware.features.voice.speaker import Voice
    from ui.shell import Shell

RETRY_MS = 60_000


class Switchboard:
    """It loads each of them only when that is first wanted."""

    def __init__(
        self,
        voice: Voice,
        shell: Shell,
        new_hands_free: Callable[[], HandsFree],
        new_notices: Callable[[], Notices],
    ) -> None:
        self._voice = voice
        self._shell = shell
        self._new_hands_free = new_hands_free
        self._new_notices = new_notices
        self._hands_free: HandsFree | None = None
        self._notices: Notices | None = None
        self._listening: asyncio.Task[None] | None = None
        shell.events.on(OVERHEARING, self._follow_indicator)

    def follow_settings(self) -> None:
        voice = self._voice
        can_hear = voice.speech.can_transcribe
        self._shell.home_bar.set_button(icons.MICROPHONE, self._tapped if can_hear else None)
        wakes = can_hear and voice.settings[WAKE_WORD]
        if wakes and not self._listening:
            self._listening = asyncio.create_task(self._listen())
        elif self._listening and not wakes:
            self._listening.cancel()
            self._listening = None
        if voice.speaks_notices and not self._notices:
            self._notices = self._new_notices()
        elif self._notices and not voice.speaks_notices:
            self._notices.close()
            self._notices = None

    def _tapped(self) -> None:
        self._talk(False)

    def _talk(self, is_woken: bool) -> None:
        self._hands_free = self._hands_free or self._new_hands_free()
        self._hands_free.start(is_woken)

    async def _listen(self) -> None:
        from firmware.features.voice import wake

        # Now, so that the first request does not wait for it.
        self._hands_free = self._hands_free or self._new_hands_free()
        while True:
            try:
                await wake.listen(self._voice.audio, self._shell.events, lambda: self._talk(True))
            except Exception as error:
                self._shell.banners.error("No wake word. " + explain(error).message, key=self)
            await asyncio.sleep_ms(RETRY_MS)

    def _follow_indicator(self, event: Sensing) -> None:
        if event["active"]:
            self._shell.banners.clear(self)
        elif event.get("is_refused"):
            self._voice.settings.update({WAKE_WORD.key: False})
