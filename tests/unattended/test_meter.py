"""A day of samples from a real Modbus server, beside the open chart and a busy agent."""

import asyncio
import csv
import io
import struct
import threading
from contextlib import contextmanager

from pymodbus.server import ModbusSerialServer
from pymodbus.simulator import DataType, SimData, SimDevice

from tests.harness.inside import probed
from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.harness.time_travel import set_world_time
from tests.torture.conftest import IS_FULL

REQUEST = "Log this Modbus meter every minute, chart the day, and warn me above 3 kW."
MINUTES = 1440 if IS_FULL else 48


@contextmanager
def meter(device, watts):
    words = list(struct.unpack(">HH", struct.pack(">f", watts)))
    registers = SimDevice(1, [SimData(12, values=words, datatype=DataType.REGISTERS)])

    async def start():
        server = ModbusSerialServer(registers, port=device.hardware.rs485.path)
        await server.serve_forever(background=True)
        return server

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(start())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield
    finally:
        asyncio.run_coroutine_threadsafe(server.shutdown(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def let_a_run_come(parts):
    """Skips the idle part of a minute. The scheduler alone decides what runs."""
    from firmware.features.schedule.scheduler import Scheduler

    [job] = parts.feature(Scheduler).jobs.all()
    due, ended = job.next_run, job.runs + job.misses
    parts.clock._booted -= due - parts.clock.now()
    parts.clock.set(due)
    await parts.events.until(("job_finished",), lambda: job.runs + job.misses > ended)
    return job.result if job.result == "ok" else job.detail, parts.clock.iso()


def test_a_day_has_no_gap(built, tmp_path, owner_of, model):
    with probed(built, tmp_path, let_a_run_come) as device:
        owner, screen = owner_of(device), Screen(device)
        device.hardware.time_server.answers = False

        def log(minutes, watts):
            with meter(device, watts):
                runs = [device.request("probe")["result"] for _ in range(minutes)]
            assert {result for result, _ in runs} == {"ok"}
            return runs[-1][1]

        logging, source, chart = owner.examples("meter_logging")
        setting = call("schedule", **logging, source=source)
        [asked] = owner.requests(REQUEST, "meter_logging", setting)
        assert "modbus (read 1)" in asked
        assert device.request("app_push", name="meter", source=chart)["ok"]
        screen.open("Meter")
        screen.tap("Allow")
        screen.wait_for_text("No samples yet")

        quarter, model_calls = MINUTES // 4, len(model.requests)
        log(quarter, 1200)
        model.script(say("A long answer").held())
        request_id = device.submit("Think hard")
        model.wait_until_held()
        now = log(quarter, 3400)
        screen.wait_for_text("Power is at 3.4 kW.")
        model.release()
        device.finish(request_id)
        device.wait_for(lambda: owner.reads()[-1] == "Power is at 3.4 kW.")

        device.power_off()
        set_world_time(device, now)
        device.hardware.time_server.answers = False
        device.power_on()
        screen.open("Meter")
        log(quarter, 3100)
        log(quarter, 800)
        screen.home()
        screen.open("Meter")
        screen.wait_for_text("peak 3.40 kW")
        assert screen.findings() == []

        assert len(model.requests) == model_calls + 1
        assert len([each for each in owner.reads() if each.startswith("Power is")]) == 1
        download = Lan(device).request("GET", "/api/files/csv?path=/sdcard/agent/logs/meter")
        rows = list(csv.DictReader(io.StringIO(download.body.decode("utf-8-sig"))))
    assert [row["kw"] for row in rows] == [
        kw for kw in ("1.2", "3.4", "3.1", "0.8") for _ in range(quarter)
    ]
    first = int(rows[0]["unix"])
    assert [round((int(row["unix"]) - first) / 60) for row in rows] == list(range(MINUTES))
