"""The one queue of all that waits for the agent."""

import asyncio
from typing import TYPE_CHECKING, Callable

from system.errors import Failure

if TYPE_CHECKING:
    Line = tuple[str, str | int]  # Its kind, and which one of that kind.

# The kinds of line. Only a chat's first message is also in the lane, so no chat can fill that.
LANE = "lane"  # The turns of everyone but the person at the device.
OWN_LANE = "own_lane"  # That person's.
ASIDE = "aside"  # The turns that have left the lane to wait for an approval. All of them run.
CHAT = "chat"  # One remote chat's messages, each until its reply is sent.
RESULTS = "results"  # The late results for one conversation.

# How many a line holds, with the one that is being served, and what the next is told.
_TOO_MANY = "Too many requests are waiting. Try again shortly."
_LIMITS = {
    LANE: (16, _TOO_MANY),
    OWN_LANE: (16, _TOO_MANY),
    CHAT: (5, "Too many of your messages are waiting. Send that one again shortly."),
    RESULTS: (128, "Too many results are waiting for that conversation."),
}
_MAX_ASIDE = 8  # Each keeps its prompt in the heap.


class Ticket:
    """A place in a line. `async with` waits until it is called, and afterwards gives it up."""

    def __init__(
        self,
        line: Line,
        person_id: int,
        is_ready: Callable[[], bool],
        leave: Callable[["Ticket"], None],
    ) -> None:
        self.line = line
        self.person_id = person_id
        self.is_ready = is_ready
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
        """Oldest first, with the one that is being served."""
        return [ticket for ticket in self._tickets if ticket.line == line]

    def is_serving(self, line: Line) -> bool:
        return any(ticket.called.is_set() for ticket in self.waiting_in(line))

    def join(
        self, line: Line, person_id: int = 0, is_ready: Callable[[], bool] = lambda: True
    ) -> Ticket:
        """Later ones pass it until it `is_ready`. Call `stir` when that may have changed."""
        limit, refusal = _LIMITS[line[0]]
        if len(self.waiting_in(line)) == limit:
            raise Failure("chat_busy", refusal)
        ticket = Ticket(line, person_id, is_ready, self._leave)
        self._tickets.append(ticket)
        self.stir(line)
        return ticket

    def step_aside(self, ticket: Ticket) -> None:
        """Its work goes on, and its line does too, unless too many stand aside already."""
        if len(self.waiting_in((ASIDE, ""))) < _MAX_ASIDE:
            line, ticket.line = ticket.line, (ASIDE, "")
            self.stir(line)

    def stir(self, line: Line) -> None:
        if not self.is_serving(line):
            for ticket in self.waiting_in(line):
                if ticket.is_ready():
                    ticket.called.set()
                    break

    def drop(self, ticket: Ticket) -> None:
        """Cancels its task. One that is being served keeps its place until it has cleaned up."""
        if ticket.task:
            ticket.task.cancel()
        if not ticket.is_served:  # A task that is cancelled before its start runs no clean-up.
            self._leave(ticket)

    def _leave(self, ticket: Ticket) -> None:
        if ticket in self._tickets:
            self._tickets.remove(ticket)
            self.stir(ticket.line)
