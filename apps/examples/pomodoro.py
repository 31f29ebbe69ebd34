# title: Pomodoro
# version: 1.0
# icon: timer
# color: #D9534F
"""Twenty-five minutes of work, then a break. It keeps time while you are in another app."""

import time

import claw
from claw import ui

ROUNDS = 4
# Each phase's name, minutes and colour.
FOCUS = ("Focus", 25, "color.danger")
BREAK = ("Short break", 5, "color.success")
LONG_BREAK = ("Long break", 15, 0x9CAEFF)
PHASES = (FOCUS, BREAK) * (ROUNDS - 1) + (FOCUS, LONG_BREAK)
CHIME = [(784, 180), (988, 180), (1175, 180), (1568, 450), (0, 300)] * 2
MIDDLE, RADIUS, RING = ui.WIDTH // 2, 316, 22


def seconds_left() -> int:
    """A running timer is stored as the time that it ends, and a paused one as what remains."""
    ends = claw.state.get("ends")
    return int(claw.state.get("left") if ends is None else ends - time.time())


def begin(phase: int) -> None:
    claw.state.set("phase", phase % len(PHASES))
    pause(PHASES[phase % len(PHASES)][1] * 60)


def pause(left: int) -> None:
    claw.state.set("left", left)
    claw.state.delete("ends")
    show()


def toggle() -> None:
    if claw.state.get("ends") is None:
        claw.state.set("ends", time.time() + seconds_left())
        show()
    else:
        pause(seconds_left())


def show() -> None:
    phase, left = claw.state.get("phase"), max(0, seconds_left())
    name, minutes, color = PHASES[phase]
    is_running = claw.state.get("ends") is not None
    ops: list[tuple[object, ...]] = [
        ("arc", MIDDLE, MIDDLE, RADIUS, 0, 360, "color.surface_raised", RING),
        ("arc", MIDDLE, MIDDLE, RADIUS, 0, max(1, left * 6 // minutes), color, RING),
        ("text", MIDDLE, MIDDLE, f"{left // 60:02}:{left % 60:02}", "color.text", "numerals"),
    ]
    for each in range(ROUNDS):
        dot = color if each <= phase // 2 else "color.border"
        ops.append(("circle", MIDDLE + 22 * (2 * each + 1 - ROUNDS), MIDDLE + 140, 11, dot))
    ui.draw("dial", ops)
    ui.set_text("phase", name)
    ui.set_text("round", f"Round {phase // 2 + 1} of {ROUNDS}")
    ui.set_text("toggle", "Pause" if is_running else "Start" if left == minutes * 60 else "Resume")


def tick() -> None:
    if seconds_left() <= 0:
        claw.audio.melody(CHIME)
        begin(claw.state.get("phase") + 1)
    else:
        show()


heading = ui.column(gap=0, justify="center", grow=1)
ui.label("", role="title", align="center", parent=heading, name="phase")
ui.label("", align="center", color="color.muted", parent=heading, name="round")
ui.canvas(ui.WIDTH, ui.WIDTH, name="dial")
ui.column(h=40)
ui.button("Start", on_tap=toggle, name="toggle")
more = ui.row()
ui.button("Reset", lambda: begin(0), "secondary", parent=more, name="reset")
ui.button("Skip", lambda: begin(claw.state.get("phase") + 1), "secondary", parent=more, name="skip")

if claw.state.get("phase") is None:
    begin(0)
elif seconds_left() <= 0:  # It ended while the app was closed.
    begin(claw.state.get("phase") + 1)
show()
ui.every(500, tick)
claw.run()
