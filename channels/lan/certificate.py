"""The device's own TLS key and certificates, which are made when they are first needed.

The key and the authority never change. The server's certificate names the device's address, as
clients require, so the authority signs a new one for each new address.
"""

import asyncio
import binascii
import hashlib
from typing import TYPE_CHECKING, Callable

import _certificate
import tls

from system import background, log
from system.sealed import Sealed
from system.stored import SYSTEM

if TYPE_CHECKING:
    from system.shapes import JsonIn

FILE = Sealed(SYSTEM + "/certificate.json", 1, ["key"])
_PEM_COLUMNS = 64


class Certificate:
    """`address` gives the device's own, or nothing while it has none."""

    def __init__(self, address: Callable[[], str]) -> None:
        self._address = address
        self._making = asyncio.Lock()
        self._record: JsonIn = {}
        self._context: tls.SSLContext | None = None

    async def authority(self) -> str:
        """What a client must trust, as PEM."""
        async with self._making:
            await self._load_or_make_key()
        text = self._record["authority"]
        lines = "\n".join(text[at : at + _PEM_COLUMNS] for at in range(0, len(text), _PEM_COLUMNS))
        return f"-----BEGIN CERTIFICATE-----\n{lines}\n-----END CERTIFICATE-----\n"

    async def fingerprint(self) -> str:
        """The SHA-256 of the server's certificate, which is what a browser shows."""
        await self._renew()
        return binascii.hexlify(hashlib.sha256(self._bytes("server")).digest()).decode()

    async def wrap(self, socket: object) -> object:
        """The socket with TLS over it. Its first reads make the handshake."""
        await self._renew()
        context = self._context or self._new_context()
        return context.wrap_socket(socket, server_side=True, do_handshake_on_connect=False)

    def _new_context(self) -> tls.SSLContext:
        context = tls.SSLContext(tls.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._bytes("server"), self._bytes("key"))
        self._context = context
        return context

    async def _load_or_make_key(self) -> None:
        record = self._record or FILE.load()
        if "key" not in record:
            key = await background.run(_certificate.make_key)
            authority = await background.run(_certificate.make_authority, key)
            record = {"key": _text(key), "authority": _text(authority)}
            FILE.save(record)  # Before any client can pin it.
        self._record = record

    async def _renew(self) -> None:
        async with self._making:
            await self._load_or_make_key()
            address = self._address() or self._record.get("address", "0.0.0.0")
            if address == self._record.get("address"):
                return
            packed = bytes(int(part) for part in address.split("."))
            server = await background.run(_certificate.make_server, self._bytes("key"), packed)
            self._record.update(address=address, server=_text(server))
            self._context = None
            try:
                FILE.save(self._record)  # A browser remembers the very certificate.
            except OSError:  # The flash is full, and the Web UI is a way to clear it.
                log.warning("The certificate for this address lasts only until the next start.")

    def _bytes(self, name: str) -> bytes:
        return binascii.a2b_base64(self._record[name])


def _text(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()
