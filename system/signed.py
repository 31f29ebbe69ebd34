"""Signed documents, and the keys that the owner trusts. Formats: docs/reference/updates.md."""

import binascii
import hashlib
from typing import TYPE_CHECKING

import _signature

from system import files, jsontext, text
from system.errors import Failure
from system.stored import SYSTEM

if TYPE_CHECKING:
    from system.shapes import JsonIn

FORMAT = 1
PURPOSES = ("firmware", "apps")
MAX_KEYS = 16
MAX_NAME_BYTES = 64
_PATH = SYSTEM + "/trusted_keys.json"


def trusted_keys() -> list[dict[str, str]]:
    """Each has `id`, `purpose`, `name` and `key`."""
    return list((files.load_or_set_aside(_PATH, FORMAT) or {}).get("keys", ()))


def trust(key: str, purpose: str, name: str) -> None:
    """`key` is a DER public key in base64."""
    try:
        der = binascii.a2b_base64(key)
        _signature.verify(der, b"", b"")
    except ValueError:
        raise Failure("bad_key", "That is not a P-256 public key, as DER in base64.")
    id = hashlib.sha256(der).digest()[:8].hex()
    others = [each for each in trusted_keys() if (each["id"], each["purpose"]) != (id, purpose)]
    if len(others) >= MAX_KEYS:
        raise Failure("too_many_keys", f"The device trusts {MAX_KEYS} keys. Revoke one first.")
    entry = {"id": id, "purpose": purpose, "name": text.one_line(name, MAX_NAME_BYTES)}
    entry["key"] = binascii.b2a_base64(der, newline=False).decode()
    files.save_record(_PATH, FORMAT, {"keys": others + [entry]})


def revoke(id: str) -> None:
    keys = trusted_keys()
    others = [each for each in keys if each["id"] != id]
    if others == keys:
        raise Failure("no_such_key", "The device trusts no key with that id.")
    files.save_record(_PATH, FORMAT, {"keys": others})


def verified(data: bytes, purpose: str, what: str) -> tuple[JsonIn, str]:
    """The document's payload, and its signer's name. `what` starts each message: "The feed"."""
    envelope = _object(files.without_bom(data), what)
    if type(envelope.get("format")) is int and envelope["format"] > FORMAT:
        raise Failure("newer_format", f"{what} has a newer format than this firmware reads.")
    require(envelope, what, format=int, key=str, payload=str, signature=str)
    wanted = (envelope["key"], purpose)
    signers = [each for each in trusted_keys() if (each["id"], each["purpose"]) == wanted]
    if not signers:
        raise Failure(
            "untrusted_key",
            f"{what} is signed with a key that this device does not trust for {purpose}.",
        )
    payload = envelope["payload"].encode()
    # The purpose is signed too, so that an app can never pass for firmware.
    message = f"tabclaw {purpose} {envelope['format']}\n".encode() + payload
    if not _matches(signers[0]["key"], message, envelope["signature"]):
        raise Failure("bad_signature", f"{what} was changed after it was signed.")
    return _object(payload, what), signers[0]["name"]


def require(fields: object, what: str, **types: type) -> None:
    for name, wanted in types.items():
        if not isinstance(fields, dict) or type(fields.get(name)) is not wanted:
            raise Failure("malformed", f"{what} is not one that tabclaw made: it lacks “{name}”.")


def _matches(key: str, message: bytes, signature: str) -> bool:
    try:
        return _signature.verify(binascii.a2b_base64(key), message, binascii.a2b_base64(signature))
    except ValueError:
        return False


def _object(data: bytes, what: str) -> JsonIn:
    try:
        value = jsontext.loads(data)
    except ValueError as error:
        raise Failure("malformed", f"{what} is cut short or of another kind: {error}.")
    return value if isinstance(value, dict) else {}
