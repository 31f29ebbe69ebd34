"""A client of a simulated device's LAN server."""

import gzip
import http.client
import json
import socket
import ssl
from dataclasses import dataclass
from urllib.parse import urlsplit

from tests.harness.device import TIMEOUT_S


@dataclass
class Reply:
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def stop_sending(client):
    """Closes one way only. An SSLSocket's own `shutdown` would stop decrypting."""
    socket.socket.shutdown(client, socket.SHUT_WR)


def channel(device, name):
    return next(each for each in device.request("channels")["channels"] if each["name"] == name)


def turn_on(device, name, **values):
    reply = device.request("channel_config", name=name, values=values)
    assert reply.get("ok"), reply
    device.wait_for(lambda: channel(device, name)["state"] == "online")


def trusting(device):
    """Verifies the device strictly, by the authority that it gives over USB."""
    context = ssl.create_default_context(cadata=device.request("certificate")["pem"])
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


class Lan:
    """Turns the channel on, and pairs with it."""

    def __init__(self, device, name="web"):
        turn_on(device, name)
        self.device = device
        self.url = device.request("channels")["lan"]
        self.address = urlsplit(self.url).hostname, urlsplit(self.url).port
        self.tls = trusting(device)
        self.token = device.request("pairing", op="token", channel=name, name="Test")["token"]

    def connect(self, data=b""):
        """A socket, past its handshake, that has sent `data`."""
        plain = socket.create_connection(self.address, TIMEOUT_S)
        client = self.tls.wrap_socket(plain, server_hostname=self.address[0])
        client.sendall(data)
        return client

    def request(self, method, path, body=None, *, paired=True, headers=None):
        """`body` is bytes, or a value to send as JSON."""
        sent = {"Authorization": "Bearer " + self.token} if paired else {}
        if body is not None and not isinstance(body, bytes):
            body, sent["Content-Type"] = json.dumps(body).encode(), "application/json"
        connection = http.client.HTTPSConnection(*self.address, timeout=TIMEOUT_S, context=self.tls)
        try:
            connection.request(method, path, body, sent | (headers or {}))
            response = connection.getresponse()
            data = response.read()
        finally:
            connection.close()
        if response.headers["Content-Encoding"] == "gzip":
            data = gzip.decompress(data)
        return Reply(response.status, dict(response.headers), data)

    def ok(self, method, path, body=None):
        """The JSON of a request that must succeed."""
        reply = self.request(method, path, body)
        assert reply.status == 200, reply
        return reply.json
