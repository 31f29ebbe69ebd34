"""The firmware's end of `claw` calls. The app VM's module claw.py gives their format."""

import asyncio
import json
from typing import TYPE_CHECKING, Any, Callable

import _appvm

from apps.runtime import checks
from apps.runtime.inbox import Callback
from apps.runtime.mailbox import MAX_MESSAGE_BYTES
from apps.runtime.permissions import Denied
from system import jsontext, log
from system.errors import Failure
from system.net import NetError

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.service import Service
    from system.shapes import JsonIn

MAX_CALLBACKS_A_CALL = 4

_COROUTINE: Any = type(_ for _ in ())  # In MicroPython a coroutine is a generator.
_RAISED_AS = (
    (Denied, "PermissionError"),
    ((OSError, Failure), "OSError"),
    (ValueError, "ValueError"),
    (TypeError, "TypeError"),
    (AttributeError, "AttributeError"),
)


class ClawCalls:
    """One run's calls, and the services that it has used."""

    def __init__(
        self,
        run: Run,
        services: dict[str, Service],
        is_off: Callable[[str], bool],
        after_waiting: Callable[[], None],
    ) -> None:
        self._run = run
        self._services = services
        self._is_off = is_off
        self._after_waiting = after_waiting
        self._made: dict[str, Any] = {}

    async def answer(self, message: bytes) -> bytes:
        where = "claw"
        try:
            service, name, arguments, keywords = self._parse(message)
            where = f"claw.{service}.{name}"
            return self._reply(None, await self._call(service, name, arguments, keywords))
        except Exception as error:
            for kinds, raised_as in _RAISED_AS:
                if isinstance(error, kinds):
                    return self._reply(raised_as, f"{where}: {_told(error)}")
            log.exception(where + " failed", error)
            return self._reply("RuntimeError", where + ": the firmware hit a fault")

    def close(self) -> None:
        for name, made in self._made.items():
            try:
                if hasattr(made, "close"):
                    made.close()
            except Exception as error:  # The other services must still let go.
                log.exception(f"claw.{name} did not close", error)
        self._made = {}

    def _parse(self, message: bytes) -> tuple[str, str, list[object], JsonIn]:
        if len(message) > MAX_MESSAGE_BYTES:
            raise ValueError(f"the arguments of a call hold at most {MAX_MESSAGE_BYTES} bytes")
        try:
            call = jsontext.loads(message)
        except ValueError as error:
            raise ValueError(f"pass only numbers, strings, lists and dicts ({error})")
        if type(call) is not list or [type(part) for part in call] != [str, str, list, dict, list]:
            raise ValueError("the message is not a call")
        service, name, arguments, keywords, lent = call
        try:
            for place, number in checks.sequence(lent, "handlers", MAX_CALLBACKS_A_CALL):
                holder = keywords if isinstance(place, str) else arguments
                holder[place] = Callback(self._run.inbox, checks.integer(number, "id", 0, 1 << 30))
        except (IndexError, OverflowError):
            raise ValueError("the message is not a call")
        return service[:40], name[:40], arguments, keywords

    async def _call(
        self, service_name: str, name: str, arguments: list[object], keywords: JsonIn
    ) -> object:
        service = self._services.get(service_name)
        if not service:
            raise AttributeError(f"claw has no {service_name}")
        if not name:
            return self._use(service).CALLS
        if self._is_off(service_name):
            raise Denied(
                f"the owner has switched off the tools that claw.{service_name} belongs to"
            )
        if service.asks:
            await self._run.require(service_name)
        made = self._use(service)
        if name not in made.CALLS:
            raise AttributeError("there is no such thing. There are: " + ", ".join(made.CALLS))
        for keyword in keywords:
            # MicroPython would keep a name that it has not seen in the firmware's heap for good.
            if not _appvm.is_known_name(keyword):
                raise TypeError(f"unexpected keyword argument '{keyword[:40]}'")
        result = getattr(made, name)(*arguments, **keywords)
        if isinstance(result, _COROUTINE):
            await asyncio.sleep_ms(0)  # It may finish without letting any other task run.
            result = await result
            self._after_waiting()
        return result

    def _use(self, service: Service) -> Any:
        if service.name not in self._made:
            self._made[service.name] = service.make(self._run)
        return self._made[service.name]

    def _reply(self, error: str | None, value: object) -> bytes:
        inbox = self._run.inbox
        reply = json.dumps((error, value, inbox.released)).encode()
        # A number past 3.4e38 is written as inf. Only the slower writer keeps it JSON.
        if b"inf," in reply or b"inf]" in reply or b"inf}" in reply:
            reply = jsontext.dumps((error, value, inbox.released)).encode()
        if len(reply) > _appvm.MAILBOX_BYTES:
            raise ValueError(f"the result is larger than {_appvm.MAILBOX_BYTES} bytes")
        inbox.released = []
        return reply


def _told(error: Exception) -> str:
    """An app can tell a tool's or a device's failures apart by their codes."""
    if isinstance(error, Failure):
        return error.message if isinstance(error, (Denied, NetError)) else error.coded
    return str(error)
