"""How quickly a script reads a pin."""

import pytest

READS = """
import claw, time
claw.gpio.read(53)  # The first loads the code, and is audited.
began = time.ticks_ms()
for _ in range(30):
    claw.gpio.read(53)
print(time.ticks_diff(time.ticks_ms(), began))
"""


@pytest.mark.parametrize("speed", ["full", "a Tab5's"])
def test_reads(boot, figure, speed):
    device = boot(device_speed=speed != "full")
    ran = device.tool("script_run", source=READS, permissions=["tool:gpio read 53"])
    figure(f"30 reads of a pin, at {speed} speed", int(ran["output"]), "ms", at_most=1000)
