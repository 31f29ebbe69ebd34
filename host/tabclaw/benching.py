"""Takes the device-time figures over serial, and leaves the owner's data as it was."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabclaw import backing_up, restarting
from tabclaw.errors import UserError
from tabclaw.link import Link, Message

TIMEOUT_S = 120
STALL_MS = 50
_HOME_BAR = {"x": 360, "y": 1255}
_PARAGRAPH = (
    "## A step\n\nSome **bold** words and `code`, in a line long enough to wrap.\n- One\n\n"
)
_REPLY = (_PARAGRAPH * 40)[:3000]
_SAVES = 10  # As many as the op `save` makes.


@dataclass(frozen=True)
class Figure:
    """`against` is its target, or the model's value. With no `value`, it is why there is none."""

    name: str
    value: float | None
    unit: str
    against: str


def figures(link: Link) -> Iterator[Figure]:
    """Ends by restarting the device, which closes `link`."""
    if link.request("chat_state")["state"] != "idle":
        raise UserError("The agent is working. Run the bench when it has finished.")
    parts: dict[str, Callable[[Link], Iterator[Figure]]] = {
        "The processor": _processor,
        "The flash": _flash,
        "Screens": _screens,
        "Switching between two recent conversations": _switching,
        "Streaming": _streaming,
        "Tools": _tools,
        "A backup": _backup,
        "Restart": _restart,
    }
    for name, part in parts.items():
        try:
            yield from part(link)
        except _Skipped as reason:
            yield Figure(name, None, "", str(reason))


class _Skipped(Exception):
    pass


def _processor(link: Link) -> Iterator[Figure]:
    found = _bench(link, "processor")
    yield Figure("Pystones", 1e9 / found["pystone_ns"], "a second", "model 4,000")
    byte_ns = 1000 * found["copy_us"] / found["copy_bytes"]
    yield Figure("Copying a byte in PSRAM", byte_ns, "ns", "model 10")
    found = _bench(link, "collection")
    yield Figure("Live heap", found["heap_used"] / 1024, "KB", "")
    yield _ms("A collection's pause", found["collection_us"], 60)


def _flash(link: Link) -> Iterator[Figure]:
    found = _bench(link, "flash")
    yield Figure("Erasing 4 KiB of flash", found["erase_us"] / 1000, "ms", "model 45")
    yield Figure("Writing it", found["write_us"] / 1000, "ms", "model 8")
    yield Figure("Reading it", found["read_us"] / 1000, "ms", "model 0.22")


def _screens(link: Link) -> Iterator[Figure]:
    link.request("open_settings")
    checked = _time(link, "ui_check")
    yield _ms("A tap to the launcher", _tap(link, _HOME_BAR), 100)
    for title in ("Settings", "Files", "Chat"):
        _tap(link, _HOME_BAR)
        yield _ms("A tap to " + title, _tap(link, _find(link, "text", title)), 100)
    yield _ms("A tap to the keyboard", _tap(link, _find(link, "placeholder", "Message")), 100)
    yield _ms("A key to its letter", _tap(link, _find(link, "text", "space")), 30)
    _tap(link, _find(link, "icon", "backspace"))
    _tap(link, _HOME_BAR)
    _tap(link, _find(link, "text", "Chat"))
    yield _ms("Longest stall: checking the layout of Settings", checked["stall_us"], STALL_MS)


def _switching(link: Link) -> Iterator[Figure]:
    listed = link.request("chat_session", op="list", max=2)
    others = [each["id"] for each in listed["sessions"] if each["id"] != listed["current"]]
    if not others:
        raise _Skipped("there is only one")
    try:
        ids = [others[0], listed["current"]] * 2
        busy_us = [_time(link, "chat_session", op="open", id=id)["busy_us"] for id in ids]
    finally:
        link.request("chat_session", op="open", id=listed["current"])
    yield _ms("Switching conversations, to the first frame", statistics.median(busy_us), 22)


def _streaming(link: Link) -> Iterator[Figure]:
    found = _bench(link, "stream", text=_REPLY)
    share = 100 * found["busy_us"] / found["elapsed_us"]
    yield Figure("Showing 100 tokens a second, with no network", share, "% of CPU", "at most 50")
    yield _ms("Longest stall: streaming", found["stall_us"], STALL_MS)


def _tools(link: Link) -> Iterator[Figure]:
    called_us = _tool(link, "notes", action="list")["busy_us"]
    saved_us = _bench(link, "save", text=_PARAGRAPH)["busy_us"] / _SAVES
    yield _ms("A tool call and its saving, with no network", called_us + saved_us, 60)
    found = _tool(link, "memory", action="search", query="where did we leave the keys last week")
    yield _ms("A search of this memory", found["busy_us"], 100)
    yield _ms("Longest stall: search", found["stall_us"], STALL_MS)


def _backup(link: Link) -> Iterator[Figure]:
    _bench(link, "start")
    try:
        with tempfile.TemporaryDirectory(prefix="tabclaw-") as folder:
            backing_up.gather(link, Path(folder), with_media=False, may_be_partial=True)
    finally:
        found = _bench(link, "stop")
    yield _ms("Longest stall: a backup", found["stall_us"], STALL_MS)


def _restart(link: Link) -> Iterator[Figure]:
    began = time.monotonic()
    with restarting.restart(link):
        took_us = (time.monotonic() - began) * 1e6
    yield _ms("A restart to the first answer on USB, give or take a second", took_us, 2500)


def _bench(link: Link, op: str, **fields: Any) -> Message:
    return link.request("bench", TIMEOUT_S, op=op, **fields)


def _time(link: Link, kind: str, /, **fields: Any) -> Message:
    """A command, and the frame that follows it."""
    return _bench(link, "time", name=kind, fields=fields)


def _tool(link: Link, name: str, **arguments: Any) -> Message:
    link.request("tool_call", TIMEOUT_S, name=name, args=arguments)  # The first call imports it.
    return _time(link, "tool_call", name=name, args=arguments)


def _tap(link: Link, point: dict[str, int]) -> int:
    return int(_time(link, "touch_inject", action="tap", **point)["elapsed_us"])


def _find(link: Link, key: str, value: str) -> dict[str, int]:
    for widget in reversed(link.request("ui_tree")["widgets"]):
        if widget.get(key) == value:
            return {"x": widget["x"] + widget["w"] // 2, "y": widget["y"] + widget["h"] // 2}
    raise _Skipped(f"the screen does not show “{value}”")


def _ms(name: str, us: float, at_most_ms: int) -> Figure:
    return Figure(name, us / 1000, "ms", f"at most {at_most_ms:,}")
