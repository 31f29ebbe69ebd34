"""An update feed on loopback, and firmware images to offer on it."""

import re
from array import array
from functools import reduce

from cryptography.hazmat.primitives.asymmetric import ec

from tabclaw import release, signing
from tabclaw.sim import image
from tests.harness.loopback import LoopbackServer, read_head

OLD = release.tree_version()
NEW, NEWER = OLD[:-1] + "8", OLD[:-1] + "9"


def as_version(built, version=NEW):
    """The program that a rebuild with another system/version.py gives, without the wait.

    A frozen string's hash is in a table beside it, so that changes too.
    """
    program = built.interpreter.read_bytes()
    frozen = (built.interpreter.parent / "objects/frozen_content.c").read_text()
    table = frozen.partition("mp_qstr_frozen_const_hashes[] = {")[2].partition("}")[0]
    old = [int(number) for number in re.findall(r"\d+", table)]
    strings = re.findall(r'^ +(".*"),$', frozen.partition("is_sorted")[2], re.MULTILINE)
    new = list(old)
    new[strings.index(f'"{OLD}"')] = reduce(lambda h, c: h * 33 ^ c, version.encode(), 5381) % 2**16
    for before, after in (
        (f"\0{OLD}\0".encode(), f"\0{version}\0".encode()),
        (array("H", old).tobytes(), array("H", new).tobytes()),
    ):
        assert len(before) == len(after) and program.count(before) == 1
        program = program.replace(before, after)
    return program


FEATURE_MODULE = "firmware.features.skills.activation"


def without_module(program, module=FEATURE_MODULE):
    """Firmware whose boot fails, as one of its modules is not there to import."""
    name = module.replace(".", "/").encode() + b".py\0"
    assert name in program
    return program.replace(name, name.upper())


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


def trust(device, key, purpose, name="Workshop key"):
    public = signing.encoded(key.public_key())
    reply = device.request("keys", op="trust", key=public, purpose=purpose, name=name)
    assert reply["type"] == "keys", reply


def rebooted(device, cause, times=1):
    """Calls `cause`, and waits for the firmware to be back."""
    boots = device.simulator.boots
    cause()
    device.wait_for(lambda: device.simulator.boots >= boots + times)
    device.simulator.wait_until_ready()


class Feed(LoopbackServer):
    """Serves `folder`. `answers` holds raw answers by path, which take the place of files."""

    def __init__(self, folder, tls=False):
        super().__init__(tls)
        self.folder = folder
        self.key = new_key()
        self.url = f"{self.origin}/manifest.json"
        self.answers = {}
        self.stall_at = None  # Bytes of the image after which it falls silent.

    def offer(self, program, version=NEW, notes="Faster chat."):
        manifest = release.write_feed(
            self.folder, self.key, version, notes, {"image": image.pack(program)}
        )
        self.manifest, self.image = manifest, self.folder / manifest["images"]["sim"]["url"]

    def resign(self, key=None, purpose="firmware", **changes):
        signed = signing.sign(key or self.key, purpose, self.manifest | changes)
        (self.folder / "manifest.json").write_bytes(signed)

    def subscribe(self, device, **settings):
        trust(device, self.key, "firmware")
        values = {"update_feed": self.url, "update_trial_s": 1} | settings
        assert device.request("settings", set=values)["type"] == "settings"

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            while head := read_head(reader):
                file = self.folder / head[1].rpartition("/")[2]
                if head[1] in self.answers:
                    connection.sendall(self.answers[head[1]])
                    return
                body = file.read_bytes() if file.is_file() else b""
                status = b"200 OK" if file.is_file() else b"404 Not Found"
                connection.sendall(
                    b"HTTP/1.1 %s\r\nContent-Length: %d\r\n\r\n" % (status, len(body))
                )
                connection.sendall(body[: self.stall_at] if file.suffix == ".bin" else body)


def open_updates(screen):
    screen.device.request("open_settings")
    screen.scroll_to("Updates")
    screen.tap("Updates")


def confirm(screen):
    screen.tap("Install")
    screen.tap("Update")


def settled(device):
    """The `update` reply, once nothing is under way."""

    def status():
        reply = device.request("update")
        return reply["state"] in ("idle", "available", "failed") and reply

    return device.wait_for(status)
