"""The firmware's end of `claw` calls. The app VM's module claw.py gives their format."""

import asyncio
from typing import TYPE_CHECKING, Any, Callable

import _appvm

from apps.runtime import checks
from apps.runtime.inbox import Callback
from apps.runtime.mailbox import MAX_MESSAGE_BYTES
from apps.runtime.permissions import Denied
from apps.runtime.writing import as_json
from system import jsontext, log
from system.errors import Failure
from system.net import NetError
from system.pacing import Pacer

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.service import Service
    from system.shapes import JsonIn

MAX_CALLBACKS_A_CALL = 8

_QUICK_BYTES = 8192  # A message of this size is read in one go.
_COROUTINE: Any = type(_ for _ in ())  # In MicroPython a coroutine is a generator.
_RAISED_AS = (
    (Denied, "PermissionError"),
    ((OSError, Failure), "OSError"),
    (MemoryError, "OSError"),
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
            service, name, arguments, keywords = self._parse(await self._read(message))
            where = f"claw.{service}.{name}"
            return self._reply(None, await self._call(service, name, arguments, keywords))
        except Exception as error:
            for kinds, raised_as in _RAISED_AS:
                if isinstance(error, kinds):
                    return self._reply(raised_as, f"{where}: {_told(error)}")
            log.exception(where + " failed", error)
            return self._reply("RuntimeError", where + ": the firmware hit a fault")

    async def use(self, name: str) -> Any:
        """The run's own of that service. Raises Denied unless it may use it."""
        if self._is_off(name):
            raise Denied(f"the owner has switched off the tools that claw.{name} belongs to")
        if self._services[name].asks:
            await self._run.require(name)
        return self._made_for(name)

    def close(self) -> None:
        for name, made in self._made.items():
            try:
                if hasattr(made, "close"):
                    made.close()
            except Exception as error:  # The other services must still let go.
                log.exception(f"claw.{name} did not close", error)
        self._made = {}

    async def _read(self, message: bytes) -> object:
        if len(message) > MAX_MESSAGE_BYTES:
            raise ValueError(f"the arguments of a call hold at most {MAX_MESSAGE_BYTES} bytes")
        parsed: list[object] = []
        pacer = Pacer() if len(message) > _QUICK_BYTES else None
        try:
            for _ in jsontext.loading(message, parsed):
                if pacer:
                    await pacer.rest()
        except ValueError as error:
            raise ValueError(f"pass only numbers, strings, lists and dicts ({error})")
        if pacer:
            await pacer.rest()
        return parsed[0]

    def _parse(self, call: object) -> tuple[str, str, list[object], JsonIn]:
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
        if service_name not in self._services:
            raise AttributeError(f"claw has no {service_name}")
        if not name:
            return self._made_for(service_name).CALLS
        using = self.use(service_name)
        made = await (self._run.watch.excuse(using) if self._services[service_name].asks else using)
        if name not in made.CALLS:
            raise AttributeError("there is no such thing. There are: " + ", ".join(made.CALLS))
        for keyword in keywords:
            # MicroPython would keep a name that it has not seen in the firmware's heap for good.
            if not _appvm.is_known_name(keyword):
                raise TypeError(f"unexpected keyword argument '{keyword[:40]}'")
        result = getattr(made, name)(*arguments, **keywords)
        if isinstance(result, _COROUTINE):
            await asyncio.sleep_ms(0)  # It may finish without letting any other task run.
            # A sleep is the app's own choice, and a wait for the network or a person is not.
            is_own = service_name in ("app", "time")
            result = await (result if is_own else self._run.watch.excuse(result))
            self._after_waiting()
        return result

    def _made_for(self, name: str) -> Any:
        if name not in self._made:
            self._made[name] = self._services[name].make(self._run)
        return self._made[name]

    def _reply(self, error: str | None, value: object) -> bytes:
        inbox = self._run.inbox
        reply = as_json((error, value, inbox.released))
        if len(reply) > _appvm.MAILBOX_BYTES:
            raise ValueError(f"the result is larger than {_appvm.MAILBOX_BYTES} bytes")
        inbox.released = []
        return reply


def _told(error: Exception) -> str:
    """An app can tell a tool's or a device's failures apart by their codes."""
    if isinstance(error, Failure):
        return error.message if isinstance(error, (Denied, NetError)) else error.coded
    return "the device is short of memory" if isinstance(error, MemoryError) else str(error)
