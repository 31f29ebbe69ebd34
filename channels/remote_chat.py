"""One chat while something is under way in it: its commands, its requests and its approval."""

import asyncio
from typing import TYPE_CHECKING

from agent.queue import CHAT
from agent.receipts import Receipt
from channels.channel import PLAN_COMMANDS, command_in
from channels.link import Content
from system.errors import Failure, explain

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.caller import Caller
    from agent.queue import Ticket
    from agent.turn import Turn
    from channels.chats import Chats
    from channels.link import Fetch
    from channels.outbox import Outbox
    from channels.people import Person
    from channels.plans import ChatPlans
    from tools_registry.approvals import Approvals

MAX_NOTICES = 4  # Short answers on their way. A flood gets no more than these.
HELP = (
    "Write to me as you would to a person.\n"
    "/new starts a new conversation\n/stop stops what I am doing\n"
    "/allow and /deny answer a request for approval\n"
    "/plan shows the plan for an app, if one is waiting\n"
    "Whatever I really change or schedule is listed under my reply, by the device. "
    "If nothing is listed, nothing was done."
)
RESTARTED = "I was restarted while I worked for you. Send again whatever has had no answer."
_ANSWERS = {"allow": "once", "deny": "deny"}


class RemoteChat:
    """A chat at `address`. Its messages wait in its own line of the agent's queue."""

    def __init__(
        self, address: str, agent: Agent, approvals: Approvals, chats: Chats, outbox: Outbox
    ) -> None:
        self.session_id = 0  # Of the request that is with the agent.
        self._address = address
        self._agent = agent
        self._approvals = approvals
        self._chats = chats
        self._outbox = outbox
        self._line = (CHAT, address)
        self._asker: Person | None = None
        self._shown_approval = 0
        self._notices = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._notices or self._agent.queue.waiting_in(self._line))

    def greet(self, sender: str) -> None:
        self._notify("You are paired. " + self._help(), sender)

    def tell_of_restart(self, sender: str) -> None:
        self._notify(RESTARTED, sender)

    def take(self, person: Person, text: str, fetch: Fetch | None) -> bool:
        """Whether it now waits as a request for the agent."""
        command = command_in(text)
        if command in _ANSWERS:
            notice = self._answer(person, _ANSWERS[command])
        elif command == "stop":
            has_stopped = self.drop_requests(None if person.is_owner else person.id)
            notice = "Stopped." if has_stopped else "Nothing of yours is running."
        elif command in ("help", "start"):
            notice = self._help()
        else:
            notice = self._enqueue(person, text, fetch)
        if notice:
            self._notify(notice, person.sender)
        return not (notice or command)

    def drop_requests(self, person_id: int | None) -> bool:
        """That person's, or with None everyone's. False if there were none."""
        queue = self._agent.queue
        theirs = [t for t in queue.waiting_in(self._line) if person_id in (None, t.person_id)]
        for ticket in theirs:
            queue.drop(ticket)
        self._mark_if_answered()
        return bool(theirs)

    async def relay_approval(self) -> None:
        approval = self._approvals.waiting_in(self.session_id)
        person = self._asker
        if not (approval and person and self._own_turn()):
            return
        if person.is_owner:
            self._shown_approval = approval.id
            await self._outbox.attempt(
                self._address, person.sender, lambda link, chat: link.channel.ask(chat, approval)
            )
        else:
            self._notify("Waiting for the owner to approve that on the device.", person.sender)

    def _help(self) -> str:
        link = self._outbox.link(self._address)
        return HELP.replace("/", link.channel.command_mark if link else "/")

    def _plans(self, caller: Caller) -> ChatPlans:
        from channels.plans import ChatPlans

        link = self._outbox.link(self._address)
        if not link:
            raise Failure("channel", "The channel is off.")
        commands, mark = link.facilities.commands, link.channel.command_mark
        return ChatPlans(commands, self._chats, self._address, caller, mark)

    def _own_turn(self) -> Turn | None:
        """The conversation is also open to the screen and to schedules."""
        turn, person = self._agent.turn_in(self.session_id), self._asker
        return turn if turn and person and turn.origin == person.channel else None

    def _answer(self, person: Person, answer: str) -> str:
        if not person.is_owner:
            return "Only the owner can answer a request for approval."
        is_taken = self._approvals.answer(self._shown_approval, answer, person.id)
        return "" if is_taken else "No request for approval is waiting here."

    def _enqueue(self, person: Person, text: str, fetch: Fetch | None) -> str:
        """Returns the refusal, or nothing."""
        try:
            ticket = self._agent.queue.join(self._line, person.id)
        except Failure as refusal:
            return refusal.message
        ticket.task = asyncio.create_task(self._serve(ticket, person, text, fetch))
        # Now, before the channel saves its cursor, so that a power cut is never silent. An unpaired
        # sender, such as a camera, could not be told: it is yet to connect.
        if person.id and ticket.called.is_set():
            self._chats.mark_unanswered(self._address, person.sender)
        return ""

    async def _serve(self, ticket: Ticket, person: Person, text: str, fetch: Fetch | None) -> None:
        try:
            async with ticket:
                self._asker = person
                await self._reply(person, text, fetch)
        finally:
            if ticket.is_served:
                self.session_id, self._asker = 0, None
            self._mark_if_answered()

    async def _reply(self, person: Person, text: str, fetch: Fetch | None) -> None:
        address, sender, command = self._address, person.sender, command_in(text)
        try:
            caller = self._chats.caller_at(address, person)
            afresh = command == "new" or (caller.sees_private and self._chats.is_shared(address))
            self.session_id = self._chats.open(address, sender, afresh)
            if command == "new":
                self.session_id, text = 0, "This is a new conversation."
            elif command in PLAN_COMMANDS:  # The app is built in its plan's conversation.
                self.session_id, text = await self._plans(caller).answer(command, text)
            if self.session_id:
                await self._ask(caller, sender, text, None if command else fetch)
            else:
                await self._outbox.say(address, sender, text)
        except (Failure, OSError) as error:
            await self._outbox.say(address, sender, explain(error).message)

    async def _ask(self, caller: Caller, sender: str, text: str, fetch: Fetch | None) -> None:
        outbox, address = self._outbox, self._address
        follower = outbox.follow(address, self._own_turn)
        try:
            content = await fetch() if fetch else Content(text)
            quoted = (content.quoted.strip(), content.source) if content.source else None
            turn = await self._agent.ask(
                content.text, self.session_id, caller, content.photos, True, quoted
            )
            for path in content.saved:
                turn.receipts.add("", Receipt("Saved " + path))
            unsaved = turn.text if turn.outcome == "error" else ""  # It is still worth reading.
            reply = (unsaved and unsaved + "\n\n") + turn.reply_for_readers + turn.fallback_remark
            if await outbox.send(address, sender, reply, turn.receipts, await follower.hand_over()):
                return
        finally:
            follower.close()
        await outbox.attempt(address, sender, lambda link, chat: link.channel.finished(chat, turn))
        if turn.handover and (plan := await self._plans(caller).shown(self.session_id)):
            await outbox.say(address, sender, plan)

    def _notify(self, text: str, sender: str) -> None:
        if self._notices < MAX_NOTICES:
            self._notices += 1
            asyncio.create_task(self._send_notice(text, sender))

    async def _send_notice(self, text: str, sender: str) -> None:
        try:
            await self._outbox.send(self._address, sender, text)
        finally:
            self._notices -= 1
            self._mark_if_answered()

    def _mark_if_answered(self) -> None:
        if not self.is_busy:
            self._chats.mark_answered(self._address)
