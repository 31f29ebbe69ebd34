"""Loads LVGL and the fonts once, then forks a clean display for each boot. See `launcher`."""

import contextlib
import json
import os
import signal
import socket
import sys
from pathlib import Path

from tabclaw.sim.display import signatures
from tabclaw.sim.display.panel import Panel
from tabclaw.sim.display.server import Server

REQUEST_BYTES = 65536


def main(fonts: str, font_driver: str, frame: str = "", link_fd: str = "") -> None:
    """With a frame and a link, it is one display that has restarted."""
    panel = Panel(Path(fonts), Path(font_driver))
    is_restarted = bool(frame)
    if not is_restarted:
        signatures.results()
        frame, link_fd = fork_on_request()

    def restart() -> None:
        """After a soft reset of the firmware: only a new process gives a clean LVGL."""
        os.execv(sys.executable, [*sys.orig_argv, *([] if is_restarted else [frame, link_fd])])

    panel.attach(Path(frame))
    link = socket.socket(fileno=int(link_fd))
    link.setblocking(True)
    with contextlib.suppress(ConnectionError):
        Server(link, panel, on_restart=restart).serve(greeted=is_restarted)


def fork_on_request() -> tuple[str, str]:
    """Returns in each child, with its frame and link. The parent ends when its input does."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that no child needs reaping.
    with socket.socket(fileno=sys.stdin.fileno()) as requests:
        while (received := socket.recv_fds(requests, REQUEST_BYTES, 2))[0]:
            frame, group = json.loads(received[0])
            link, errors = received[1]
            if not (child := os.fork()):
                os.dup2(errors, sys.stdout.fileno())
                os.dup2(errors, sys.stderr.fileno())
                return frame, str(link)
            os.setpgid(child, group)
            os.close(link)
            os.close(errors)
            requests.send(b"started")
    sys.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
