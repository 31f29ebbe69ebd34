"""A Matrix account, by long poll, in rooms without end-to-end encryption."""

import asyncio
from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.events import PAIRING_OPENED
from channels.services import matrix_messages
from channels.services.dialect import Html
from channels.services.incoming import room_and_thread
from channels.services.matrix_client import CLIENT, POLL_MS, MatrixClient
from channels.services.service import new_id
from channels.services.wire import IDLE_POLL_PAUSE_MS
from system import jsontext
from system.events import ERROR
from system.net import NetError
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.file import File
    from channels.link import Link
    from channels.services.formatting import Text
    from channels.services.incoming import Incoming
    from system.shapes import JsonIn

EVENTS_IN_A_POLL = 16  # Of one room. Earlier ones are lost.
KEPT_ROOMS = 16  # Of invitations that wait, and of rooms known to be groups.
_TYPES = ("m.room.message", "m.room.encrypted", "m.room.member")
_ENCRYPTED = "I cannot read an encrypted room. Make one with encryption off, and invite me."


class _Dialect(Html):
    line_break, indent, rule = "<br>", "\u00a0" * 4, "<hr>"


class Matrix(MatrixClient):
    """The channel to Matrix. A room may gain members, so it is direct only while it has two."""

    dialect = _Dialect()
    max_text_bytes = 8000  # An edit holds it four times, and an event is at most 64 KB.
    max_file_bytes = 10 * 1024 * 1024
    command_mark = "!"
    working_every_s = 20
    edit_every_ms = 3000  # Synapse allows ten events at once, and then one in five seconds.

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._since: str = link.state.get("since", "")
        self._invited: list[str] = []
        self._groups: list[str] = []
        self._sending: tuple[object, str] = (None, "")
        link.on_stop = link.events.after((PAIRING_OPENED,), self._join_when_pairing)

    async def run(self) -> None:
        link = self.link
        if not link.state.get("token"):
            await self.log_in()
        await self._sync(0)
        link.online(f"Invite {link.state['user']} to a room without encryption.")
        while True:
            await self._sync(POLL_MS)

    async def post(self, chat: str, text: Text) -> str:
        return await self._send(chat, _content(text) | _relation(chat), text)

    async def edit(self, chat: str, id: str, text: Text) -> None:
        new = _content(text)
        relation = {"rel_type": "m.replace", "event_id": id}
        await self._send(chat, new | {"m.new_content": new, "m.relates_to": relation}, text)

    async def set_working(self, chat: str, is_working: bool) -> None:
        path = f"{_room(chat)}/typing/{escaped(self.link.state['user'])}"
        await self.api(path, {"typing": is_working, "timeout": 30_000}, "PUT")

    async def upload(self, chat: str, file: File) -> None:
        path = "/media/v3/upload?filename=" + escaped(file.name)
        stored = await self.api(path, file, headers={"Content-Type": file.media_type})
        content = {
            "msgtype": "m.image" if file.is_picture else "m.file",
            "body": file.name,
            "url": stored["content_uri"],
            "info": {"mimetype": file.media_type, "size": file.size},
        }
        await self._send(chat, content | _relation(chat), file)

    async def complete(self, message: Incoming) -> None:
        if message.context is None:
            raise ChannelError(_ENCRYPTED)
        if message.context:
            path = f"{_room(message.chat)}/event/{escaped(message.context)}"
            if event := await message.referred_to(self.api(path)):
                message.quote(*matrix_messages.parts_of(event["content"], self.download_of))

    async def _send(self, chat: str, content: JsonIn, what: object) -> str:
        """A second try of `what` has the same transaction, so the server drops a repeat."""
        reader = matrix_messages.reader_and_room(chat)[0]
        if reader and set(await self._members(chat) or ()) != {reader, self.link.state["user"]}:
            raise ChannelError("That room is no longer private.")
        if self._sending[0] is not what:
            self._sending = what, new_id()
        path = f"{_room(chat)}/send/m.room.message/{self._sending[1]}"
        return str((await self.api(path, content, "PUT"))["event_id"])

    async def _sync(self, timeout_ms: int) -> None:
        link, is_first = self.link, not self._since
        none = {"not_types": ["*"]}
        timeline = {"types": () if is_first else _TYPES, "limit": EVENTS_IN_A_POLL}
        room = {"state": none, "ephemeral": none, "account_data": none, "timeline": timeline}
        wanted = escaped(jsontext.dumps({"presence": none, "account_data": none, "room": room}))
        since = "" if is_first else "&since=" + escaped(self._since)
        try:
            answer = await self.api(f"{CLIENT}/sync?timeout={timeout_ms}&filter={wanted}{since}")
        except (NetError, ChannelError) as error:
            is_unreadable = isinstance(error, ChannelError) and error.retry_after_s is None
            if error.code == "too_large" or (is_unreadable and link.state["token"]):
                self._since = ""  # Or what any member wrote could come again for ever.
            raise
        rooms, is_news = answer.get("rooms", {}), is_first
        for id, invite in rooms.get("invite", {}).items():
            await self._take_invite(id, invite["invite_state"]["events"])
        for id, joined in rooms.get("join", {}).items():
            events = joined.get("timeline", {}).get("events", [])
            for event in matrix_messages.since_invited(events, link.state["user"]):
                is_news |= await self._take_event(id, event)
        self._since = answer["next_batch"]
        if is_news:
            link.remember(since=self._since)
        await asyncio.sleep_ms(0 if rooms or not timeout_ms else IDLE_POLL_PAUSE_MS)

    async def _take_invite(self, room: str, events: list[JsonIn]) -> None:
        """A stranger's waits until a pairing code is shown, since it may be for that."""
        link = self.link
        if self.is_pairing or link.person(matrix_messages.inviter(events, link.state["user"])):
            await self._join([room])
        else:
            self._invited = [each for each in self._invited if each != room][1 - KEPT_ROOMS :] + [
                room
            ]

    def _join_when_pairing(self) -> None:
        rooms, self._invited = self._invited, []
        asyncio.create_task(self._join(rooms))

    async def _join(self, rooms: list[str]) -> None:
        for room in rooms:
            await self.unless_refused(self.api(_room(room) + "/join", {}))

    async def _take_event(self, room: str, event: JsonIn) -> bool:
        link, bot, sender = self.link, self.link.state["user"], event["sender"]
        is_heard = sender != bot and (link.person(sender) or self.is_pairing)
        if not (is_heard and matrix_messages.is_written(event)):
            return False
        if event["type"] == "m.room.encrypted" and not link.person(sender):
            link.events.emit(ERROR, {"text": "Matrix: " + _ENCRYPTED})
            return False
        members = None if room in self._groups else await self._members(room)
        is_direct = members is not None and sorted(members) == sorted((bot, sender))
        if room not in self._groups and (members is None or len(members) > 2):
            self._groups = self._groups[1 - KEPT_ROOMS :] + [room]
        message = matrix_messages.read(room, event, bot, is_direct, self.download_of)
        is_known = self.latest(message.chat) is not None
        if thread := room_and_thread(message.chat)[1]:
            message.is_addressed |= is_known or self.is_own(thread)
            if message.context == "" and not is_known:
                message.context = thread  # Its first message is what "translate this" means.
        message.is_addressed |= self.is_own(message.context)
        return self.take(message)

    async def _members(self, chat: str) -> JsonIn | None:
        """None if they are too many to list, or the bot has left."""
        try:
            return dict((await self.api(_room(chat) + "/joined_members"))["joined"])
        except NetError as error:
            if error.code != "too_large":
                raise
        except ChannelError as error:
            if error.retry_after_s is not None:
                raise
        return None


def _room(chat: str) -> str:
    return f"{CLIENT}/rooms/{escaped(matrix_messages.reader_and_room(chat)[1])}"


def _relation(chat: str) -> JsonIn:
    thread = room_and_thread(chat)[1]
    relation = {"rel_type": "m.thread", "event_id": thread, "is_falling_back": True}
    return {"m.relates_to": relation | {"m.in_reply_to": {"event_id": thread}}} if thread else {}


def _content(text: Text) -> JsonIn:
    # With mentions that are empty, "@room" calls nobody.
    plain = {"msgtype": "m.text", "body": text.plain, "m.mentions": {}}
    return plain | {"format": "org.matrix.custom.html", "formatted_body": text.marked}


def create(link: Link) -> Matrix:
    return Matrix(link)
