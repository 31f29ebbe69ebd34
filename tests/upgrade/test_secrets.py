"""The first release's secrets are sealed, and a lost key costs only those."""

import lzma

from tests.harness.model_server import say
from tests.harness.screen import Screen
from tests.upgrade.make_image import FORMATS

SECRETS = (b"sk-test-0123456789", b"sk-sample", b"sample-token", b"1:sample", b'"contexts"')


def test_the_first_releases_flash_is_sealed_and_outlives_its_key(boot, model):
    device = boot(on=False)
    screen, flash = Screen(device), device.simulator.state.flash
    flash.write_bytes(lzma.decompress((FORMATS / "flash-0.1.0.img.xz").read_bytes()))
    assert all(secret in flash.read_bytes() for secret in SECRETS)
    device.power_on()
    device.wait_for(lambda: "old copies are overwritten" in "".join(device.log))
    assert [secret for secret in SECRETS if secret in flash.read_bytes()] == []
    device.power_cycle()
    before = device.request("llm_config_get")
    assert before["has_key"]
    assert device.request("mcp_server", op="list")["servers"][0]["has_token"]

    device.power_off()
    flash.with_name("nvs.img").unlink()
    device.power_on()
    screen.wait_for_text("Enter them again")
    after = device.request("llm_config_get")
    assert (after["model"], after["has_key"]) == (before["model"], False)
    assert device.request("mcp_server", op="list")["servers"] == []
    device.configure_model(model.url, api_key="sk-entered-again")
    device.power_cycle()
    model.script(say("Hello."))
    assert device.ask("Hello")["last_reply"] == "Hello."
    assert b"sk-entered-again" not in flash.read_bytes()
