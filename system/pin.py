"""The owner's PIN: its salted hash, and the count of wrong tries. Both are in NVS."""

import hashlib
import os
import time

from system import nvs
from system.errors import Failure

MIN_DIGITS, MAX_DIGITS = 4, 12
FREE_TRIES = 4
FIRST_WAIT_S = 30  # It doubles with each further wrong try.
MAX_WAIT_S = 3600

_FORMAT = b"\x01"  # Then the salt, then the SHA-256 of the salt and the digits.
_SALT_BYTES = 16
_MAX_COUNT = 255

# The clock can be set, so waits go by the ticks, and a restart begins one anew. None when over.
_waiting_since: int | None = time.ticks_ms()


def is_set() -> bool:
    return bool(nvs.read("pin"))


def require_form(digits: str) -> None:
    if not (MIN_DIGITS <= len(digits) <= MAX_DIGITS and digits.isdigit()):
        raise Failure("bad_request", f"A PIN has {MIN_DIGITS} to {MAX_DIGITS} digits.")


def store(digits: str) -> None:
    require_form(digits)
    nvs.write("pin", _record(os.urandom(_SALT_BYTES), digits))


def remove() -> None:
    nvs.remove("pin")


def check(digits: str) -> None:
    """Raises Failure unless that is the PIN. During a wait it is not even compared."""
    global _waiting_since
    require_form(digits)
    if wait_s():
        raise Failure("pin_wait", "Too many wrong PINs.", describe_wait())
    # Counted first, so that cutting the power on a wrong answer gains nothing.
    nvs.write("pin_tries", bytes((min(_wrong_tries() + 1, _MAX_COUNT),)))
    _waiting_since = time.ticks_ms()
    record = nvs.read("pin")
    if _record(record[1 : 1 + _SALT_BYTES], digits) != record:
        raise Failure("wrong_pin", "Wrong PIN.", describe_wait())
    nvs.remove("pin_tries")


def wait_s() -> int:
    """How long until the next try."""
    global _waiting_since
    if _waiting_since is not None:
        beyond = _wrong_tries() - FREE_TRIES
        due_s = min(FIRST_WAIT_S << (beyond - 1), MAX_WAIT_S) if beyond > 0 else 0
        # Ticks wrap within days, which makes a long time look negative.
        waited_s = abs(time.ticks_diff(time.ticks_ms(), _waiting_since)) // 1000
        if waited_s < due_s:
            return due_s - waited_s
        _waiting_since = None
    return 0


def describe_wait() -> str:
    """Empty if there is none."""
    seconds = wait_s()
    if seconds > 60:
        return f"Try again in {(seconds + 59) // 60} min."
    return f"Try again in {seconds} s." if seconds else ""


def _wrong_tries() -> int:
    return (nvs.read("pin_tries") or b"\0")[0]


def _record(salt: bytes, digits: str) -> bytes:
    return _FORMAT + salt + hashlib.sha256(salt + digits.encode()).digest()
