"""Starts the firmware on a board: the core, then each feature."""

import asyncio
import gc
from typing import TYPE_CHECKING

from firmware import core
from firmware.feature import Feature
from firmware.parts import Parts, SafeParts
from system import log
from system.events import BOOTED
from system.version import VERSION

if TYPE_CHECKING:
    from boards.board import Board
    from firmware.attempt import Attempt

# Packages of firmware/features, attached in this order. Each stands below those that it needs.
FEATURES = (
    "updates",
    "device_tools",
    "notes",
    "web",
    "power",
    "gpio",
    "diagnostics",
    "card",
    "camera",
    "buses",
    "scripts",
    "app_making",
    "app_pushes",
    "schedule",
    "app_jobs",
    "notify",
    "ai_tests",
    "voice",
    "subagents",
    "mcp_client",
    "secrets",
    "mcp_server",
    "mqtt",
    "maixcam",
    "computer_setup",
    "memory",
    "storage",
    "skills",
    "calendar",
    "fonts",
)

# Collecting before the heap is full keeps each pause short, and large blocks free.
_COLLECT_EVERY_BYTES = 3 * 1024 * 1024


def start(board: Board, attempt: Attempt) -> None:
    """Ends only by an exception, which firmware/recovery.py deals with."""
    gc.threshold(min(_COLLECT_EVERY_BYTES, gc.mem_free() // 2))
    log.info(f"tabclaw {VERSION} on {board.name}" + (", in safe mode" if attempt.is_safe else ""))
    asyncio.run(_serve(board, attempt))


async def _serve(board: Board, attempt: Attempt) -> None:
    asyncio.get_event_loop().set_exception_handler(
        lambda loop, context: log.exception("a task failed", context["exception"])
    )
    _assemble(board, attempt).events.emit(BOOTED, {})
    await asyncio.Event().wait()


def _assemble(board: Board, attempt: Attempt) -> SafeParts:
    features = [Feature(name) for name in FEATURES]
    if attempt.is_safe:
        parts = SafeParts(board, attempt, features)
        core.attach_safe_mode(parts)
    else:
        parts = Parts(board, attempt, features)
        core.attach(parts)
    for feature in features:
        if feature.runs_in_safe_mode or not attempt.is_safe:
            parts.offer(feature.attach(parts))
    return parts
