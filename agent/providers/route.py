"""Which service a turn asks: the first, or the fallback while the first cannot answer."""

import asyncio
import time
from typing import TYPE_CHECKING

from agent.providers import completion
from agent.providers.errors import ModelError
from agent.providers.outage import Outage
from system import log

if TYPE_CHECKING:
    from agent.providers.model import Model
    from agent.providers.prompt import Prompt
    from agent.providers.reply import Reply, ReplyListener
    from agent.providers.service import ModelService

SLOW_MS = 5000  # A failure that took this long is not one to make anybody wait for again.
_TROUBLES = {
    "network": "could not be reached",
    "server": "was not answering",
    "rate": "was limiting requests",
    "credit": "was out of credit",
}


class Route:
    """One turn's way to a reply. It stays with the service that works until that fails too."""

    def __init__(self, model: Model) -> None:
        self.first = self.service = model.service()
        self._model = model
        self._unusable = ""  # Why the fallback cannot be asked at all, such as for a lost key.
        try:
            self._fallback = model.fallback()
        except ModelError as error:
            self._fallback, self._unusable = None, error.message
        self._trouble = ""
        self._failures: dict[ModelService, ModelError] = {}  # Since the last reply.
        self._retries = 0
        self._asked_at = time.ticks_ms()
        outage = model.outage
        if self._fallback and outage and outage.service is self.first:
            if outage.is_slow or outage.rest_ms:
                self.service, self._trouble = self._fallback, _TROUBLES[outage.error.code]
            if outage.is_slow and not (outage.rest_ms or outage.is_probed):
                outage.is_probed = True
                asyncio.create_task(self._probe(outage))

    @property
    def has_fallback(self) -> bool:
        return self._fallback is not None

    @property
    def detour(self) -> str:
        """Why the fallback is asked, or nothing while it is not."""
        return "" if self.service is self.first else f"{self.first.title} {self._trouble}"

    async def complete(
        self, prompt: Prompt, listener: ReplyListener, offline_wait_s: int = 0
    ) -> Reply:
        """With a fallback it tries once, and leaves what follows to `recover`."""
        self._asked_at = time.ticks_ms()
        # The fallback is the last resort, and so is the first once the fallback has failed.
        is_hasty = self.service is self.first and self._fallback not in self._failures
        silence_ms = self._model.silence_ms if self._fallback and is_hasty else 0
        reply = await prompt.complete(listener, not self._fallback, offline_wait_s, silence_ms)
        self._failures, self._retries = {}, 0
        if self.service is self.first:
            self._model.outage = None
        return reply

    def can_recover(self, error: ModelError) -> bool:
        """A wrong key or request is the owner's to mend, and no Wi-Fi stops both services alike."""
        if not self._fallback or not self._model.is_online():
            return False
        return error.code in _TROUBLES or self.service is not self.first

    async def recover(self, error: ModelError, listener: ReplyListener) -> None:
        """Moves `service` to the one to ask next, or raises ModelError with every cause."""
        fallback, failures = self._fallback, self._failures
        if self._unusable and error.code in _TROUBLES:
            raise ModelError(error.code, f"{error.message}\nThe fallback: {self._unusable}")
        if not (fallback and (self.can_recover(error) or fallback in failures)):
            raise error
        log.info(f"model: {self.service.title} failed ({error.code})")
        failures[self.service] = error
        other = fallback if self.service is self.first else self.first
        if self.service is self.first and error.code in _TROUBLES:
            took_ms = time.ticks_diff(time.ticks_ms(), self._asked_at)
            is_slow = took_ms >= min(SLOW_MS, self._model.silence_ms)
            self._model.outage = Outage(self.first, error, is_slow)
            self._trouble = _TROUBLES[error.code]
        elif (outage := self._model.outage) and outage.service is other and outage.rest_ms:
            failures[other] = outage.error  # It said when to come back, and that is not yet.
        listener.restart()
        if other in failures:
            other = await self._wait_for_either(other, fallback, listener)
        self.service = other

    async def _wait_for_either(
        self, other: ModelService, fallback: ModelService, listener: ReplyListener
    ) -> ModelService:
        """Both have failed. They share one count of retries, so two take no longer than one."""
        failures = self._failures
        waits = [(each, failures[each].retry_ms(self._retries)) for each in (other, self.service)]
        possible = [(each, wait_ms) for each, wait_ms in waits if wait_ms is not None]
        if not possible:
            first, second = failures[self.first], failures[fallback]
            causes = f"{self.first.title}: {first.message}\n{fallback.title}: {second.message}"
            raise ModelError(first.code, "Neither model answered.\n" + causes)
        service, wait_ms = min(possible, key=lambda each: each[1])
        self._retries += 1
        await completion.count_down(wait_ms, failures[service].reason, listener)
        return service

    async def _probe(self, outage: Outage) -> None:
        """Asks the first for one word, beside the turn. Unless that is slow too, it is back."""
        model = self._model
        prompt = model.prompt("", [], self.first)
        prompt.append({"role": "user", "content": "Reply with OK."})
        try:
            await prompt.complete(completion.Unwatched(), False, 0, model.silence_ms)
        except ModelError as error:
            outage.is_slow = error.code in ("network", "server")
        else:
            outage.is_slow = False
        finally:
            outage.is_probed = False
