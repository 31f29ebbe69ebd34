"""A simulated device that lives for one task."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from tabclaw.errors import UserError
from tabclaw.link import Link, Message
from tabclaw.models import ModelConfig
from tabclaw.sim.build import Build
from tabclaw.sim.hardware import Hardware
from tabclaw.sim.simulator import Options, Simulator

ZONE = ZoneInfo("Europe/Berlin")
START = datetime(2027, 3, 9, 10, tzinfo=ZONE)  # A Tuesday.


class ToolFailed(UserError):
    """A call over the cable did not succeed."""


class Scratch:
    def __init__(self, link: Link, hardware: Hardware, start: datetime) -> None:
        self.link = link
        self.hardware = hardware
        self.start = start  # What its clock said at power-on.

    def tool(self, tool: str, /, **args: object) -> Message:
        reply = self.link.request("tool_call", id=1, name=tool, args=args)
        if not reply["ok"]:
            raise ToolFailed(f"{tool} failed: {reply['err']}")
        return dict(reply["result"])


@contextmanager
def booted(build: Build, model: ModelConfig, settings: Mapping[str, object]) -> Iterator[Scratch]:
    url = urlsplit(model.base_url)
    options = Options(examples=False, isolated=url.hostname in ("127.0.0.1", "localhost"))
    # A fixed day makes runs comparable, but a certificate is good only around the true one.
    today = datetime.now(ZONE).date()
    start = (
        START if url.scheme == "http" else datetime.combine(today + timedelta(1), START.timetz())
    )
    with (
        tempfile.TemporaryDirectory(prefix="tabclaw-eval-") as folder,
        Simulator(build, Path(folder), options) as simulator,
        Link(simulator.serial.path) as link,
    ):
        hardware = simulator.hardware
        hardware.clock.offset_s = hardware.time_server.offset_s = start.timestamp() - time.time()
        simulator.power_on()
        simulator.wait_until_ready()
        link.request("llm_config", **{key: each for key, each in asdict(model).items() if each})
        link.request(
            "settings", set={"timezone": ZONE.key, "consolidate_memory": False, **settings}
        )
        yield Scratch(link, hardware, start)
