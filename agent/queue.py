"""The one queue of all that waits for the agent."""

import asyncio
from typing import TYPE_CHECKING, Callable

from system.errors import Failure

if TYPE_CHECKING:
    Line = tuple[str, str | int]  # Its kind, and which one of that kind.

# The kinds of line. Only a chat's first message is also in the lane, so no chat can fill that.
LANE = "lane"  # The turns of everyone but the person at the device.
CHAT = "chat"  # One remote chat's messages, each until its reply is sent.
RESULTS = "results"  # The late results for one conversation.

# How many a line holds, with the one that is being served, and what the next is told.
_LIMITS = {
    LANE: (16, "Too many requests are waiting. Try again shortly."),
    CHAT: (5, "Too many of your messages are waiting. Send that one again shortly."),
    RESULTS: (128, "Too many results are waiting for that conversation."),
}


class Ticket:
    """A place in a line. `async with` waits until it is first, and afterwards gives it up."""

    def __init__(self, line: Line, person_id: int, leave: Callable[["Ticket"], None]) -> None:
        self.line = line
        self.person_id = person_id
        self.called = asyncio.Event()
        self.task: asyncio.Task[None] | None = None  # That which holds it, if it can be dropped.
        self.is_served = False
        self._leave = leave

    async def __aenter__(self) -> None:
        try:
            await self.called.wait()
        except asyncio.CancelledError:
            self._leave(self)
            raise
        self.is_served = True

    async def __aexit__(self, *error: object) -> None:
        self._leave(self)


class RequestQueue:
    """Tickets in bounded lines. Each line is served one at a time, first come first served."""

    def __init__(self) -> None:
        self._tickets: list[Ticket] = []

    def waiting_in(self, line: Line) -> list[Ticket]:
        """The first is being served, or is about to be."""
        return [ticket for ticket in self._tickets if ticket.line == line]

    def join(self, line: Line, person_id: int = 0) -> Ticket:
        limit, refusal = _LIMITS[line[0]]
        if len(self.waiting_in(line)) == limit:
            raise Failure("chat_busy", refusal)
        ticket = Ticket(line, person_id, self._leave)
        self._tickets.append(ticket)
        self._call_first(line)
        return ticket

    def drop(self, ticket: Ticket) -> None:
        """Cancels its task. One that is being served keeps its place until it has cleaned up."""
        if ticket.task:
            ticket.task.cancel()
        if not ticket.is_served:  # A task that is cancelled before its start runs no clean-up.
            self._leave(ticket)

    def _leave(self, ticket: Ticket) -> None:
        if ticket in self._tickets:
            self._tickets.remove(ticket)
            self._call_first(ticket.line)

    def _call_first(self, line: Line) -> None:
        if waiting := self.waiting_in(line):
            waiting[0].called.set()
