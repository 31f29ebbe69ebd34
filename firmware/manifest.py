"""What every board freezes. MicroPython's build runs this from its own folder."""

from pathlib import Path

PACKAGES = ("firmware", "channels", "tools_registry", "apps", "ui", "agent", "memory", "system")
PACKAGES += ("drivers", "boards/tab5")
NOT_MODULES = ("manifest.py", "shims/", "entry/")

for name in PACKAGES:
    folder = Path("..", name)
    files = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.py"))
    marked = [f"{mark.parent.relative_to(folder)}/" for mark in folder.rglob("not_frozen")]
    left_out = NOT_MODULES + tuple(marked)
    package(name, [file for file in files if not file.startswith(left_out)], base_path="..")

package("boards", sorted(path.name for path in Path("../boards").glob("*.py")), base_path="..")
freeze("../system/shims")
freeze("$(GENERATED_DIR)")
module("misc_pystone.py", base_path="$(MPY_DIR)/tests/perf_bench")
include("$(MPY_DIR)/extmod/asyncio")
