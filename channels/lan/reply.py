"""Sends Microdot's response as HTTP/1.1, whose connection can be kept. Its own is HTTP/1.0."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from microdot import Response

    from channels.lan.client import LanClient

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


async def send(response: Response, client: LanClient) -> None:
    """Clears `client.is_kept` if the body turns out not to have the size that it was said to."""
    response.complete()
    headers = response.headers
    for name, value in _HEADERS.items():
        headers[name] = headers.get(name, value)
    size = headers.get("Content-Length")
    is_chunked = size is None and client.takes_chunks
    if is_chunked:
        headers["Transfer-Encoding"] = "chunked"
    if not client.is_kept:
        headers["Connection"] = "close"
    status = f"HTTP/1.1 {response.status_code} {'OK' if response.status_code == 200 else 'N/A'}\r\n"
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    try:
        await client.send(f"{status}{lines}\r\n".encode())
        if not response.is_head:
            sent = await _send_body(response, client, is_chunked)
            if not is_chunked and sent != int(size or 0):
                client.is_kept = False
    finally:
        if hasattr(response.body, "close"):
            response.body.close()


async def _send_body(response: Response, client: LanClient, is_chunked: bool) -> int:
    sent = 0
    async for piece in response.body_iter():
        data = piece.encode() if isinstance(piece, str) else piece
        sent += len(data)
        if data:
            await client.send(b"%x\r\n" % len(data) + data + b"\r\n" if is_chunked else data)
    if is_chunked:
        await client.send(b"0\r\n\r\n")
    return sent
