"""Starts displays, as forks of one process: loading Python and LVGL takes most of a boot."""

import functools
import json
import socket
import subprocess
import sys
import threading
from pathlib import Path

from tabclaw.sim.build import Build

_one_at_a_time = threading.Lock()


def start(build: Build, frame: Path, link: socket.socket, errors_fd: int, group: int) -> None:
    """The display joins that process group, and runs until it is killed or `link` closes."""
    request = json.dumps((str(frame.absolute()), group)).encode()
    with _one_at_a_time:
        requests = _parent(build)
        socket.send_fds(requests, [request], [link.fileno(), errors_fd])
        if not requests.recv(1):
            raise OSError("the display process did not start")


@functools.cache
def _parent(build: Build) -> socket.socket:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    command = [sys.executable, "-P", "-m", "tabclaw.sim.display"]
    command += [str(build.fonts), str(build.font_driver)]
    with theirs:  # In a group of its own, out of reach of the terminal's Ctrl-C.
        subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, process_group=0)
    return ours
