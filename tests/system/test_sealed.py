"""Secrets in stored files: the cipher, the device's key, and the sealing of an old flash."""

import base64
import json
import os
import struct

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from tabclaw.paths import TREE

RECORD = {"plain": 1, "servers": {"a/b": {"token": "MARK-é", "note": "n"}, "c": {"token": ""}}}
KEY_AT = 34  # In the virtual NVS, after its first entry's head.


def save(record):
    from system import files
    from system.sealed import Sealed

    files.make_folders("/flash/system")
    Sealed("/flash/system/a.json", 1, ["servers/*/token"]).save(record)
    return open("/flash/system/a.json").read()


def load(name="a.json", text=None):
    from system import files, sealed

    if text:
        files.make_folders("/flash/system")
        files.write_atomic("/flash/system/" + name, text.encode())
    return sealed.Sealed("/flash/system/" + name, 1, [], "tokens").load(), list(sealed.lost)


def nvs_of(micropython):
    return micropython.flash.with_name("nvs.img")


def test_a_secret_is_aes_gcm_under_the_key_in_nvs(micropython):
    first, second = (json.loads(micropython(save, RECORD)) for _ in range(2))

    assert first["servers"] == {"a/b": {"note": "n"}, "c": {"token": ""}}
    assert first["sealed"]["box"][:16] != second["sealed"]["box"][:16]
    key = nvs_of(micropython).read_bytes()[KEY_AT : KEY_AT + 32]
    box = base64.b64decode(first["sealed"]["box"])
    assert "MARK-é" in AESGCM(key).decrypt(box[:12], box[12:], b"/flash/system/a.json").decode()
    flash = micropython.flash.read_bytes()
    assert b"MARK" not in flash and key not in flash
    assert micropython(load) == [RECORD, []]


def test_the_sample_of_the_format_opens(micropython):
    def set_key():
        import esp32

        nvs = esp32.NVS("tabclaw")
        nvs.set_blob("key", bytes(range(32)))
        nvs.commit()

    micropython(set_key)
    sample = (TREE / "tests/formats/sealed-1.json").read_text()
    assert micropython(load, "a.json", sample) == [{"servers": {"home": {"token": "sample"}}}, []]


def test_a_record_without_secrets_needs_no_key_and_none_of_our_c(stock_micropython):
    stock_micropython(save, {"servers": {"c": {"token": ""}}})
    assert stock_micropython(load) == [{"servers": {"c": {"token": ""}}}, []]
    assert not nvs_of(stock_micropython).exists()


def test_a_secret_that_is_changed_moved_or_without_its_key_is_lost_alone(micropython):
    def destroy():
        from system import nvs

        nvs.erase_all()

    stored = json.loads(micropython(save, RECORD))
    box = stored["sealed"]["box"]
    rest = [{"plain": 1, "servers": {"a/b": {"note": "n"}, "c": {"token": ""}}}, ["tokens"]]
    flipped = box[:20] + "AB"[box[20] == "A"] + box[21:]
    for damage in ({"box": flipped}, {"box": box[:8]}, {"box": 7}, {"version": 2}):
        damaged = stored | {"sealed": stored["sealed"] | damage}
        assert micropython(load, "a.json", json.dumps(damaged)) == rest
    assert micropython(load, "b.json", json.dumps(stored)) == rest

    micropython(destroy)
    assert set(nvs_of(micropython).read_bytes()) == {0xFF}
    assert micropython(load, "a.json", json.dumps(stored)) == rest
    micropython(save, RECORD)
    assert micropython(load) == [RECORD, []]


def test_an_absent_features_secret_stays_sealed(micropython):
    def save_again():
        from system.sealed import Sealed

        file = Sealed("/flash/system/a.json", 1, [])
        file.save(file.load() | {"plain": 2})

    micropython(save, RECORD)
    micropython(save_again)
    assert b"MARK" not in micropython.flash.read_bytes()
    assert micropython(load) == [RECORD | {"plain": 2}, []]


def test_the_virtual_nvs_is_as_strict_as_esp_idfs(micropython):
    def use(is_first):
        import esp32

        nvs = esp32.NVS("test")
        if is_first:
            nvs.set_blob("kept", b"12345")
            nvs.set_blob("erased", b"MARK")
            nvs.commit()
            nvs.erase_key("erased")
            nvs.commit()
            nvs.set_blob("uncommitted", b"1")
            return None
        errors = []
        for key in ("kept", "erased", "uncommitted", "k" * 16):
            try:
                nvs.get_blob(key, bytearray(4))
            except OSError as error:
                errors.append(-error.errno)
        return errors

    micropython(use, True)
    assert micropython(use, False) == [0x110C, 0x1102, 0x1102, 0x1109]
    assert b"MARK" in nvs_of(micropython).read_bytes()


def store_as_the_first_release(spare_blocks):
    """Small files in a log of several pairs, a large file, and many earlier versions of each."""
    from system import files

    files.make_folders("/flash/system")
    with open("/flash/ballast", "wb") as file:
        for _ in range(files.free_bytes("/flash") // 4110 - spare_blocks):
            file.write(bytes(4096))
    for age in range(12, -1, -1):
        for name, size in (("a", 1), ("m", 300), ("z", 3000), ("gone", 1)):
            record = {"token": f"MARK{age}", "rest": "r" * size}
            files.save_record(f"/flash/system/{name}.json", 1, record)
        files.save_record(f"/flash/system/{'bny'[age % 3]}{age}.json", 1, {"rest": "r" * 400})
    files.remove("/flash/system/gone.json")


async def start(is_on_trial=False):
    from system import files, sealed, sealing

    sealed.is_on_trial = lambda: is_on_trial
    stored = [sealed.Sealed(f"/flash/system/{n}.json", 1, ["token"], was_plain=True) for n in "amz"]
    records = [each.load() for each in stored]
    if is_on_trial:
        stored[0].save(records[0] | {"rest": "changed"})
        sealed.Sealed("/flash/system/new.json", 1, ["token"]).save({"token": "NEW-SECRET"})
        return files.load_record(stored[0].path, 1)
    if sealed.plain or files.exists(sealed.UNFINISHED):
        await sealing.seal_all(stored)
    return [record["token"] for record in records], files.exists(sealed.UNFINISHED)


@pytest.mark.parametrize("spare_blocks", [30, 900])
def test_sealing_leaves_no_old_copy_on_the_flash(micropython, spare_blocks):
    micropython(store_as_the_first_release, spare_blocks)
    assert micropython.flash.read_bytes().count(b"MARK") > 10

    for _ in range(2):
        assert micropython(start) == [["MARK0"] * 3, False]
        assert b"MARK" not in micropython.flash.read_bytes()


def test_an_update_on_trial_leaves_the_old_files_plain_and_seals_new_ones(micropython):
    micropython(store_as_the_first_release, 30)
    assert micropython(start, True) == {"token": "MARK0", "rest": "changed"}
    assert b"NEW-SECRET" not in micropython.flash.read_bytes()


def test_sealing_survives_a_power_cut_and_then_finishes(micropython):
    micropython(store_as_the_first_release, 30)
    image, trace = bytearray(micropython.flash.read_bytes()), f"{micropython.flash}.trace"
    open(trace, "w").close()
    micropython(start)
    with open(trace, "rb") as file:
        writes = [
            (head[0], file.read(head[1]))
            for head in map(struct.Struct("=II").unpack, iter(lambda: file.read(8), b""))
        ]
    os.remove(trace)

    # The files are sealed by the first writes. The rest overwrite.
    early, late = (1, 7) if os.environ.get("TORTURE") else (2, 400)
    cuts = {*range(0, 24, early), *range(24, len(writes), late)}
    for done, (offset, data) in enumerate(writes):
        if done in cuts:
            half = data[: len(data.rstrip(b"\xff") or data) // 2]
            micropython.flash.write_bytes(image[:offset] + half + image[offset + len(half) :])
            assert micropython(start) == [["MARK0"] * 3, False], done
            assert b"MARK" not in micropython.flash.read_bytes(), done
        image[offset : offset + len(data)] = data
