"""Where the firmware tree and the caches live."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the firmware tree inside the package; a checkout has it two levels up.
TREE = _PACKAGE / "tree" if (_PACKAGE / "tree").is_dir() else _PACKAGE.parents[1]
EXAMPLES = TREE / "apps" / "examples"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tabclaw"
# Those of TREE that hold the firmware.
FOLDERS = (
    "firmware",
    "boards",
    "channels",
    "tools_registry",
    "apps",
    "ui",
    "agent",
    "memory",
    "drivers",
    "system",
)


def state_home() -> Path:
    """Holds the default simulator's flash, and a card for each simulator that is running."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "tabclaw"
