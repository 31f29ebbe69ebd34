"""Whom TLS believes: the bundled roots, and the owner's CA.

The bundle stays in flash, because parsing all of it would take hundreds of kilobytes of RAM.
A few common roots are loaded at first. When a server's chain names another, its handshake fails,
that root is loaded, and the caller connects again. mbedTLS alone decides what is valid: a chain
only chooses which of the bundled roots it is checked against.
"""

import binascii
from typing import Any

import ca_roots
import tls

from system import files, log

OWNER_CA = "/flash/ca.pem"
MAX_OWNER_CA_BYTES = 64 * 1024

_BEGIN = b"-----BEGIN CERTIFICATE-----"
_END = b"-----END CERTIFICATE-----"
_DER_START = b"\x30\x82"
_VERSION_TAG = 0xA0


class Trust:
    def __init__(self) -> None:
        self.owner_problem = ""  # Why the owner's file is not in use, if it is there.
        self.revision = 0  # Grows whenever more is trusted.
        self._context: Any = None
        self._owner_file: bytes | None = None
        self._loaded: set[int] = set()  # Both are indexes into the bundle.
        self._named: set[int] = set(ca_roots.COMMON)

    def context(self) -> Any:
        """A verifying client context, which follows changes to the owner's file."""
        owner_file = _read_owner_file()
        if self._context is None or owner_file != self._owner_file:
            self._owner_file = owner_file
            self.owner_problem = ""
            self._start_context()
            try:
                if owner_file is not None:
                    _load_owner_file(self._context, owner_file)
            except ValueError as error:
                self.owner_problem = f"{OWNER_CA} {error}."
                log.warning(self.owner_problem)
                self._start_context()  # Half a file is not what the owner meant.
        return self._context

    def load_named_roots(self) -> None:
        """Loads the bundled roots that servers' chains have named so far."""
        for index in self._named - self._loaded:
            self._loaded.add(index)
            self._context.load_verify_locations(ca_roots.ROOTS[index])
            self.revision += 1

    def _start_context(self) -> None:
        self._context = tls.SSLContext(tls.PROTOCOL_TLS_CLIENT)
        self._context.verify_mode = tls.CERT_REQUIRED
        self._context.verify_callback = self._note_issuer
        self._loaded = set()
        self.load_named_roots()

    def _note_issuer(self, certificate: memoryview, depth: int) -> int:
        try:
            mark = binascii.crc32(issuer_of(certificate)) >> 2
        except (IndexError, OverflowError):  # A damaged one, which mbedTLS goes on to refuse.
            return 0
        for index, each in enumerate(ca_roots.NAMES):
            if each == mark:
                self._named.add(index)
        return 0  # Leaves mbedTLS's verdict as it is.


def issuer_of(certificate: bytes | memoryview) -> bytes:
    """The issuer's name, as DER, from a certificate. It raises for some damaged ones."""
    at = _span(certificate, _span(certificate, 0)[0])[0]  # Into Certificate, into TBSCertificate.
    for _ in range(3 if certificate[at] == _VERSION_TAG else 2):  # Version, serial, algorithm.
        at = _span(certificate, at)[1]
    return bytes(certificate[at : _span(certificate, at)[1]])


def _span(der: bytes | memoryview, at: int) -> tuple[int, int]:
    """Where the contents of the element at `at` start and end."""
    length, start = der[at + 1], at + 2
    if length & 0x80:
        start += length & 0x7F
        length = int.from_bytes(bytes(der[at + 2 : start]), "big")
    return start, start + length


def _read_owner_file() -> bytes | None:
    if not files.exists(OWNER_CA):
        return None
    if files.is_folder(OWNER_CA):
        return b""
    with open(OWNER_CA, "rb") as file:
        return file.read(min(files.size(OWNER_CA) or 0, MAX_OWNER_CA_BYTES + 1))


def _load_owner_file(context: Any, data: bytes) -> None:
    if len(data) > MAX_OWNER_CA_BYTES:
        raise ValueError(f"is larger than {MAX_OWNER_CA_BYTES // 1024} KB")
    is_der = data.startswith(_DER_START)
    entries = [data] if is_der else data.split(_BEGIN)[1:]
    if not entries:
        raise ValueError("holds no certificate (it must be DER, or PEM saved as UTF-8)")
    for number, entry in enumerate(entries, 1):
        try:
            der = entry if is_der else binascii.a2b_base64(entry[: entry.index(_END)])
            context.load_verify_locations(der)
        except ValueError:
            raise ValueError(f"is damaged: certificate {number} cannot be read")
