"""What a boot costs in processor time and heap.

To compare two checkouts, copy this file into the other and run `make bench ARGS="-k boot_cost"`.
"""

import statistics

from tests.bench.cpu import cpu_ms, processes_of

BOOTS = 15


def test_boot_cost(device, figure):
    """The fixture's own boot, which formats the flash and the card, is not counted."""
    firmware_ms, drawing_ms, heap_bytes = [], [], []
    for _ in range(BOOTS):
        device.power_cycle()
        interpreter = device.simulator.interpreter_pid
        firmware_ms.append(cpu_ms(interpreter))
        drawing_ms.append(sum(cpu_ms(pid) for pid in processes_of(device) if pid != interpreter))
        heap_bytes.append(device.tool("get_status")["heap_used"])
    for name, samples, unit in (
        ("Processor time to ready, firmware", firmware_ms, "ms"),
        ("Processor time to ready, LVGL", drawing_ms, "ms"),
        ("Live heap after a restart", heap_bytes, "bytes"),
    ):
        figure(f"{name}, median", statistics.median(samples), unit)
        figure(f"{name}, least", min(samples), unit)
