"""`tabclaw release`, and the stored formats."""

import hashlib
import struct

from tabclaw.paths import TREE
from tests.harness.feed import OLD

FORMATS = TREE / "tests/formats"


def esp_image(revision=0, chip=0x12, version=OLD):
    header = struct.pack("<B11xHxH6xB8xI", 0xE9, chip, revision, 1, 0xABCD5432)
    body = header + version.encode() + bytes(100)
    return body + hashlib.sha256(body).digest()


def test_a_new_key_signs_a_feed_that_the_device_accepts(device, kit, feed, monkeypatch, tmp_path):
    monkeypatch.setenv("TABCLAW_KEY_PASSPHRASE", "correct horse")
    made = kit.json("release", "keygen")
    assert (tmp_path / made["private"]).stat().st_mode & 0o077 == 0
    assert "never replaced" in kit.failure("release", "keygen")
    (tmp_path / "old.bin").write_bytes(esp_image())
    (tmp_path / "new.bin").write_bytes(esp_image(revision=300))
    signed = kit.json("release", "sign", "old.bin", "new.bin", "--simulator", "--out", feed.folder)
    assert list(signed["images"]) == ["tab5", "tab5x", "sim"]

    monkeypatch.delenv("TABCLAW_KEY_PASSPHRASE")
    assert "passphrase" in kit.failure("release", "sign", "old.bin")
    public = tmp_path / "saved.pub"
    public.write_bytes(
        b"\xef\xbb\xbf" + (tmp_path / made["public"]).read_bytes().replace(b"\n", b"\r\n")
    )
    assert made["id"] in kit("release", "trust", "--key", public, "--feed", feed.url).out
    assert device.request("update", op="check")["state"] == "current"
    assert kit.json("release", "revoke", made["id"]) == kit.json("release", "keys") == {"keys": []}


def test_what_cannot_be_an_update_is_not_signed(kit, tmp_path):
    assert "release keygen" in kit.failure("release", "sign", "--simulator")
    kit("release", "keygen")
    for data, message in (
        (b"", "not an ESP32-P4 application"),
        (esp_image(chip=0x0D), "not an ESP32-P4 application"),
        (esp_image()[:-1], "cut short"),
        (esp_image(version="0.0.1"), "is not version " + OLD),
        (bytes(7_000_000), "larger than a slot"),
    ):
        (tmp_path / "image.bin").write_bytes(data)
        assert message in kit.failure("release", "sign", "image.bin")
    assert "not a key" in kit.failure("release", "sign", "image.bin", "--key", "image.bin")
    assert not (tmp_path / "feed").exists()


def test_format_1_is_still_read(micropython):
    def read(keys, record, manifest):
        from firmware.features.updates import feed, trial
        from system import files, signed
        from system.net import parse_url

        files.make_folders("/flash/system")
        files.write_atomic("/flash/system/trusted_keys.json", keys.encode())
        files.write_atomic("/flash/system/update.json", record.encode())
        fields, signer = signed.verified(manifest.encode(), "firmware", "It")
        release = feed.Release(fields, signer, parse_url("https://feed.test/a/m.json"), "tab5")
        attempt = type("Attempt", (), {})()
        is_running = trial.UpdateTrial(attempt, None, None, []).is_running
        return release.version, release.signer, str(release.url), is_running

    names = ("trusted-keys-1", "update-1", "update-manifest-1")
    samples = [(FORMATS / f"{name}.json").read_text() for name in names]
    url = "https://feed.test/a/tabclaw-1.2.3-tab5.bin"
    assert micropython(read, *samples) == ["1.2.3", "Sample", url, True]
