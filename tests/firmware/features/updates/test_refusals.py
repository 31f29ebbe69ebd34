"""Feeds and images that must not be installed. Each gets its own error, and changes nothing."""

import hashlib
import json

from tabclaw import signing
from tabclaw.sim import image
from tests.harness.feed import NEW, OLD, confirm, new_key, open_updates, settled, trust


def test_a_bad_feed_says_what_is_wrong_with_it(device, feed):
    def check():
        reply = device.request("update", op="check")
        return reply.get("err", reply["state"])

    assert check() == "not_set_up"
    feed.subscribe(device)
    manifest = feed.folder / "manifest.json"
    good = manifest.read_bytes()
    envelope = json.loads(good)
    for data, expected in (
        (good, "available"),
        (
            b"\xef\xbb\xbf" + json.dumps(envelope, indent=4).replace("\n", "\r\n").encode(),
            "available",
        ),
        (good[:200], "malformed"),
        (b"<html>Sign in to this network</html>", "malformed"),
        (b"[]", "malformed"),
        (b" " * 20_000, "too_large"),
        (good.replace(NEW.encode(), b"7.7.7"), "bad_signature"),
        (json.dumps(envelope | {"signature": ""}).encode(), "bad_signature"),
        (json.dumps(envelope | {"signature": "A"}).encode(), "bad_signature"),
        (json.dumps(envelope | {"format": 2}).encode(), "newer_format"),
    ):
        manifest.write_bytes(data)
        assert check() == expected, data[:80]

    apps_key = new_key()
    trust(device, apps_key, "apps")
    for changes, expected in (
        ({"key": new_key()}, "untrusted_key"),
        ({"key": apps_key}, "untrusted_key"),
        ({"purpose": "apps"}, "bad_signature"),
        ({"version": "0.0.9"}, "older"),
        ({"version": OLD}, "current"),
        ({"version": "0.10.0"}, "available"),
        ({"version": "1.0"}, "malformed"),
        ({"images": {"tab5": {}}}, "wrong_board"),
    ):
        feed.resign(**changes)
        assert check() == expected, changes

    feed.resign()
    feed.answers["/manifest.json"] = b"HTTP/1.1 302 Found\r\nLocation: /manifest.json\r\n"
    feed.answers["/manifest.json"] += b"Connection: close\r\n\r\n"
    assert check() == "redirect_loop"
    feed.answers["/manifest.json"] = feed.answers["/manifest.json"].replace(b": /", b": /moved/")
    assert check() == "available"
    device.request("keys", op="revoke", id=signing.key_id(feed.key.public_key()))
    assert "release" not in device.request("update")
    assert check() == "not_set_up"


def test_a_bad_image_is_never_left_bootable(screen, feed, new_program):
    device, good = screen.device, feed.image.read_bytes()
    feed.subscribe(device)
    open_updates(screen)

    def install(data, is_signed=False):
        feed.image.write_bytes(data)
        signed = data if is_signed else good
        entry = {"url": feed.image.name, "size": len(signed)}
        feed.resign(images={"sim": entry | {"sha256": hashlib.sha256(signed).hexdigest()}})
        screen.tap("Check again")
        confirm(screen)
        reply = settled(device)
        screen.wait_for_text(reply["detail"])
        assert device.simulator.slots.path(1).read_bytes()[:4096] == b"\xff" * 4096
        return reply["err"]

    assert install(good[:50_000]) == "truncated"
    assert install(good + b"more") == "tampered"
    assert install(image.pack(new_program[:-1] + b"!")) == "tampered"  # It would boot.
    assert install(b"not firmware" * 1000, is_signed=True) == "unbootable"
    assert install(bytes(6 * 1024 * 1024 + 1), is_signed=True) == "too_large"
    feed.answers["/" + feed.image.name] = b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\ncut"
    assert install(good) == "dropped"
    device.power_cycle()
    assert device.request("update").items() >= {"fw": OLD, "last": None, "state": "idle"}.items()


def test_only_a_real_key_is_trusted(device):
    for key in ("", "bm90IGEga2V5", "%%%", signing.encoded(new_key().public_key())[:-8]):
        assert device.request("keys", op="trust", purpose="apps", key=key)["err"] == "bad_key"
    assert device.request("keys", op="revoke", id="0")["err"] == "no_such_key"
    assert device.request("settings", set={"update_feed": "example.org"})["err"] == "bad_value"
    assert device.request("keys")["keys"] == []
