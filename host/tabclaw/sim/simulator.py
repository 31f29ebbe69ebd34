"""One simulated Tab5: its power, and the processes that run while the power is on."""

import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tabclaw.errors import UserError
from tabclaw.sim.build import Build
from tabclaw.sim.display import launcher
from tabclaw.sim.frame import Frame
from tabclaw.sim.hardware import Hardware, resets, wire
from tabclaw.sim.hardware.slots import Slots
from tabclaw.sim.log import Log, SerialLog
from tabclaw.sim.processes import ProcessGroup
from tabclaw.sim.provisioner import Provisioner
from tabclaw.sim.serial_port import SerialPort
from tabclaw.sim.state import State

DEFAULT_HEAP_BYTES = 8 * 1024 * 1024
LVGL_HEAP_BYTES = 2 * 1024 * 1024  # What a Tab5 has on top, and device speed fills with ballast.
BOOT_TIMEOUT_S = 60

_RESET_STATUS = 75  # How the interpreter exits on `machine.reset()`.
_CALIBRATIONS = 8  # The best counts, as the display scales its times to its best too.
_FAILURE_LOG_LINES = 20
_MAX_CRASHES = 10  # Between two presses of the power button. A Tab5 would go on for ever.


@dataclass(frozen=True)
class Options:
    heap_bytes: int = DEFAULT_HEAP_BYTES
    source: Path | None = None  # Run this firmware tree in place of the frozen one.
    fresh: bool = False  # Store no Wi-Fi, as on a device out of its box.
    examples: bool = True  # If not, a new flash starts with no apps, as if they were deleted.
    knows_time: bool = True  # If not, the clock's battery is flat and the time server silent.
    isolated: bool = False  # Reach nothing but loopback.
    wrap_after_ms: int | None = None  # When the ticks first wrap, if not a second after boot.
    device_speed: bool = False
    trace: Path | None = None  # At device speed, each boot writes there where its time goes.


class Simulator:
    """Starts with the power off. Close it, or use it in a `with`."""

    def __init__(self, build: Build, folder: Path, options: Options) -> None:
        self._build = build
        self._options = options
        with ExitStack() as stack:
            self.state = stack.enter_context(closing(State(folder)))
            self.frame = stack.enter_context(closing(Frame(self.state.folder)))
            self.serial = stack.enter_context(closing(SerialPort()))
            self.hardware = Hardware(
                self.state.mac, isolated=options.isolated, knows_time=options.knows_time
            )
            stack.callback(self.hardware.close)
            self.watchdog = stack.enter_context(closing(resets.Watchdog(self._bite)))
            self.slots = Slots(self.state.folder, build.interpreter)
            self._resources = stack.pop_all()
        self.retained = resets.Retained()
        self.hardware.parts.update(watchdog=self.watchdog, slots=self.slots, retained=self.retained)
        self.hardware.panel.on_light = self.frame.set_backlight
        self.hardware.switches.on_power_off = self._cut_own_power
        self.log = Log()
        self.provisioner = Provisioner(
            self.hardware.interrupts, not options.fresh, options.knows_time, options.examples
        )
        self.hardware.parts["provisioner"] = self.provisioner
        self.boots = 0
        self.interpreter_pid = 0
        self._serial_log = SerialLog(self.log)
        self._switch = threading.RLock()  # One press of the power button at a time.
        self._starting = threading.Lock()  # A cut never lands among half-started processes.
        self._has_power = self._is_bitten = False
        self._group: ProcessGroup | None = None
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_on(self) -> bool:
        return self._has_power

    def power_on(self) -> None:
        with self._switch:
            if self._has_power:
                return
            self.power_off()  # Waits for the remains of a crash.
            self.serial.discard_input()
            self.retained.power_on()
            self._serial_log = SerialLog(self.log)
            self._has_power = True
            self._thread = threading.Thread(target=self._run, name="simulator", daemon=True)
            self._thread.start()

    def power_off(self) -> None:
        """A real cut: the firmware gets no warning."""
        with self._switch:
            self._cut_own_power()
            if self._thread:
                self._thread.join()

    def wait_until_ready(self) -> None:
        """Returns once the firmware runs, Wi-Fi has settled and the clock is set."""
        deadline = time.monotonic() + BOOT_TIMEOUT_S
        with self.provisioner.lock:
            while not self.provisioner.is_ready:
                if not self.is_on or self._serial_log.is_at_repl or time.monotonic() > deadline:
                    lines = self.log.lines()[-_FAILURE_LOG_LINES:]
                    raise UserError("\n  ".join(["The firmware did not start. Its log:", *lines]))
                self.provisioner.lock.wait(0.05)

    def close(self) -> None:
        self.power_off()
        self._resources.close()

    def _run(self) -> None:
        try:
            crashes = 0
            while crashes < _MAX_CRASHES:
                self._is_bitten = False
                status = self._boot()
                if status is None or not self._has_power:
                    self.log.add("[simulator] Power off")
                    break
                self.retained.cause = resets.WATCHDOG if self._is_bitten else resets.HARD
                if status != _RESET_STATUS and not self._is_bitten:
                    self.log.add(f"[error] The interpreter stopped with status {status}.")
                    crashes += 1
                    # A fault restarts the device, as a panic does. A kill or an exit does not.
                    is_fault = status < 0 and status != -signal.SIGKILL
                    if not is_fault and not self.slots.is_on_trial:
                        break
        except OSError as error:
            self.log.add(f"[error] The simulator cannot run: {error}")
        finally:
            self._has_power = False

    def _cut_own_power(self) -> None:
        """Unlike `power_off`, it does not wait for the boot to end, and so the boot may call it."""
        with self._starting:
            self._has_power = False
            if self._group:
                self._group.kill()

    def _bite(self) -> None:
        with self._starting:
            if self._group:
                self.log.add("[simulator] The watchdog bit")
                self._is_bitten = True
                self._group.kill()

    def _boot(self) -> int | None:
        """Runs the firmware once, and returns the interpreter's exit status."""
        with ExitStack() as boot:
            boot.callback(self.hardware.reset)
            boot.callback(self.frame.blank)
            listeners = boot.enter_context(ExitStack())
            with self._starting:
                if not self._has_power:
                    return None
                self.log.add("[simulator] Booting")
                self.boots += 1
                self._serial_log = SerialLog(self.log)
                self._group = group = ProcessGroup()
                boot.callback(self._end_processes, group)
                interpreter = self._start_processes(group, listeners)
            assert interpreter.stdin and interpreter.stdout
            self.serial.relay(
                interpreter.stdin.fileno(), interpreter.stdout.fileno(), self._serial_log.feed
            )
            return interpreter.wait()

    def _start_processes(
        self, group: ProcessGroup, listeners: ExitStack
    ) -> subprocess.Popen[bytes]:
        hardware, firmware_hardware = socket.socketpair()
        wired, firmware_wired = socket.socketpair()
        display, firmware_display = socket.socketpair()
        interrupts, firmware_interrupts = socket.socketpair()
        listeners.enter_context(self.hardware.interrupts.wired_to(interrupts))
        errors, child_errors = os.pipe()
        for thread in (
            threading.Thread(target=self.hardware.serve, args=(hardware, self._log_error)),
            threading.Thread(target=wire.serve, args=(wired, self.hardware.parts, self._log_error)),
            threading.Thread(target=self._copy_to_log, args=(errors,)),
        ):
            thread.daemon = True
            thread.start()
            listeners.callback(thread.join)
        # The children's ends close here, so that each side sees the other's exit.
        with (
            firmware_hardware,
            firmware_wired,
            firmware_interrupts,
            display,
            firmware_display,
            open(child_errors, "wb"),
        ):
            launcher.start(self._build, self.frame.path, display, child_errors, group.id)
            fds = [firmware_hardware.fileno(), firmware_display.fileno(), firmware_wired.fileno()]
            fds.append(firmware_interrupts.fileno())
            command = self._program()
            command += ["--flash", self.state.flash, "--card", self.state.card]
            command += ["--hardware-fd", fds[0], "--display-fd", fds[1], "--wire-fd", fds[2]]
            command += ["--interrupt-fd", fds[3]]
            command += ["--source", self._options.source] if self._options.source else []
            if self._options.wrap_after_ms:
                command += ["--wrap-after-ms", self._options.wrap_after_ms]
            interpreter = group.start(
                command, (subprocess.PIPE, subprocess.PIPE, child_errors), fds
            )
        self.interpreter_pid = interpreter.pid
        return interpreter

    def _program(self) -> list[str | int | Path]:
        program, options = self.slots.boot(), self._options
        if options.device_speed and program == self._build.interpreter:
            command: list[str | int | Path] = [self._build.counting]
            command += ["--device-speed", min(_pystone_ns(program) for _ in range(_CALIBRATIONS))]
            command += ["--heap", options.heap_bytes + LVGL_HEAP_BYTES]
            return command + (["--trace", options.trace] if options.trace else [])
        if options.device_speed:
            self.log.add("[simulator] An update's image counts no work, so it runs at full speed")
        return [program, "--heap", options.heap_bytes]

    def _end_processes(self, group: ProcessGroup) -> None:
        with self._starting:
            self._group = None
        group.close()

    def _log_error(self, message: str) -> None:
        self.log.add("[error] " + message)

    def _copy_to_log(self, fd: int) -> None:
        lines = SerialLog(self.log)
        with open(fd, "rb", buffering=0) as stream:
            while data := stream.read(4096):
                lines.feed(data)


def _pystone_ns(interpreter: Path) -> int:
    """This computer's speed just now. The interpreter ends when its input does, so that is held."""
    command = [str(interpreter), "--flash", os.devnull, "--calibrate", "on"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        return int(process.stdout.read())
