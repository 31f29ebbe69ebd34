"""The one link to a device, real or simulated: JSON lines over a serial port."""

import base64
import errno
import itertools
import json
import re
import secrets
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import serial
from PIL import Image

from tabclaw.errors import UserError

Message = dict[str, Any]

REPLY_TIMEOUT_S = 30.0
MAX_SENT_LINE_BYTES = 64 * 1024
MAX_RECEIVED_LINE_BYTES = 4 * 1024 * 1024
MAX_UNCLAIMED_MESSAGES = 20_000

_BAUD = 115_200
_READ_POLL_S = 0.05
_LOG_LEVEL = re.compile(rb"\[(info|warning|error)\] ")


class LinkError(UserError):
    """The device cannot be reached, or has stopped answering."""


class DeviceError(UserError):
    """The device refused a request."""

    def __init__(self, reply: Message) -> None:
        self.code = str(reply.get("err", "refused"))
        super().__init__(str(reply.get("detail") or f"The device refused: {self.code}"))


class Link:
    """Holds the port exclusively, as mpremote does. For one thread at a time."""

    def __init__(self, port: str) -> None:
        self.port = port
        self.unclaimed: deque[Message] = deque(maxlen=MAX_UNCLAIMED_MESSAGES)  # Events, mostly.
        self.log_lines: Counter[str] = Counter()  # How many have passed, of each level.
        self.is_locked = False  # As `hello` last said.
        self.pin: str | None = None  # Set by `unlock`. While it is, closing locks the link again.
        self._unread = bytearray()
        # A random start, so that a late reply to the port's last user matches none of ours.
        self._numbers = itertools.count(secrets.randbelow(2**29))
        try:
            self._serial = serial.Serial(
                port, _BAUD, timeout=_READ_POLL_S, write_timeout=REPLY_TIMEOUT_S, exclusive=True
            )
        except serial.SerialException as error:
            raise LinkError(_explain(port, error)) from error
        self.write(b"\n")  # Ends any line that the last user left unfinished.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.pin and self._serial.is_open:
            with suppress(LinkError):  # A device that is restarting locks itself.
                self.send({"type": "lock"})
        self._serial.close()

    def unlock(self, pin: str) -> None:
        self.request("unlock", pin=pin)
        self.pin, self.is_locked = pin, False

    def request(self, kind: str, /, timeout_s: float = REPLY_TIMEOUT_S, **fields: Any) -> Message:
        """The reply. Raises DeviceError if that is an `error`."""
        reply = self.exchange({"type": kind, **fields}, timeout_s)
        if reply.get("type") == "error":
            raise DeviceError(reply)
        return reply

    def exchange(self, message: Message, timeout_s: float = REPLY_TIMEOUT_S) -> Message:
        """The reply, whatever it is."""
        number = self.send(message)
        reply = self.expect(lambda reply: reply.get("seq") == number, timeout_s)
        if reply.get("err") == "locked" and self.pin:  # After a silence, as at a prompt.
            pin, self.pin = self.pin, None
            self.unlock(pin)
            return self.exchange(message, timeout_s)
        return reply

    def send(self, message: Message) -> int:
        """Returns the `seq` that the reply will carry."""
        number = next(self._numbers)
        line = json.dumps({**message, "seq": number}, ensure_ascii=False).encode(errors="replace")
        if len(line) >= MAX_SENT_LINE_BYTES:
            raise UserError(
                f"That is {len(line):,} bytes; a message to the device holds less than "
                f"{MAX_SENT_LINE_BYTES:,}."
            )
        self.write(line + b"\n")
        return number

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except OSError as error:
            raise LinkError(f"Lost the device on {self.port}.") from error

    def expect(
        self, matches: Callable[[Message], bool], timeout_s: float = REPLY_TIMEOUT_S
    ) -> Message:
        """The first message that matches. Those before it stay in `unclaimed`."""
        for index, waiting in enumerate(self.unclaimed):
            if matches(waiting):
                del self.unclaimed[index]
                return waiting
        deadline = time.monotonic() + timeout_s
        while (message := self._read(deadline)) is not None:
            if matches(message):
                return message
            self.unclaimed.append(message)
        raise LinkError(
            f"The device on {self.port} did not answer within {timeout_s:g} s. If it is at "
            f"the REPL, restart it: mpremote connect {self.port} reset"
        )

    def receive(self, timeout_s: float) -> Message | None:
        """The next message that no request has claimed, if one comes in time."""
        if self.unclaimed:
            return self.unclaimed.popleft()
        return self._read(time.monotonic() + timeout_s)

    def capture(self, scale: int = 1) -> Image.Image:
        """The screen, at one pixel for every `scale`."""
        number = self.send({"type": "screen_capture", "scale": scale})

        def next_part() -> Message:
            part = self.expect(
                lambda message: (
                    message.get("seq") == number
                    or str(message.get("type")).startswith("screen_capture_")
                )
            )
            if part["type"] == "error":
                raise DeviceError(part)
            return part

        while (begin := next_part())["type"] != "screen_capture_begin":
            pass  # The tail of a capture that another client abandoned.
        pixels = bytearray()
        while (part := next_part())["type"] == "screen_capture_chunk":
            pixels += base64.b64decode(part["data"])
        size = begin["width"], begin["height"]
        if len(pixels) != 2 * size[0] * size[1]:
            raise LinkError("Part of the picture was lost on the serial line. Try again.")
        return Image.frombytes("RGB", size, bytes(pixels), "raw", "BGR;16")

    def _read(self, deadline: float) -> Message | None:
        searched = 0
        while True:
            end = self._unread.find(b"\n", searched)
            if end >= 0:
                message = _parse(self._unread[:end])
                if level := _LOG_LEVEL.match(self._unread):
                    self.log_lines[level[1].decode()] += 1
                del self._unread[: end + 1]
                if message is not None:
                    return message
                searched = 0
                continue
            if time.monotonic() > deadline:
                return None
            if len(self._unread) > MAX_RECEIVED_LINE_BYTES:
                self._unread.clear()
            searched = len(self._unread)
            try:
                self._unread += self._serial.read(max(1, self._serial.in_waiting))
            except OSError as error:
                raise LinkError(f"Lost the device on {self.port}.") from error


def _parse(line: bytearray) -> Message | None:
    """None for log lines and tracebacks, which share the port."""
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None


def _explain(port: str, error: serial.SerialException) -> str:
    if error.errno in (errno.EAGAIN, errno.EBUSY):
        return f"{port} is in use by another program, such as mpremote or tabclaw chat."
    if error.errno == errno.ENOENT:
        return f"There is no serial port {port}."
    if error.errno == errno.EACCES:
        return f"You may not open {port}. On Linux, join the group that owns it (often dialout)."
    return f"{port} cannot be used as a serial port: {error}"
