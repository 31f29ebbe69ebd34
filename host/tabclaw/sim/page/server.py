"""Serves the page, and takes input from that page alone."""

import base64
import json
import re
import select
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tabclaw.errors import UserError
from tabclaw.sim.page.control import MAX_FILE_BYTES, Control
from tabclaw.sim.page.controls import all_controls
from tabclaw.sim.page.feed import Feed
from tabclaw.sim.simulator import Simulator

MAX_BODY_BYTES = MAX_FILE_BYTES * 4 // 3 + 256 * 1024  # A file in base64, among other actions.
FRAME_INTERVAL_S = 1 / 30
SOCKET_TIMEOUT_S = 10

# Any other name means that a web site has pointed its own at loopback. The port is free to
# differ, as it does through an SSH tunnel.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/controls.js": ("controls.js", "text/javascript"),
    "/sound.js": ("sound.js", "text/javascript"),
    "/listener.js": ("listener.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def served_page(simulator: Simulator) -> Iterator[str]:
    """Gives the page's address."""
    with _Server(simulator) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
            with server.using_simulator:
                server.is_closing = True


class _Server(ThreadingHTTPServer):
    def __init__(self, simulator: Simulator) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.simulator = simulator
        self.controls = all_controls(simulator)
        # A browser may keep a connection past our end. It must not power on a closed simulator.
        self.using_simulator = threading.Lock()
        self.is_closing = False


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = SOCKET_TIMEOUT_S
    disable_nagle_algorithm = True

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            pass  # The tab was closed.

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line in the terminal."""

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if not self._is_own_page(needs_origin=False):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the simulator's own page may ask this.")
        elif path == "/feed":
            self._stream()
        elif path in _FILES:
            name, kind = _FILES[path]
            self._begin(HTTPStatus.OK, f"{kind}; charset=utf-8")
            self.wfile.write((Path(__file__).parent / name).read_bytes())
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not self._is_own_page(needs_origin=True):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the simulator's own page may drive it.")
        elif self.path != "/input":
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        elif not re.fullmatch(r"[0-9]{1,12}", length):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "The request needs a Content-Length.")
        elif int(length) > MAX_BODY_BYTES:
            self._refuse(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"Input is at most {MAX_BODY_BYTES:,} bytes."
            )
        else:
            self._take_input(self.rfile.read(int(length)))

    def _is_own_page(self, needs_origin: bool) -> bool:
        host = self.headers.get("Host", "")
        origin = self.headers.get("Origin")
        is_own_origin = origin == f"http://{host}" or (origin is None and not needs_origin)
        return is_own_origin and bool(_OWN_HOST.fullmatch(host))

    def _take_input(self, body: bytes) -> None:
        try:
            actions = json.loads(body)
            with self.server.using_simulator:
                for action in [] if self.server.is_closing else actions:
                    _perform(self.server.simulator, self.server.controls, action)
        except UserError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except (ValueError, TypeError, RecursionError):
            self._refuse(HTTPStatus.BAD_REQUEST, "Input must be a JSON list of actions.")
        else:
            self._begin(HTTPStatus.NO_CONTENT, "text/plain")

    def _stream(self) -> None:
        self._begin(HTTPStatus.OK, "application/octet-stream")
        feed = Feed(self.server.simulator, self.server.controls)
        while True:
            with self.server.using_simulator:
                if self.server.is_closing:
                    return
                news = feed.news()
            if news:
                self.wfile.write(news)
            if select.select([self.connection], [], [], FRAME_INTERVAL_S)[0]:
                return  # The browser has hung up.

    def _begin(self, status: HTTPStatus, kind: str) -> None:
        self.send_response(status)
        for name, value in {**_HEADERS, "Content-Type": kind}.items():
            self.send_header(name, value)
        self.end_headers()

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._begin(status, "text/plain; charset=utf-8")
        self.wfile.write(reason.encode(errors="replace"))


def _perform(simulator: Simulator, controls: dict[str, Control], action: object) -> None:
    hardware = simulator.hardware
    match action:
        case ["power", True]:
            simulator.power_on()
        case ["power", False]:
            simulator.power_off()
        case ["press" | "release" | "scroll" | "type" | "key", *_] if not simulator.is_on:
            pass
        case ["press", int(x), int(y)]:
            hardware.touch.press(*simulator.frame.on_panel(x, y))
        case ["release"]:
            hardware.touch.release()
        case ["scroll", int(x), int(y), int(down_px)]:
            hardware.keyboard.scroll(x, y, down_px)
        case ["type", str(text)]:
            hardware.keyboard.type(text)
        case ["key", str(name)]:
            hardware.keyboard.press(name)
        case ["hear", str(pcm)]:
            hardware.audio.hear(base64.b64decode(pcm, validate=True))
        case ["control", str(label), value] if label in controls:
            controls[label].take(value)
        case _:
            raise UserError(
                "An action is one of power, press, release, scroll, type, key, hear and control."
            )
