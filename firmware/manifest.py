"""What every board freezes. MicroPython's build runs this from its own folder."""

freeze("../system/shims")
freeze("$(GENERATED_DIR)")  # The firmware itself, among others: see host/tabclaw/generate.
module("misc_pystone.py", base_path="$(MPY_DIR)/tests/perf_bench")
include("$(MPY_DIR)/extmod/asyncio")
