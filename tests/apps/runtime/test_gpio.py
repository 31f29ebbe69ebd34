"""claw.gpio, in scripts and apps."""

THERMOSTAT = """
import claw
for _ in range(30):
    celsius = (claw.gpio.adc(54) - 500) / 10
    claw.gpio.write("fan", celsius > 28)
print(celsius, claw.gpio.read(54))
"""
PERMISSIONS = ["tool:gpio read 54", "tool:gpio write 53"]


def test_a_script_sets_an_output_that_outlasts_it_and_is_audited_once(device):
    wires = device.hardware.gpio
    device.tool("gpio", action="name", pin=53, name="fan")
    wires.apply_millivolts(54, 790)
    for _ in range(2):
        ran = device.tool("script_run", source=THERMOSTAT, permissions=PERMISSIONS)
        assert ran["output"].split() == ["29.0", "0"]
    assert wires.driven(53) is True
    audited = [each for each in device.request("audit")["entries"] if each["by"] != "usb"]
    assert [each["summary"] for each in audited] == ["Drive GPIO53 (fan) high", "Read GPIO54"]

    device.tool("gpio", action="name", pin=53, name="")
    device.tool("gpio", action="name", pin=16, name="fan")
    refused = device.call_tool("script_run", source=THERMOSTAT, permissions=PERMISSIONS)
    assert "permission tool:gpio write 16" in refused["err"]
    assert wires.driven(16) is None


def test_the_owners_limits_and_bad_arguments_reach_a_script(inside):
    async def attempts(parts, calls):
        async def attempt(call):
            source = "from claw import gpio\nprint(gpio." + call + ")"
            run = parts.apps.launch_script(source.encode(), permissions=["tool:gpio"])
            await run.wait()
            return run.crash["error"] if run.crash else run.state

        told = []
        for call in calls:
            told += [await attempt(call)]
        parts.settings.set("autonomy", "read_only")
        told += [await attempt("pwm(53, 5)"), await attempt("read(53)")]
        parts.settings.set("tool_groups_off", "gpio")
        told.append(await attempt("read(53)"))
        return told

    wanted = {
        "pwm(53, 12.5, frequency=50)": "finished",
        "write(53, 2)": "1 or True for high",
        "write(31, 1)": "held by the internal I2C bus",
        "write([53], 1)": "No pin is called",
        "write(True, 1)": "No pin is called",
        "pwm(53, 101)": "from 0 to 100",
        "read(2, 'sideways')": "down, none, up",
        "adc(2)": "has no ADC",
        "on_change(53, print)": "is an output",
    }
    told = inside(attempts, list(wanted))
    for said, part in zip(
        told, [*wanted.values(), "read-only", "finished", "switched off"], strict=True
    ):
        assert part in said


def test_an_apps_edges_need_a_yes_and_end_with_it(apps):
    screen, device, wires = apps.screen, apps.device, apps.device.hardware.gpio
    apps.show(
        """
        status = ui.label("Ready")
        def listen():
            claw.gpio.on_change(2, lambda level: ui.set_text(status, f"2: {level}"))
            claw.gpio.on_change(54, lambda level: ui.set_text(status, f"54: {level}"))
            ui.set_text(status, "Listening")
        ui.button("Listen", on_tap=listen)
        claw.run()
    """,
        header="# permissions: tool:gpio read 2, tool:gpio read 54\n",
    )
    device.tool("gpio", action="watch", pin=54)
    screen.tap("Listen")
    screen.wait_for_text("(read 54)")
    screen.tap("Allow")
    screen.wait_for_text("Listening")
    for pin, level, shown in ((2, False, "2: 0"), (2, None, "2: 1"), (54, False, "54: 0")):
        wires.apply(pin, level)
        screen.wait_for_text(shown)
    device.request("app_stop")
    modes = {each["pin"]: each["mode"] for each in device.tool("gpio", action="list")["pins"]}
    assert (modes[2], modes[54]) == ("free", "watch")
    count = wires.interrupt_count
    wires.apply(2, True)
    wires.apply(2, False)
    assert wires.interrupt_count == count


def test_a_blinking_light_does_not_fill_the_audit_log(device):
    source = """import claw
for count in range(100):
    claw.gpio.write(53, count % 2)
claw.tools.call("gpio", action="pwm", pin=53, value=25)
"""
    device.tool("script_run", source=source, permissions=["tool:gpio"])
    assert device.hardware.gpio.wave(53) == (25, 1000)
    entries = device.request("audit")["entries"]
    levels = ["Drive GPIO53 high", "Drive GPIO53 low"] * 4
    assert [each["summary"] for each in entries[1:-1]] == ["Go on with “gpio write 53”", *levels]
    assert entries[0]["repeats"] == 91
