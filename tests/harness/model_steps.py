"""What a test can tell the scripted model to do next."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Say:
    """A reply. `calls` holds (name, arguments as text)."""

    text: str = ""
    calls: tuple = ()
    reasoning: str | None = None  # None leaves it to the service's habit.
    finish: str = "stop"  # Or "length" or "filtered".
    piece_chars: int = 8
    interruption: tuple | None = None  # (what, after how many pieces; None for half of them)
    before_piece: Callable | None = None  # Called before each piece is sent, to pace them.

    def saying(self, text):
        """The same calls, with text before them."""
        return replace(self, text=text)

    def held(self, after=None):
        """Pauses mid-stream until `model.release()`."""
        return replace(self, interruption=("hold", after))

    def dropped(self, after=None):
        """Closes the connection mid-stream."""
        return replace(self, interruption=("drop", after))

    def stalled(self, after=None):
        """Sends only keep-alive comments from then on, until the client hangs up."""
        return replace(self, interruption=("stall", after))

    def failing(self, failure, after=None):
        """Reports `failure` as an event, after status 200."""
        return replace(self, interruption=(failure, after))


@dataclass(frozen=True)
class Fail:
    status: int | None
    cause: str | None = None
    message: str | None = None
    headers: dict = field(default_factory=dict)
    body: bytes | None = None


@dataclass(frozen=True)
class Raw:
    pieces: tuple
    content_type: str


@dataclass(frozen=True)
class Silence:
    hangs_up: bool


def say(text, **options):
    return Say(text, **options)


def call(name, /, **arguments):
    return call_with(name, json.dumps(arguments, ensure_ascii=False))


def call_with(name, arguments):
    """A call whose arguments are exactly this text, JSON or not."""
    return Say(calls=((name, arguments),))


def calls(*steps):
    """Several `call`s in one reply."""
    return Say(calls=tuple(each for step in steps for each in step.calls))


def fail(why, message=None, *, retry_after=None, headers=None, body=None):
    """`why` is a status, or one of: auth, credit, model, overflow, rate, overloaded.

    A name gets the status and the words that the chosen service uses. `retry_after=0` keeps a
    test of retries quick.
    """
    headers = dict(headers or {})
    if retry_after is not None:
        headers["Retry-After"] = str(retry_after)
    status, cause = (why, None) if isinstance(why, int) else (None, why)
    return Fail(status, cause, message, headers, body)


def raw(*pieces, content_type="text/event-stream"):
    """Status 200, then each piece as an HTTP chunk. A dict is sent as one event."""
    return Raw(pieces, content_type)


def drop():
    """Closes the connection without answering."""
    return Silence(hangs_up=True)


def stall():
    """Never answers."""
    return Silence(hangs_up=False)
