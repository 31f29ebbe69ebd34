"""Unattended calls must not push everything else out of the audit log."""


def routine_calls():
    from system import files
    from system.stored import SYSTEM
    from tools_registry.audit import Audit
    from tools_registry.tool import DESTRUCTIVE, SENSITIVE, WRITE, Action

    class Clock:
        is_set, seconds = False, 0

        def uptime_s(self):
            return self.seconds

    files.make_folders(SYSTEM)
    clock = Clock()
    audit = Audit(clock)
    for minute in range(90):
        clock.seconds = 60 * minute
        for tool, risk, summary in (
            ("modbus", SENSITIVE, "Read volts"),
            ("modbus", SENSITIVE, "Read watts"),
            ("log", WRITE, f"Append {minute}"),
            ("gpio", DESTRUCTIVE, "On" if 10 <= minute < 40 else "Off"),
        ):
            audit.record_routine(tool, tool, Action(risk, summary), "once", "grant", 0)
    return [[each["summary"], each.get("repeats", 0)] for each in reversed(audit.latest(100))]


def test_repeats_are_counted_for_an_hour_and_every_change_is_recorded(micropython):
    first = [["Read volts", 0], ["Read watts", 0], ["Append 0", 0], ["Off", 0]]
    later = [["Read volts", 59], ["Read watts", 59], ["Append 60", 59]]
    assert micropython(routine_calls) == first + [["On", 9], ["Off", 29]] + later
