# title: Dashboard
# version: 1.0
# icon: chart
# color: #1F9D74
# permissions: tool:get_status
"""The device's clock, speed, memory, storage and network, live."""

import time

import claw
from claw import ui

REFRESH_MS = 2000
POINTS = 20

history = [0] * POINTS


def card(parent: int, caption: str, name: str) -> int:
    box = ui.column(parent=parent, bg="color.surface", pad=28, gap=4, radius=30, grow=1)
    ui.label(caption, role="small", color="color.muted", parent=box)
    ui.label("…", role="heading", parent=box, name=name)
    return box


def size(count: int) -> str:
    return f"{count / 1048576:.1f} MB" if count >= 1048576 else f"{count // 1024} kB"


def duration(seconds: int) -> str:
    minutes = seconds // 60
    return (
        f"{minutes // 60} h {minutes % 60} min"
        if minutes >= 60
        else f"{minutes} min {seconds % 60} s"
    )


def refresh() -> None:
    asked = time.ticks_ms()
    try:
        status = claw.tools.call("get_status")
    except OSError as error:
        ui.set_text("day", f"Cannot read the device: {error}")
        ui.cancel(timer)
        return
    ui.set_text("time", status["time"][11:16] if status["weekday"] else "--:--")
    ui.set_text("day", status["weekday"] or "The clock is not set")
    history[:] = history[1:] + [time.ticks_diff(time.ticks_ms(), asked)]
    ui.set_text("response", f"{history[-1]} ms")
    ui.set_value("history", history)
    ui.set_text("free", size(status["heap_free"]))
    ui.set_text("storage", size(status["flash_free"]))
    ui.set_text("uptime", duration(status["uptime_s"]))
    is_online = status["wifi"] == "online"
    ui.set_text("wifi", "Online" if is_online else "Offline")
    ui.set_color("wifi", "color.success" if is_online else "color.warning")


clock = ui.column(gap=4, pad=20)
ui.label("--:--", role="numerals", align="center", parent=clock, name="time")
ui.label("", align="center", color="color.muted", parent=clock, name="day")
response = card(ui.column(grow=1), "Response time", "response")
ui.chart(history, "bar", min=0, parent=response, color="color.success", grow=1, name="history")
first, second = ui.row(), ui.row()
card(first, "Free memory", "free")
card(first, "Free storage", "storage")
card(second, "Wi-Fi", "wifi")
card(second, "Running for", "uptime")

timer = ui.every(REFRESH_MS, refresh)
ui.after(10, refresh)  # After the first frame, so the screen is up while permission is asked.
claw.run()
