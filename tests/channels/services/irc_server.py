"""Two IRC networks: a strict one with accounts, after IRCv3, and Debian's ngIRCd without."""

import base64
import os
import re
import shutil
import socket
import tempfile
import threading
import time
import traceback
from pathlib import Path

from tests.channels.services.chat_server import SECRET, ChatServer
from tests.channels.services.programs import Program, free_port
from tests.harness.device import wait_for

NGIRCD = shutil.which("ngircd", path=os.environ["PATH"] + ":/usr/sbin")
FLOOD_S, LINE_S = 10, 0.5  # Each line puts a client's timer on, which may run only so far ahead.
_STYLES = {"\x02": "bold", "\x1d": "italic", "\x1e": "struck"}


class Network(ChatServer):
    """Subclasses add `say(user, target, text)`."""

    name = "irc"
    carries = frozenset({"short texts out"})
    nick = "claw"

    def write(self, user, text, group=None, mentions_bot=False):
        self.say(user, "#" + group if group else self.nick, f"{self.nick}: " * mentions_bot + text)

    def allow(self, user):
        self.write(user, "!allow")

    def see(self, target, text):
        marked = re.compile("([\x02\x1d\x1e])(.*?)\\1")
        shown = marked.sub(r"\2", text)
        assert shown.strip() and min(shown) >= " "
        spans = [(_STYLES[mark], inside) for mark, inside in marked.findall(text)]
        self.show(target.lstrip("#"), shown, spans)


class Irc(Network):
    def __init__(self, certificate=False):
        super().__init__(certificate)
        server = self.origin.replace("http", "irc")
        self.values = {"server": server, "nick": "claw", "password": SECRET, "channels": "family"}
        self.accounts = {}  # Of the nicks that are not logged in to their own.
        self.taken = []
        self.joined = []
        self.pongs = []
        self._connection = None

    def say(self, user, target, text):
        account = self.accounts.get(user, user)
        tags = "@time=2026-01-01T00:00:00.000Z" + f";account={account}" * bool(account)
        self.push(f"{tags} :{user}!~{user}@user/{user} PRIVMSG {target} :{text}")

    def push(self, line):
        self._connection.sendall(line.encode(errors="surrogateescape") + b"\r\n")

    def serve(self, connection):
        self._connection, self._proof, self._steps, timer = connection, "", set(), 0
        with connection.makefile("rb") as reader:
            for data in reader:
                with self.changing():
                    try:
                        assert re.fullmatch(b"[^\0\r\n]{1,510}\r\n", data), data
                        timer = max(timer, time.monotonic()) + LINE_S
                        assert timer - time.monotonic() < FLOOD_S, "Excess Flood"
                        head, mark, last = data[:-2].decode().partition(" :")
                        command, *arguments = head.split(" ") + [last] * bool(mark)
                        getattr(self, command)(*arguments)
                    except (AssertionError, AttributeError, TypeError):
                        self.faults.append(traceback.format_exc())

    def CAP(self, kind, argument=""):
        if kind == "LS":
            self.push(":irc.test CAP * LS * :account-tag server-time")
            self.push(":irc.test CAP * LS :multi-prefix sasl=PLAIN,EXTERNAL")
        elif kind == "REQ":
            assert "account-tag" in argument.split()
            self.push(":irc.test CAP * ACK :" + argument)
        else:
            self._reach(kind)

    def AUTHENTICATE(self, part):
        self._proof += "" if part in ("PLAIN", "+") else part
        if part == "PLAIN":
            self.push("AUTHENTICATE +")
        elif len(part) < 400:
            is_right = base64.b64decode(self._proof) == f"\0claw\0{SECRET}".encode()
            self.push(":irc.test " + ("903 * :Welcome" if is_right else "904 * :SASL failed"))

    def NICK(self, nick):
        if nick in self.taken:
            self.push(f":irc.test 433 * {nick} :Nickname is already in use")
        else:
            self.nick = nick
            self._reach("NICK")

    def USER(self, user, mode, unused, name):
        self._reach("USER")

    def JOIN(self, channel):
        assert "registered" in self._steps and channel.startswith("#")
        self.joined.append(channel)
        self.push(f":{self.nick}!~tabclaw@home JOIN {channel}")

    def WHOIS(self, nick):
        self.push(f":irc.test 311 {self.nick} {nick} ~{nick} user/{nick} * :Someone")
        if account := self.accounts.get(nick, nick):
            self.push(f":irc.test 330 {self.nick} {nick} {account} :is logged in as")
        self.push(f":irc.test 318 {self.nick} {nick} :End of /WHOIS list.")

    def PRIVMSG(self, target, text):
        assert "registered" in self._steps and (target[0] != "#" or target in self.joined)
        assert len(f":{self.nick}!~tabclaw@{'h' * 63} PRIVMSG {target} :{text}".encode()) <= 510
        self.see(target, text)

    def PING(self, token):
        self.push(":irc.test PONG irc.test :" + token)

    def PONG(self, token):
        self.pongs.append(token)

    def _reach(self, step):
        self._steps.add(step)
        if self._steps == {"NICK", "USER", "END"}:
            self._steps.add("registered")
            self.push(f":irc.test 001 {self.nick} :Welcome")


class Daemon(Program):
    """It looks nobody up, and links to no other server."""

    def __init__(self, folder):
        self.port = free_port()
        lines = ["[Global]", "Name = irc.test", "Info = A test", "MotdPhrase = Hello"]
        lines += ["Listen = 127.0.0.1", f"Ports = {self.port}", f"Password = {SECRET}"]
        lines += ["[Limits]", "MaxConnectionsIP = 0"]
        lines += ["[Options]", "DNS = no", "Ident = no", "PAM = no"]
        (folder / "ngircd.conf").write_text("\n".join(lines) + "\n")
        self.command = [NGIRCD, "--nodaemon", "--passive", "--config", folder / "ngircd.conf"]


class NgIrcd(Network):
    """Each person is a client of its own, which sits in #family."""

    def __init__(self, certificate=False):
        super().__init__()
        self._folder = tempfile.TemporaryDirectory()
        self._daemon = Daemon(Path(self._folder.name))
        self._daemon.start()
        server = f"irc://127.0.0.1:{self._daemon.port}"
        self.values = {"server": server, "nick": "claw", "password": SECRET, "channels": "#family"}
        self._clients, self._present = {}, set()

    def say(self, user, target, text):
        if user not in self._clients:
            client = self._clients[user] = socket.create_connection(
                ("127.0.0.1", self._daemon.port)
            )
            client.sendall(f"PASS {SECRET}\r\nNICK {user}\r\nUSER {user} 0 * :{user}\r\n".encode())
            client.sendall(b"JOIN #family\r\n")
            threading.Thread(target=self._listen, args=(user, client), daemon=True).start()
            wait_for(lambda: user in self._present)
        self._clients[user].sendall(f"PRIVMSG {target} :{text}\r\n".encode())

    def close(self):
        self._daemon.stop()
        self._folder.cleanup()
        for client in self._clients.values():
            client.close()
        super().close()

    def _listen(self, user, client):
        with client.makefile("rb") as reader:
            for line in reader:
                heard = re.fullmatch(r":claw\d*!\S+ PRIVMSG (\S+) :(.*)\r\n", line.decode())
                with self.changing():
                    if b" 366 " in line:
                        self._present.add(user)
                    elif heard:
                        self.see(*heard.groups())
