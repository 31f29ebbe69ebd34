DOCUMENT = """\
---
name: meter_logging
description: Log a Modbus meter or a sensor on the SD card, warn past a limit, and chart the day.
metadata:
  cap_groups: buses card schedule apps
---
1. Ask for the meter's model or register, if the user has not said. Read it once with `modbus`,
   and see that the value is plausible. Many give a float in two registers, as below.
2. Call `schedule` with this, and the script as source. Never use an agent job: a script costs no
   model call. Let it raise when the meter is silent: the user is told once, and it tries again.

```json
{"action": "add", "name": "Meter", "kind": "interval", "interval_sec": 60, "do": "script",
 "permissions": ["tool:modbus read 1", "tool:sd_agent_append"]}
```

```python
import claw, struct
read = claw.tools.call("modbus", action="read_input_registers", unit=1, address=12, count=2,
                       timeout_ms=1000)
kw = struct.unpack(">f", struct.pack(">HH", *read["values"]))[0] / 1000
is_high = kw > (2.8 if claw.state.get("high") else 3)
if is_high and not claw.state.get("high"):  # On the change, not at each run.
    claw.notify("Power is at %.1f kW." % kw)
claw.state.set("high", is_high)
claw.log.append("meter", {"kw": round(kw, 3)})  # Last, so that a missing card stops no warning.
print(kw)
```

3. For a chart, make an app from this, as for any app: plan, write, start, check.

```python
# title: Meter
# icon: chart
# permissions: tool:sd_agent_log
import claw
from claw import ui
ui.label("Last 24 hours", role="title")
figures = ui.label("Reading the log", color="color.muted", name="figures")
chart = ui.chart(min=0, h=720, name="day")

def draw():
    try:
        day = claw.log.series("meter", "kw", pick="max")
        ui.set_value(chart, day["values"])
        text = "No samples yet"
        if day["count"]:
            text = "Mean %(mean).2f kW, peak %(max).2f kW, %(count)d samples" % day
    except OSError as error:
        text = str(error)
    ui.set_text(figures, text)

ui.after(10, draw)
ui.every(60000, draw)
claw.run()
```

Answer questions about the log with `sd_agent_log`. The user downloads it as CSV in the Web UI,
under Files, from agent/logs.
"""
