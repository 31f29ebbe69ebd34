"""Real servers, each on a loopback port with nothing that reaches further."""

import socket
import subprocess

from tests.harness.device import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Program:
    """A server's process, for a `with`. Subclasses set `command` and `port`."""

    def start(self):
        self._process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        wait_for(self._is_listening)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def _is_listening(self):
        assert self._process.poll() is None, "the server ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
