"""Finds a device again after it has restarted."""

import time

from tabclaw import unlocking
from tabclaw.link import Link, LinkError

TIMEOUT_S = 60
_HELLO_S = 1.0
_PORT_POLL_S = 0.2


def reconnect(port: str, old_boot_id: str | None = None, timeout_s: int = TIMEOUT_S) -> Link:
    """The link, once another boot than that one answers. A USB port may vanish meanwhile."""
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        link = None
        try:
            link = Link(port)
            hello = link.request("hello", _HELLO_S)
            if hello.get("boot_id", "") != old_boot_id:
                link.is_locked = bool(hello.get("locked"))
                unlocking.unlock_or_close(link)
                return link
        except LinkError:
            pass
        if link:
            link.close()
        time.sleep(_PORT_POLL_S)
    raise LinkError(f"The device on {port} did not come back within {timeout_s} s.")


def restart(link: Link) -> Link:
    """Closes `link`, and returns the one to the next boot."""
    boot_id = link.request("hello")["boot_id"]
    link.request("restart")
    link.close()
    return reconnect(link.port, boot_id)
