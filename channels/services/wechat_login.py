"""WeChat's login: a QR code on the screen, and sometimes a number from the phone."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from channels.channel import ChannelError
from system.net.url import escaped

if TYPE_CHECKING:
    from channels.link import Link
    from system.shapes import JsonIn

    Ask = Callable[[str, str, JsonIn | None], Awaitable[JsonIn]]  # A server, a path and a body.

MAX_CODES = 3  # Shown one after another, before the device stops asking.
NUMBER_WAIT_MS = 5 * 60_000  # As long as a code lives.
_SCAN_POLL_MS = 1000
_WANTED = "WeChat on your phone shows a number. Enter it here."
_WRONG = "That number was wrong. Enter the one that WeChat shows."
_DEAD_ENDS = {
    "verify_code_blocked": "WeChat was given too many wrong numbers. Wait a while, then tap Save.",
    "binded_redirect": "This bot is linked already. Unlink it in WeChat, then tap Save.",
}


async def log_in(link: Link, ask: Ask) -> JsonIn:
    """WeChat's answer once the owner has confirmed."""
    for _ in range(MAX_CODES):
        body: JsonIn = {"local_token_list": []}
        code = await ask(link.values["api_url"], "get_bot_qrcode?bot_type=3", body)
        link.show("Scan this code with WeChat.", code["qrcode_img_content"])
        if login := await _await_scan(
            link, ask, "get_qrcode_status?qrcode=" + escaped(code["qrcode"])
        ):
            return login
    raise ChannelError("Nobody scanned the code. Tap Save for a new one.", is_final=True)


async def _await_scan(link: Link, ask: Ask, path: str) -> JsonIn | None:
    """None if the code expired."""
    server, number = link.values["api_url"], ""
    while True:
        answer = await ask(server, path + (number and "&verify_code=" + escaped(number)), None)
        status = answer.get("status")
        if status in ("confirmed", "expired"):
            return answer if status == "confirmed" else None
        if status in _DEAD_ENDS:
            raise ChannelError(_DEAD_ENDS[status], is_final=True)
        if status == "need_verifycode":
            if not (
                number := await link.ask_for_code(_WRONG if number else _WANTED, NUMBER_WAIT_MS)
            ):
                return None
            continue
        if status in ("scaned", "scaned_but_redirect"):
            number = ""
            link.show("Confirm on your phone.")
        if answer.get("redirect_host"):
            server = server.partition("://")[0] + "://" + answer["redirect_host"]
        await asyncio.sleep_ms(_SCAN_POLL_MS)
