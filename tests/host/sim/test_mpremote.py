"""Stock mpremote on the port that also carries the JSON messages."""

from tests.harness.command import Terminal, run


def test_exec_cp_ls_and_reset(device, tmp_path):
    device.expect_error("KeyboardInterrupt")
    device.configure_model("http://127.0.0.1:9/v1", api_key="sk-owners-own-key")
    original, copy = tmp_path / "original.bin", tmp_path / "copy.bin"
    original.write_bytes(bytes(range(256)) * 20)

    with device.port_released() as port:
        done = run(
            "mpremote",
            *("connect", port, "exec", "print(6 * 7, 'café')"),
            *("+", "cp", original, ":/flash/data.bin"),
            *("+", "ls", "/flash"),
            *("+", "cp", ":/flash/data.bin", copy),
            *("+", "exec", "print('\\n>', open('/flash/system/settings.json').read())"),
            *("+", "reset"),
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "42 café" in done.stdout
    assert "5120 data.bin" in done.stdout
    assert copy.read_bytes() == original.read_bytes()
    assert '"sealed"' in done.stdout and "sk-owners-own-key" not in done.stdout

    device.wait_for(lambda: device.simulator.boots == 2 and device.simulator.provisioner.is_ready)
    assert device.request("wifi_status")["state"] == "online"
    assert "sk-owners-own-key" not in "".join(device.log)


def test_the_repl_and_a_soft_reset_back_into_the_firmware(device):
    device.expect_error("KeyboardInterrupt")
    with device.port_released() as port, Terminal("mpremote", "connect", port, "repl") as terminal:
        terminal.wait_until_raw()
        terminal.type("\x03")
        terminal.wait_for(">>> ")
        terminal.type("print(6 * 7)\r")
        terminal.wait_for("42")
        terminal.type("\x04")
        terminal.wait_for("Wi-Fi: online")
        terminal.type("\x1d")
        assert terminal.status() == 0
    assert device.request("ping")["type"] == "pong"
