"""Synapse on a loopback port, without federation, key servers or statistics."""

import json
import tempfile
import threading
import traceback
import urllib.request
from pathlib import Path
from urllib.parse import quote

from tabclaw.paths import TREE
from tests.channels.services.chat_server import SECRET
from tests.channels.services.matrix_server import BOT, DOMAIN, People
from tests.channels.services.programs import Program, free_port

PYTHON = TREE / "build/peers/bin/python"
UNLIMITED = {"per_second": 1000, "burst_count": 1000}


class Homeserver(Program):
    def __init__(self, folder):
        self.port = free_port()
        listener = {"port": self.port, "bind_addresses": ["127.0.0.1"], "type": "http"}
        (folder / "key").write_text("ed25519 a_test " + "A" * 43)
        (folder / "log.json").write_text('{"version": 1, "root": {"level": "ERROR"}}')
        config = {
            "server_name": DOMAIN,
            "listeners": [listener | {"resources": [{"names": ["client"]}]}],
            "report_stats": False,
            "trusted_key_servers": [],
            "federation_domain_whitelist": [],
            "send_federation": False,
            "url_preview_enabled": False,
            "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
            "media_store_path": str(folder / "media"),
            "signing_key_path": str(folder / "key"),
            "log_config": str(folder / "log.json"),
            "macaroon_secret_key": SECRET,
            "enable_registration": True,
            "enable_registration_without_verification": True,
            "bcrypt_rounds": 4,
            "rc_registration": UNLIMITED,
            "rc_message": UNLIMITED,
        }
        (folder / "config.json").write_text(json.dumps(config))
        self.command = [PYTHON, "-m", "synapse.app.homeserver", "-c", folder / "config.json"]


class Synapse(People):
    """Whoever makes a room watches it, as their app would."""

    def __init__(self, certificate=False):
        super().__init__()
        self._folder = tempfile.TemporaryDirectory()
        self._server = Homeserver(Path(self._folder.name))
        self._server.start()
        address = f"http://127.0.0.1:{self._server.port}"
        self.values = {"user": "claw", "password": SECRET, "api_url": address}
        self._tokens, self._owners = {}, {}
        self._token("claw")

    def create(self, reader, user, others):
        room = self.rooms[reader] = self._call(user, "POST", "/createRoom", {})["room_id"]
        self._owners[reader] = user
        for other in others:
            self.add_member(reader, other)
        self._call(user, "POST", f"/rooms/{quote(room)}/invite", {"user_id": BOT})
        threading.Thread(target=self._watch, args=(user, room), daemon=True).start()

    def add_member(self, reader, user):
        room = "/rooms/" + quote(self.rooms[reader])
        self._token(user)
        self._call(self._owners[reader], "POST", room + "/invite", {"user_id": f"@{user}:{DOMAIN}"})
        self._call(user, "POST", room + "/join", {})

    def has_joined(self, reader):
        path = f"/rooms/{quote(self.rooms[reader])}/joined_members"
        return BOT in self._call(self._owners[reader], "GET", path)["joined"]

    def emit(self, room, user, kind, content):
        return self._call(
            user, "PUT", f"/rooms/{quote(room)}/send/{kind}/{next(self.ids)}", content
        )

    def store(self, user, data):
        return json.loads(self._send(user, "POST", "/media/v3/upload", data))["content_uri"]

    def stored(self, address):
        return self._send(
            "ana", "GET", "/client/v1/media/download/" + address.removeprefix("mxc://")
        )

    def close(self):
        self.is_closed = True
        self._server.stop()
        self._folder.cleanup()
        super().close()

    def _watch(self, user, room):
        reader, since = next(name for name in self.rooms if self.rooms[name] == room), ""
        try:
            while True:
                answer = self._call(user, "GET", "/sync?timeout=20000" + since)
                since = "&since=" + answer["next_batch"]
                news = answer.get("rooms", {}).get("join", {}).get(room, {})
                with self.changing():
                    for event in news.get("ephemeral", {}).get("events", ()):
                        self.working[reader].append(BOT in event["content"].get("user_ids", ()))
                    for event in news.get("timeline", {}).get("events", ()):
                        if (event["sender"], event["type"]) == (BOT, "m.room.message"):
                            self.see(room, event["event_id"], event["content"])
        except Exception:
            if not self.is_closed:
                self.faults.append(traceback.format_exc())

    def _token(self, user):
        if user not in self._tokens:
            body = {"username": user, "password": SECRET, "auth": {"type": "m.login.dummy"}}
            self._tokens[user] = self._call(None, "POST", "/register", body)["access_token"]
        return self._tokens[user]

    def _call(self, user, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self._send(user, method, "/client/v3" + path, data))

    def _send(self, user, method, path, data=None):
        headers = {"Authorization": "Bearer " + self._token(user)} if user else {}
        url = self.values["api_url"] + "/_matrix" + path
        with urllib.request.urlopen(
            urllib.request.Request(url, data, headers, method=method)
        ) as reply:
            return reply.read()
