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
    assert "needs its Bot token" in str(device.request("channel_config", name="telegram"))
    device.configure_model(model.url, api_key="sk-entered-again")
    device.power_cycle()
    model.script(say("Hello."))
    assert device.ask("Hello")["last_reply"] == "Hello."
    assert b"sk-entered-again" not in flash.read_bytes()


def test_an_update_on_trial_leaves_the_secrets_plain_for_the_release_before(boot, micropython):
    def store_for_a_trial():
        from system import files
        from system.version import VERSION

        files.make_folders("/flash/system")
        settings = {"stt_api_key": "MARK", "update_trial_s": 3600}
        files.save_record("/flash/system/settings.json", 1, settings)
        update = {"to": VERSION, "slot": "ota_0", "outcome": "switching"}
        files.save_record("/flash/system/update.json", 1, update)

    def read_as_the_release_before():
        from system import files

        return files.load_record("/flash/system/settings.json", 1)

    device = boot(on=False)
    micropython.flash = device.simulator.state.flash
    micropython(store_for_a_trial)
    device.power_on()
    assert device.request("update")["state"] == "trial"
    device.configure_model("http://127.0.0.1:9/v1", api_key="MARK again")
    device.power_off()
    wanted = {"llm_api_key": "MARK again", "stt_api_key": "MARK"}
    assert micropython(read_as_the_release_before).items() >= wanted.items()

    device.power_on()  # The trial is over.
    device.wait_for(lambda: "old copies are overwritten" in "".join(device.log))
    assert b"MARK" not in micropython.flash.read_bytes()
