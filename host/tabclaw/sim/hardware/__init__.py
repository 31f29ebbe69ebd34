"""The virtual hardware that the firmware reaches through `boards/sim/hardware_link.py`."""

import json
import socket
from collections.abc import Callable

from tabclaw.sim.hardware.audio import Audio
from tabclaw.sim.hardware.battery import Battery
from tabclaw.sim.hardware.buses import SerialLine, Spi
from tabclaw.sim.hardware.camera import Camera, JpegEngines
from tabclaw.sim.hardware.card import CardSlot
from tabclaw.sim.hardware.clock import BatteryClock, TimeServer
from tabclaw.sim.hardware.expanders import Switches
from tabclaw.sim.hardware.gpio import Gpio, PortA
from tabclaw.sim.hardware.i2c import I2cBus
from tabclaw.sim.hardware.imu import Bmi270
from tabclaw.sim.hardware.inputs import Keyboard, Touch
from tabclaw.sim.hardware.interrupts import KEYBOARD, Interrupts
from tabclaw.sim.hardware.network import Dns, Wifi
from tabclaw.sim.hardware.panel import Panel
from tabclaw.sim.hardware.part import Part, Refusal, call
from tabclaw.sim.hardware.ports import Ports
from tabclaw.sim.hardware.rx8130 import Rx8130
from tabclaw.sim.hardware.timeline import Timeline
from tabclaw.sim.hardware.touch_chips import Gt911, St712x


class Identity(Part):
    def __init__(self, mac: str, time_server: str) -> None:
        super().__init__()
        self._facts = {"mac": mac, "time_server": time_server}

    @call
    def read(self) -> dict[str, str]:
        return self._facts


class Hardware:
    """Every part, and the world around the device. It lasts across reboots."""

    def __init__(self, mac: str, *, isolated: bool, knows_time: bool) -> None:
        self.timeline = Timeline()
        self.interrupts = Interrupts()
        self.gpio = Gpio(self.interrupts)
        self.i2c = I2cBus()
        self.port_a = PortA(self.gpio)
        self.switches = Switches(self.i2c)
        self.wifi = Wifi(joins_any_name=not isolated)
        self.wifi.has_power = lambda: self.switches.is_on("wifi")
        self.dns = Dns(self.wifi, isolated)
        self.ports = Ports()
        self.clock = BatteryClock(knows_time)
        self.time_server = TimeServer(answers=knows_time)
        self.touch = Touch()
        self.keyboard = Keyboard(lambda: self.interrupts.fire(KEYBOARD))
        self.panel = Panel(self.switches, self.gpio)
        beside_touch = self.touch, self.panel, self.switches, self.gpio, self.timeline
        self.gt911 = self.i2c.attach(0x14, Gt911(*beside_touch))
        self.st712x = self.i2c.attach(0x55, St712x(*beside_touch))
        self.touch.on_news = self.st712x.interrupt
        self.rtc = self.i2c.attach(0x32, Rx8130(self.clock))
        self.battery = self.i2c.attach(0x41, Battery(self.switches))
        self.card = CardSlot()
        self.imu = self.i2c.attach(0x68, Bmi270(self.timeline))
        self.audio = Audio(self.i2c, self.switches)
        self.camera = Camera(self.i2c, self.switches, self.timeline)
        self.rs485 = SerialLine()
        self.uart = SerialLine()
        self.spi = Spi(self.gpio)
        self.parts: dict[str, Part] = {
            "identity": Identity(mac, self.time_server.address),
            "timeline": self.timeline,
            "gpio": self.gpio,
            "i2c": self.i2c,
            "port_a": self.port_a,
            "rs485": self.rs485,
            "uart": self.uart,
            "spi": self.spi,
            "card": self.card,
            "audio": self.audio,
            "camera": self.camera,
            "jpeg": JpegEngines(),
            "wifi": self.wifi,
            "ports": self.ports,
            "dns": self.dns,
            "touch": self.touch,
            "switches": self.switches,
            "panel": self.panel,
            "keyboard": self.keyboard,
        }

    def reset(self) -> None:
        for part in self.parts.values():
            with part.lock:
                part.reset()

    def serve(self, link: socket.socket, report_misuse: Callable[[str], None]) -> None:
        """Answers one boot's calls, until the firmware's end of `link` closes."""
        try:
            with link, link.makefile("rb") as lines:
                for line in lines:
                    number, name, arguments = json.loads(line)
                    answer = self._answer(name, arguments, report_misuse)
                    link.sendall(f"{number} {json.dumps(answer, ensure_ascii=False)}\n".encode())
        except ConnectionError:
            pass  # The power was cut in mid-call.

    def close(self) -> None:
        self.ports.close()
        self.rs485.close()
        self.uart.close()
        self.time_server.close()

    def _answer(
        self, name: str, arguments: list[object], report_misuse: Callable[[str], None]
    ) -> tuple[object, object]:
        part, _, method = name.partition(".")
        try:
            return None, self.parts[part].answer(method, arguments)
        except Refusal as refusal:
            return refusal.args, None
        except Exception as error:  # Unanswered, the firmware would wait for ever.
            report_misuse(f"{name} was misused: {error!r}")
            return [f"{name} was misused"], None
