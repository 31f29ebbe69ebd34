"""An IRC client. Anyone may take a nick, so a person is their account, or else their address."""

import asyncio
import binascii
from typing import TYPE_CHECKING

from channels.channel import ChannelError, step
from channels.link import Outgoing
from channels.services import irc_lines
from channels.services.formatting import Text
from channels.services.incoming import Incoming
from channels.services.service import ChatService, new_id
from system import files, text, waiting
from system.events import ERROR
from system.net import NetError
from system.net.deadline import Deadline
from system.net.duplex import TIMEOUT_MS, Duplex

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.channel import Step
    from channels.link import Link
    from channels.services.irc_lines import Line

MAX_NICK_TRIES = 4
LINES_IN_A_CHECK = 4  # A long reply takes minutes, in which the nick may change hands.
_PING_MS = 60_000
_SASL_BYTES = 400
_WELCOME, _WHOIS_USER, _WHOIS_END, _WHOIS_ACCOUNT, _LOGGED_IN = "001", "311", "318", "330", "903"
_NICK_TAKEN = ("433", "437")
_REFUSED = ("432", "464", "465", "902", "904", "905")  # The nick, the password, or a ban.
_NOT_JOINED = ("403", "405", "471", "473", "474", "475", "477")
_LOG_IN = "IRC: log in to your account with NickServ, then send the code again."


class Irc(ChatService):
    """The channel to one network. A chat is "#channel", or "nick,sender" for a private one."""

    dialect = irc_lines.Codes()
    max_text_bytes = 330  # Of a line's 512, as the server adds whom it is from and to.
    max_file_bytes = 2048  # Of text, which goes line by line.
    command_mark = "!"
    burst, gap_ms = 5, 1000

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._url = irc_lines.url_of(link.values["server"])
        self._stream: Duplex | None = None
        self._nick = ""
        self._offered: list[str] = []  # The server's capabilities.
        self._joined: set[str] = set()
        self._whois: tuple[str, list[str], asyncio.Event] | None = None

    async def run(self) -> None:
        http = self.link.standing_http()
        deadline = Deadline(TIMEOUT_MS, http.is_online)
        stream = Duplex(http, await http.connect(self._url, b"CAP LS 302\r\n", deadline))
        self._stream, self._offered, self._joined = stream, [], set()
        try:
            await self._register(stream)
            stream.keep_alive(_PING_MS, lambda: self._say("PING tabclaw"))
            for channel in self.link.values["channels"].replace(",", " ").split():
                await self._say("JOIN " + "#" * (channel[0] not in "#&") + channel)
            self.link.online(f"Write to {self._nick}.")
            while True:
                self._take_line(await self._next_line(stream))
        finally:
            self._stream = None
            stream.close()

    async def steps(self, chat: str, outgoing: Outgoing) -> list[Step]:
        if outgoing.file:
            data = files.without_bom(b"".join([bytes(piece) for piece in outgoing.file]))
            if b"\0" in data or outgoing.file.is_picture:
                raise ChannelError("IRC carries only text.")
            words = text.decode(files.plain_lines(data))
            outgoing = Outgoing(verbatim=f"{outgoing.file.name}:\n{words}")
        steps = await super().steps(chat, outgoing)
        for at in reversed(range(0, len(steps), LINES_IN_A_CHECK)):
            steps.insert(at, step(self._check_reader, chat))
        return steps

    async def texts(self, markdown: str, verbatim: str = "") -> list[Text]:
        whole = await super().texts(markdown, verbatim)
        return [
            Text(line, "", False)
            for each in whole
            for line in each.marked.split("\n")
            if line.strip()
        ]

    async def post(self, chat: str, text: Text) -> str:
        await self._say(f"PRIVMSG {chat.partition(',')[0]} :{text.marked}")
        return ""

    async def finished(self, chat: str, turn: Turn) -> None:
        """It carries no photo."""

    async def _register(self, stream: Duplex) -> None:
        values, tries = self.link.values, 0
        self._nick, password = values["nick"].replace(" ", "_"), values["password"]
        while (line := await self._next_line(stream)).command != _WELCOME:
            command, kind = line.command, line.arguments[1]
            if command == "CAP" and kind == "LS":
                self._offered += [each.partition("=")[0] for each in line.last.split()]
                if line.arguments[2] != "*":  # Else more follow.
                    await self._introduce(password)
            elif command == "CAP" and kind == "NAK":
                raise self.refusal("it withdrew " + line.last)
            elif command == "CAP" and kind == "ACK" and "sasl" in line.last:
                await self._say("AUTHENTICATE PLAIN")
            elif command == "AUTHENTICATE":
                proof = binascii.b2a_base64(f"\0{values['nick']}\0{password}".encode()).strip()
                for at in range(0, len(proof) + 1, _SASL_BYTES):
                    await self._say(
                        "AUTHENTICATE " + (proof[at : at + _SASL_BYTES].decode() or "+")
                    )
            elif command == _LOGGED_IN or (command == "CAP" and kind == "ACK"):
                await self._say("CAP END")
            elif command in _NICK_TAKEN and tries < MAX_NICK_TRIES:  # Often by its own last life.
                tries += 1
                await self._say(f"NICK {self._nick[:8] if tries > 1 else self._nick}{tries}")
            elif command in _REFUSED + _NICK_TAKEN:
                raise ChannelError(self.refusal(line.last).message, is_final=command in _REFUSED)
        self._nick = line.arguments[0]

    async def _introduce(self, password: str) -> None:
        names = ("account-tag", "sasl") if password else ("account-tag",)
        wanted = [name for name in names if name in self._offered]
        if password and "sasl" not in wanted:
            await self._say("PASS :" + password)
        await self._say("NICK " + self._nick)
        await self._say("USER tabclaw 0 * :tabclaw")
        await self._say("CAP REQ :" + " ".join(wanted) if wanted else "CAP END")

    async def _next_line(self, stream: Duplex) -> Line:
        line = irc_lines.Line(await stream.read_line(irc_lines.MAX_LINE_BYTES))
        if line.command == "PING":
            await self._say("PONG :" + line.last.replace("\r", ""))
        elif line.command == "ERROR":
            raise self.refusal(line.last)
        return line

    def _take_line(self, line: Line) -> None:
        command, first, second = line.command, line.arguments[0].lower(), line.arguments[1].lower()
        me = self._nick.lower()
        if command == "PRIVMSG" and not line.last.startswith("\x01"):  # CTCP is for programs.
            self._take_message(line, first == me)
        elif command == "JOIN" and line.nick.lower() == me:
            self._joined.add(first)
        elif command == "NICK" and line.nick.lower() == me:
            self._nick = line.arguments[0]
        elif (command == "KICK" and second == me) or command in _NOT_JOINED:
            channel = first if command == "KICK" else second
            self._joined.discard(channel)
            self.link.show(f"Not in {channel}. {self.refusal(line.last)}")
        elif self._whois and second == self._whois[0]:
            if command == _WHOIS_USER:
                self._whois[1].append("{}!{}@{}".format(*line.arguments[1:4]).lower())
            elif command == _WHOIS_ACCOUNT:
                self._whois[1].append(line.arguments[2].lower())
            elif command == _WHOIS_END:
                self._whois[2].set()

    def _take_message(self, line: Line, is_direct: bool) -> None:
        sender = (line.account if "account-tag" in self._offered else line.source).lower()
        if not sender:
            if is_direct and self.is_pairing:
                self.link.events.emit(ERROR, {"text": _LOG_IN})
            return
        words, me = irc_lines.unformatted(line.last).strip(), self._nick.lower()
        named = [word.strip("@:,.?!") for word in words.lower().split()]
        if named[:1] == [me]:
            words = words.partition(" ")[2]
        chat = f"{line.nick.lower()},{sender}" if is_direct else line.arguments[0].lower()
        message = Incoming(new_id(), chat, sender, line.nick, words)
        message.is_direct, message.is_addressed = is_direct, me in named
        self.take(message)

    async def _check_reader(self, chat: str) -> None:
        """The nick may have changed hands since its request, and IRC keeps nothing for later."""
        nick, _, sender = chat.partition(",")
        if not (self._stream and self.link.status == "online"):
            raise NetError("offline", "IRC is not connected.")
        if not sender:
            if chat not in self._joined:
                raise NetError("offline", f"The bot is not in {chat}.")
            return
        whois = self._whois = nick, [], asyncio.Event()
        await self.pace()
        await self._say("WHOIS " + nick)
        await waiting.wait(whois[2], TIMEOUT_MS)
        if sender not in whois[1]:
            raise ChannelError(f"The person who asked is no longer on IRC as {nick}.")

    async def _say(self, line: str) -> None:
        if not self._stream:
            raise NetError("offline", "IRC is not connected.")
        await self._stream.write(line.encode() + b"\r\n")


def create(link: Link) -> Irc:
    return Irc(link)
