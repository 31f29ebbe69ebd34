"""LVGL's binding. Widgets are told apart from other values; their methods are not checked."""

from typing import Any

class obj:
    FLAG: Any
    def __init__(self, parent: obj | None = None) -> None: ...
    def __getattr__(self, name: str) -> Any: ...

def __getattr__(name: str) -> Any: ...
