"""The messages that people have sent from the screen or a browser, and that wait for a turn.

None is lost. One that could not start, or that a restart overtook, stays until it is taken back.
"""

import asyncio
from typing import TYPE_CHECKING

from agent.agent import check
from agent.events import QUEUE_CHANGED
from memory.conversations import SESSIONS_CHANGED
from memory.store import FOLDER
from system import files, keylike, log
from system.errors import Failure, explain
from system.stored import Stored

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.caller import Caller
    from agent.queue import Ticket
    from agent.run import TurnRun
    from memory.conversations import Conversations
    from system.events import Events

MAX_IN_CONVERSATION = 4
MAX_BYTES = 128 * 1024  # Of all of them.
_FILE = Stored(FOLDER + "/unsent.json", version=1)
_RESTARTED = "The device restarted first."


class Unsent:
    """A message, or with no text a retry. It waits unless it has a `problem`."""

    def __init__(self, id: int, session_id: int, text: str, person_id: int, problem: str) -> None:
        self.id = id
        self.session_id = session_id
        self.text = text
        self.person_id = person_id
        self.problem = problem
        self.ticket: Ticket | None = None

    @property
    def status(self) -> str:
        return "Not sent. " + self.problem if self.problem else "Waiting its turn"


class Backlog:
    def __init__(self, agent: Agent, conversations: Conversations, events: Events) -> None:
        self._agent = agent
        self._conversations = conversations
        self._events = events
        self.all = [
            Unsent(each["id"], each["session"], each["text"], each["person"], _RESTARTED)
            for each in _FILE.load().get("messages", ())
        ]
        self._last_id = max([0] + [each.id for each in self.all])
        events.after((SESSIONS_CHANGED,), self._drop_orphans)

    def held_in(self, session_id: int) -> list[Unsent]:
        return [each for each in self.all if each.session_id == session_id]

    def is_waiting_in(self, session_id: int) -> bool:
        return any(not each.problem for each in self.held_in(session_id))

    def send(self, text: str | None, session_id: int, caller: Caller) -> int | None:
        """As `Agent.ask`, without the wait. Gives the request's id, or None if it was queued."""
        check(text)
        agent = self._agent
        ticket = agent.join(session_id, caller)
        try:
            if ticket.called.is_set():
                run = agent.start_in(ticket, text, session_id, caller)
                asyncio.create_task(_hold(ticket, run))
                return run.turn.request_id
            self._require_room(text or "", session_id)
        except Exception:
            agent.queue.drop(ticket)
            raise
        self._last_id += 1
        unsent = Unsent(self._last_id, session_id, text or "", caller.person_id, "")
        unsent.ticket, ticket.task = (
            ticket,
            asyncio.create_task(self._see_to(unsent, ticket, caller)),
        )
        self.all.append(unsent)
        self._note_change(unsent)
        return None

    def take_back(self, unsent: Unsent) -> str:
        """Gives its text, or nothing if it has gone meanwhile."""
        if unsent not in self.all:
            return ""
        if unsent.ticket and not unsent.problem:
            self._agent.queue.drop(unsent.ticket)
        self._remove(unsent)
        return unsent.text

    async def _see_to(self, unsent: Unsent, ticket: Ticket, caller: Caller) -> None:
        async with ticket:
            await self._agent.wait_until_ready(ticket)
            try:
                run = self._agent.start_in(ticket, unsent.text or None, unsent.session_id, caller)
            except Failure as refusal:
                unsent.problem = refusal.message
                self._note_change(unsent) if unsent.text else self._remove(unsent)
            else:
                self._remove(unsent)
                await run.wait()

    def _require_room(self, text: str, session_id: int) -> None:
        size = sum([len(each.text.encode()) for each in self.all]) + len(text.encode())
        if len(self.held_in(session_id)) >= MAX_IN_CONVERSATION or size > MAX_BYTES:
            raise Failure("chat_busy", "Too many messages are waiting. Take one back, or wait.")
        try:
            files.require_room(size)  # The reserve is for the reply that is under way.
        except OSError as error:
            raise explain(error)

    def _drop_orphans(self) -> None:
        for unsent in self.all[:]:
            if not self._conversations.exists(unsent.session_id):
                self.take_back(unsent)

    def _remove(self, unsent: Unsent) -> None:
        self.all.remove(unsent)
        self._note_change(unsent)

    def _note_change(self, unsent: Unsent) -> None:
        records = [
            {
                "id": each.id,
                "session": each.session_id,
                "person": each.person_id,
                "text": keylike.masked(each.text),  # A backup holds this file.
            }
            for each in self.all
            if each.text
        ]
        try:
            _FILE.save({"messages": records}) if records else files.remove(_FILE.path)
        except OSError as error:  # They wait all the same.
            log.warning(explain(error).message)
        self._events.emit(QUEUE_CHANGED, {"session_id": unsent.session_id})


async def _hold(ticket: Ticket, run: TurnRun) -> None:
    async with ticket:
        await run.wait()
