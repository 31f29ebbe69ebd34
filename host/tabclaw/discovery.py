"""Finds the device: a Tab5 on USB, or a simulator that is running."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from serial.tools import list_ports

from tabclaw import unlocking
from tabclaw.link import DeviceError, Link, LinkError
from tabclaw.paths import state_home

HELLO_TIMEOUT_S = 5.0
USB_SERIAL_JTAG = (0x303A, 0x1001)  # Every recent ESP32 has this id, so `hello` must confirm.


def connect(port: str | None = None) -> Link:
    """As `find`, with the PIN given if the device asks for one."""
    link = find(port)
    unlocking.unlock_or_close(link)
    return link


def find(port: str | None = None) -> Link:
    """The link to `port`, or else to the only device that answers `hello`."""
    if port := port or os.environ.get("TABCLAW_PORT"):
        return _greet(port)
    links, problems = [], []
    for candidate in usb_ports() + simulator_ports():
        try:
            links.append(_greet(candidate))
        except LinkError as error:
            problems.append(str(error))
    if len(links) == 1:
        return links[0]
    for link in links:
        link.close()
    if links:
        ports = ", ".join(link.port for link in links)
        raise LinkError(f"Several devices answer: {ports}. Choose one with --port.")
    raise LinkError(
        "\n".join(problems)
        or "No device found. Connect a Tab5 by USB, start one with tabclaw sim, or give --port."
    )


def usb_ports() -> list[str]:
    if os.environ.get("TABCLAW_NO_USB"):
        return []
    return sorted(p.device for p in list_ports.comports() if (p.vid, p.pid) == USB_SERIAL_JTAG)


def simulator_ports() -> list[str]:
    """A card counts only while it is locked: a dead simulator's pty may be anyone's by now."""
    ports = []
    for card in (state_home() / "running").glob("*.port"):
        import fcntl  # Windows lacks it, and has no simulators.

        try:
            with card.open() as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    ports.append(file.read())
                else:
                    card.unlink()
        except FileNotFoundError:
            pass  # It has just stopped.
    return sorted(ports)


@contextmanager
def announced(port: str) -> Iterator[None]:
    """Lets `connect` find the simulator on `port`."""
    import fcntl

    folder = state_home() / "running"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    fd, draft = tempfile.mkstemp(dir=folder)
    with open(fd, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.write(port)
        file.flush()
        card = Path(draft).rename(draft + ".port")
        try:
            yield
        finally:
            card.unlink(missing_ok=True)


def _greet(port: str) -> Link:
    link = Link(port)
    try:
        hello = link.request("hello", HELLO_TIMEOUT_S)
        if hello.get("type") != "hello" or "fw" not in hello:
            raise DeviceError(hello)
        link.is_locked = bool(hello.get("locked"))
    except DeviceError:
        link.close()
        raise LinkError(f"The device on {port} does not run tabclaw.") from None
    except BaseException:
        link.close()
        raise
    return link
