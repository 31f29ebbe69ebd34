DOCUMENT = """\
---
name: pins_and_relays
description: Switch a relay by a sensor, or alert when a contact opens, unattended.
metadata:
  cap_groups: gpio buses schedule notify
---
Port A (Grove) has the pins 53 (yellow) and 54 (white); `gpio` list gives the M5-Bus's. While
either is in use, Port A cannot do I2C. Pins take 3.3 V and no more. Ask which pin and which
sensor, if the user has not said. Never use an agent job for this: a script costs no model call.

To switch by a reading, call `schedule` with this, and the script as source:

```json
{"action": "add", "name": "Fan", "kind": "interval", "interval_sec": 30, "do": "script",
 "permissions": ["tool:gpio read 16", "tool:gpio write 53"]}
```

```python
import claw
celsius = (claw.gpio.adc(16) - 500) / 10  # A TMP36. adc gives millivolts.
is_on = celsius > (27 if claw.state.get("on") else 28)  # The gap stops it chattering.
claw.gpio.write(53, is_on)  # At each run, as a restart leaves it off.
claw.state.set("on", is_on)
print(celsius, is_on)
```

For a relay that is on at low, write `not is_on`. For another sensor, use claw.tools.call with
`modbus` or `i2c`, and put an example of that call in allow.

To alert on a contact between a pin and ground, which reads high when it is open, call `gpio` and
then `schedule`:

```json
{"action": "watch", "pin": 54, "name": "door", "pull": "up"}
```

```json
{"action": "add", "name": "Door", "kind": "on_event", "trigger_event": "door_high",
 "do": "tool", "tool": "notify", "args": {"text": "The door has opened."}}
```

A script's first result comes to this chat by itself. Tell the user what is set, and on which pins.
"""
