"""How what an app keeps gets to the flash: quickly as JSON, and a block at a time."""

import json
from typing import Generator

from system import files, jsontext

BLOCK_BYTES = 4096


def as_json(value: object) -> bytes:
    """For a value that came from JSON. `jsontext.dumps` would take a second for 64 KB."""
    data = json.dumps(value, separators=(",", ":")).encode()
    # A number past 3.4e38 is written as inf. Only the slower writer keeps it JSON.
    if data.endswith(b"inf") or b"inf," in data or b"inf]" in data or b"inf}" in data:
        return jsontext.dumps(value).encode()
    return data


def in_steps(path: str, data: bytes) -> Generator[None, None, None]:
    """As `files.write_atomic`, but it yields between blocks, each of which may take an erase."""
    if len(data) <= BLOCK_BYTES:
        files.overwrite(path, data)
        return
    files.claim(path, len(data))
    draft = files.temporary(path)
    try:
        with open(draft, "wb") as file:
            for start in range(0, len(data), BLOCK_BYTES):
                file.write(data[start : start + BLOCK_BYTES])
                yield
        files.replace(draft, path)
    finally:
        files.remove(draft)
