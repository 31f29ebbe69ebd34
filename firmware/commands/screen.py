"""The commands by which a host sees the screen and touches it."""

import asyncio
import binascii
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.caller import CABLE
from tools_registry.commands import Command
from ui import inspection

if TYPE_CHECKING:
    from system.shapes import JsonOut
    from tools_registry.request import Request
    from ui.shell import Shell

CHUNK_BYTES = 23_040
MAX_SCALE = 8
MAX_FINDINGS = 100
MAX_TREE_BYTES = 40_000
NODE_BYTES = 150  # Without its text.
ESCAPED_BYTES_PER_BYTE = 2


def screen_commands(shell: Shell, send: Callable[[JsonOut], None]) -> list[Command]:
    display = shell.display

    async def touch_inject(request: Request) -> JsonOut:
        action = request.choice("action", ("down", "move", "up", "tap"))
        if action != "up":
            x = request.between("x", 0, display.width - 1)
            y = request.between("y", 0, display.height - 1)
            lv.screen_active().update_layout()
            shell.touch.inject((x, y))
        if action in ("up", "tap"):
            shell.touch.inject(None)
        return {"type": "ack"}

    async def ui_tree(request: Request) -> JsonOut:
        await shell.filled()
        roots = [lv.screen_active(), lv.layer_top(), lv.layer_sys()]
        is_whole = request.flag("all", False)
        offset = request.between("offset", 0, 100_000, 0)
        reply: dict[str, object] = {"type": "ui_tree", "coord_space": "screen", "next": None}
        nodes, size = [], 0
        for index, node in enumerate(inspection.describe(roots, is_whole)):
            if size > MAX_TREE_BYTES:
                reply["next"] = index
                break
            if index >= offset:
                nodes.append(node)
                size += NODE_BYTES + ESCAPED_BYTES_PER_BYTE * len(
                    str(node.get("text", "")).encode()
                )
        if is_whole:
            reply["widget_count"] = inspection.count(roots)
        reply["width"], reply["height"] = display.width, display.height
        return reply | {"widgets": nodes, "app": shell.app.name, "working": shell.edge.is_on}

    async def ui_check(request: Request) -> JsonOut:
        from ui import checks, layout

        await shell.filled()
        findings = await checks.check(await layout.measure(shell.pages[-1].root), allow_dots=True)
        described = [finding.describe() for finding in findings[:MAX_FINDINGS]]
        return {"type": "ui_check", "app": shell.app.name, "findings": described}

    async def screen_capture(request: Request) -> JsonOut:
        scale = request.between("scale", 1, MAX_SCALE, 1)
        width, height = -(-display.width // scale), -(-display.height // scale)
        rows = CHUNK_BYTES // (2 * width)
        await shell.filled()
        lv.refr_now(None)
        # All read before any is sent, so that the picture is of one frame.
        chunks = [
            display.read_rows(top * scale, min(rows, height - top), scale)
            for top in range(0, height, rows)
        ]
        size = {"width": width, "height": height, "chunks": len(chunks)}
        send({"type": "screen_capture_begin", "format": "rgb565le"} | size)
        for index in range(len(chunks)):
            data = binascii.b2a_base64(chunks.pop(0), newline=False).decode()
            send({"type": "screen_capture_chunk", "index": index, "data": data})
            await asyncio.sleep_ms(0)
        return {"type": "screen_capture_end"}

    async def open_settings(request: Request) -> JsonOut:
        shell.open("settings")
        return {"type": "ack"}

    has_settings = any(app.name == "settings" for app in shell.apps)  # Safe mode has not.
    return [Command("open_settings", CABLE, open_settings)] * has_settings + [
        Command("touch_inject", CABLE, touch_inject),
        Command("ui_tree", CABLE, ui_tree, is_passive=True),
        Command("ui_check", CABLE, ui_check, is_passive=True),
        Command("screen_capture", CABLE, screen_capture, is_passive=True),
    ]
