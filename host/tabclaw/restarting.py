"""Finds a device again after it has restarted."""

import time

from tabclaw.link import Link, LinkError

TIMEOUT_S = 60
_HELLO_S = 1.0
_PORT_POLL_S = 0.2


def reconnect(port: str, old_boot_id: str | None = None) -> Link:
    """The link, once another boot than that one answers. A USB port may vanish meanwhile."""
    deadline = time.monotonic() + TIMEOUT_S
    while time.monotonic() < deadline:
        link = None
        try:
            link = Link(port)
            if link.request("hello", _HELLO_S).get("boot_id", "") != old_boot_id:
                return link
        except LinkError:
            pass
        if link:
            link.close()
        time.sleep(_PORT_POLL_S)
    raise LinkError(f"The device on {port} did not come back within {TIMEOUT_S} s.")


def restart(link: Link) -> Link:
    """Closes `link`, and returns the one to the next boot."""
    boot_id = link.request("hello")["boot_id"]
    link.request("restart")
    link.close()
    return reconnect(link.port, boot_id)
