"""The names of Python's `collections.abc`, for annotations only."""

from typing import __getattr__ as __getattr__  # type: ignore[attr-defined]
