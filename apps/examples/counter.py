# title: Counter
# version: 1.0
# icon: plus
# color: #4A59E7
"""Counts taps, and remembers the count."""

import claw
from claw import ui


def add() -> None:
    claw.state.set("count", claw.state.get("count", 0) + 1)
    ui.set_text(count, str(claw.state.get("count")))
    print("count is", claw.state.get("count"))


middle = ui.column(justify="center", grow=1)
count = ui.label(str(claw.state.get("count", 0)), "numerals", "center", parent=middle, name="count")
ui.button("Add one", on_tap=add, name="add")
claw.run()
