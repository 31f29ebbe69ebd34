"""`--device-speed`. Its clock counts work, so these figures hold on any computer."""

import time

from tabclaw.sim.trace import FRAME, Trace, call_tree, profile

BUSY_SCRIPT = """
import time
began = time.ticks_ms()
for n in range(20000): pass
print(time.ticks_diff(time.ticks_ms(), began))
"""


def test_work_takes_a_tab5s_time_and_the_trace_says_where(boot, tmp_path):
    began = time.monotonic()
    device = boot(device_speed=True, trace=tmp_path / "trace")
    trace = Trace(tmp_path / "trace")

    assert 3000 < 1e9 / device.request("bench", op="processor")["pystone_ns"] < 4400
    flash = device.request("bench", op="flash")
    assert (flash["erase_us"] // 1000, round(flash["write_us"], -3)) == (45, 8000)
    assert int(device.tool("script_run", source=BUSY_SCRIPT)["output"]) > 20
    assert device.simulator.watchdog.timeout_ms

    turns = trace.turns()
    assert turns[-1].end_ms < 1000 * (time.monotonic() - began) + 20  # It really slept.
    assert any(turn.calls_of(FRAME) for turn in turns)
    erasing = next(turn for turn in turns if turn.calls_of("constants.py:of_flash"))
    assert "firmware/features/diagnostics/constants.py:of_flash" in erasing.holder()
    assert erasing.ms_in("[flash erase]") == 4 * 45
    for text in (profile(turns, 1000), call_tree(turns, 0)):
        assert "ui/shell.py:run" in text and "boards/sim/" not in text
