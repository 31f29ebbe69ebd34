"""A MaixCAM, connected to a simulated device."""

import json
import socket

from tests.harness.device import TIMEOUT_S

PERSON = {"class_name": "person", "class_id": 0, "score": 0.93, "x": 10, "y": 20, "w": 30, "h": 40}


class Camera:
    def __init__(self, device, address="127.0.0.1"):
        place = "127.0.0.1", device.hardware.ports.of(18790)
        self.socket = socket.create_connection(place, TIMEOUT_S, (address, 0))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def send(self, kind, **data):
        message = {"type": kind, "tips": 'a } and a \\" {', "timestamp": 1.5, "data": data}
        self.socket.sendall(json.dumps(message).encode())

    def command(self):
        data = b""
        while not data.endswith(b"}"):
            piece = self.socket.recv(4096)
            assert piece
            data += piece
        return json.loads(data)

    def is_cut_off(self):
        try:
            return self.socket.recv(1) == b""
        except ConnectionResetError:
            return True
