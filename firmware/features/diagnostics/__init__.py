"""Diagnostics: the tool hw_diag, and the checks and commands behind `tabclaw doctor`."""

from typing import TYPE_CHECKING

from firmware.features.diagnostics import declared as declared

if TYPE_CHECKING:
    from firmware.features.diagnostics.bench import Bench
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    from firmware.features.diagnostics import checks, peripheral_checks

    devices, clock, doctor = parts.board.devices, parts.clock, parts.doctor

    def load_commands() -> list[Command]:
        from firmware.features.diagnostics.commands import diagnostic_commands

        return diagnostic_commands(devices, clock, doctor, load_bench)

    def load_bench() -> Bench:
        from firmware.features.diagnostics.bench import Bench

        return Bench(parts.attempt, parts.commands, parts.conversations, parts.events)

    def group() -> Group:
        from firmware.features.diagnostics import tools
        from firmware.features.gpio import Gpio

        pin = tools.PinAction(parts.feature(Gpio).pins, parts.registry)
        hw_diag = tools.hw_diag(devices, clock, parts.card, parts.imu, parts.audio, pin)
        return tools.group(parts.registry, hw_diag)

    parts.registry.add_group_when_needed("hardware", group)
    checks.add_all(doctor, parts.attempt, devices, clock, parts.wifi)
    peripheral_checks.add_all(doctor, parts.card, parts.imu, parts.camera, parts.audio)
    parts.commands.add_later(load_commands)
