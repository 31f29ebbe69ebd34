"""What the simulator stores on the device, and what it leaves alone."""

import threading
from contextlib import contextmanager

from tabclaw.errors import UserError
from tabclaw.models import ModelConfig
from tabclaw.sim.model_supply import supplied_model

KEY = "sk-supplied-0123456789"


def supply(device, config=None, ready=None, said=None):
    @contextmanager
    def provide(report, stop):
        report("Downloading the model: 40%")
        while ready and not ready.wait(0.02) and not stop.is_set():
            pass
        if config is None:
            raise UserError("The disk is full.")
        yield config

    return supplied_model(device.simulator, (said if said is not None else []).append, provide)


def local(port):
    return ModelConfig(f"http://127.0.0.1:{port}/v1", "small", KEY, "ollama", 4096)


def stored_url(device):
    return device.request("llm_config_get")["base_url"]


def test_a_supplied_model_is_replaced_on_the_next_run_unseen_by_a_client(device):
    for port in (1001, 1002):
        with supply(device, local(port)):
            device.wait_for(lambda port=port: str(port) in stored_url(device))
        device.power_cycle()
    assert {message["type"] for message in device.link.unclaimed} <= {"heartbeat", "wifi"}
    assert KEY not in "".join(device.log)


def test_a_key_alone_gets_its_presets_address(device):
    with supply(device, ModelConfig(api_key=KEY, provider="deepseek")):
        assert device.wait_for(lambda: stored_url(device)) == "https://api.deepseek.com"


def test_progress_reaches_the_status_bar_again_after_a_reboot(device):
    device.subscribe()
    ready = threading.Event()
    with supply(device, local(1001), ready):
        assert device.next_event("status")["text"] == "Downloading the model: 40%"
        device.power_cycle()
        device.subscribe()
        ready.set()
        device.wait_for(lambda: device.next_event("status")["text"] == "")
        assert "1001" in stored_url(device)


def test_the_owners_model_is_kept_even_if_set_during_the_download(device):
    device.subscribe()
    ready = threading.Event()
    with supply(device, local(1001), ready):
        device.next_event("status")
        device.configure_model("http://127.0.0.1:2002/v1")
        ready.set()
        assert device.next_event("status")["text"] == ""
    device.power_cycle()
    said = []
    with supply(device, local(1003), said=said):
        pass
    assert said == ["Keeping the model that was set on the device."]
    assert "2002" in stored_url(device)


def test_a_model_that_cannot_be_had_is_explained(device):
    with supply(device):
        pass
    assert "[warning] The disk is full." in device.log
    assert device.simulator.provisioner.status.startswith("No model")


def test_a_fresh_device_has_no_wifi(boot):
    assert boot(fresh=True).request("wifi_status")["state"] == "unconfigured"


def test_a_stored_network_that_fails_is_replaced_only_when_the_simulator_starts(boot, tmp_path):
    first = boot(state=tmp_path)
    first.request("wifi_config", ssid="")
    first.request("wifi_config", **{"ssid": "Workshop", "pass": "not the one"})
    first.power_cycle()
    assert first.request("wifi_status")["state"] == "failed"
    first.simulator.close()
    wifi = boot(state=tmp_path).request("wifi_status")
    assert (wifi["state"], wifi["ssid"]) == ("online", "Simulator")
