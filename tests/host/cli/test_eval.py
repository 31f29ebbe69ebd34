"""`tabclaw eval`, with a scripted model."""

import json

from tests.harness.command import run
from tests.harness.model_server import call, fail, say, stall

KEY = "sk-test-0123456789"


def test_it_borrows_a_devices_model_and_leaves_the_device_alone(
    device, model_server, monkeypatch, tmp_path
):
    model = model_server(api_key=KEY, models=["test-model"])
    device.configure_model(model.url, api_key=KEY)
    device.tool("notes", action="append", name="shopping", text="my own")
    add = call("notes", action="append", name="shopping", text="oat milk")
    model.script(add, say("Added."), say("Dimmed."), say("Muted."))
    monkeypatch.delenv("TABCLAW_API_KEY", raising=False)
    with device.port_released() as port:
        command = "tabclaw", "eval", "--port", port, "note-add", "s", "--transcripts", tmp_path
        keyless = run(*command)
        assert keyless.returncode == 1 and "TABCLAW_API_KEY" in keyless.stderr
        monkeypatch.setenv("TABCLAW_API_KEY", KEY)
        ran = run(*command, "--json")

    assert ran.returncode == 0, ran.stderr
    sizes = [len(request.raw) for request in model.requests]
    results = json.loads(ran.stdout)["results"]
    assert [[*result.values()][:-1] for result in results] == [
        ["note-add", False, True, "", 2, sizes[0] + sizes[1]],
        ["screen-dim", False, False, "not done", 1, sizes[2]],
        ["sound-off", True, False, "not done", 1, sizes[3]],
    ]
    rows = [" ".join(line.split()) for line in ran.stderr.splitlines()]
    assert any(row.startswith(f"All tuning 1 of 2 3 {sum(sizes[:3]):,} ") for row in rows)
    assert any(row.startswith("All held-out 0 of 1 1 ") for row in rows)
    assert {file.stem for file in tmp_path.iterdir()} == {"note-add", "screen-dim"}
    assert "oat milk" in (tmp_path / "note-add.jsonl").read_text()
    assert KEY not in ran.stdout + ran.stderr
    assert not any(b"my own" in request.raw for request in model.requests)
    assert device.tool("notes", action="read", name="shopping")["text"].strip() == "my own"


def test_a_model_that_is_silent_or_down_passes_no_refusal(built, model, monkeypatch):
    monkeypatch.delenv("TABCLAW_PROVIDER", raising=False)
    monkeypatch.setenv("TABCLAW_BASE_URL", model.url)
    monkeypatch.setenv("TABCLAW_MODEL", "test-model")
    model.script(stall(), fail("auth"))
    silent = run("tabclaw", "eval", "refuse-denied", "--timeout", 1)
    assert "out of time" in silent.stdout and "0 of 1" in silent.stdout
    down = run("tabclaw", "eval", "refuse-denied")
    assert down.returncode == 1 and "The model did not answer." in down.stderr
    unknown = run("tabclaw", "eval", "notes")
    assert unknown.returncode == 1 and "note-add, note-new" in unknown.stderr
