"""Runs backups and restores, and looks at a device's files without asking the device."""

import io
import shutil
import zipfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from unittest import mock

import pytest

from tabclaw.cli import main
from tabclaw.link import Link
from tests.harness.interpreter import MicroPython


def run(device, *arguments, status=0):
    """All that a `tabclaw` command prints."""
    printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with device.port_released() as port, redirect_stdout(printed), redirect_stderr(printed):
        found = main([*map(str, arguments), "--port", port])
    text = printed.buffer.getvalue().decode()
    assert found == status, text
    return text


@contextmanager
def watching(watcher):
    """`watcher` gets the link and each message, before that is sent."""
    send = Link.send

    def watched(link, message):
        watcher(link, message)
        return send(link, message)

    with mock.patch.object(Link, "send", watched):
        yield


def contents(file):
    """A backup's files, by their paths on the device."""
    with zipfile.ZipFile(file) as archive:
        return {"/" + n: archive.read(n) for n in archive.namelist() if n != "backup.json"}


def _read(card_image, parcel_path):
    import os

    import _sim
    import vfs

    sizes, folders = [], ["/flash"]
    if card_image:
        sectors = vfs.VfsPosix().stat(card_image)[6] // 512
        vfs.mount(vfs.VfsFat(_sim.Disk(card_image, 512, sectors)), "/sdcard", readonly=True)
        folders.append("/sdcard")
    with vfs.VfsPosix().open(parcel_path, "wb") as parcel:
        for folder in folders:
            for name, kind, *_ in os.ilistdir(folder):
                if kind == 0x4000:
                    folders.append(folder + "/" + name)
                elif not name.endswith(".tmp~"):
                    with open(folder + "/" + name, "rb") as file:
                        while piece := file.read(32768):
                            parcel.write(piece)
                        sizes.append((folder + "/" + name, file.tell()))
    return sizes


def _write(parcel_path, sizes):
    import vfs

    from system import files

    with vfs.VfsPosix().open(parcel_path, "rb") as parcel:
        for path, size in sizes:
            files.make_folders(path.rpartition("/")[0])
            with open(path, "wb") as file:
                file.write(parcel.read(size))


class Images:
    """Call it with a device, for every file on its flash and its card, by path."""

    def __init__(self, interpreter, folder):
        self._micropython = MicroPython(interpreter, folder)
        self._parcel = folder / "parcel"
        self._copy = folder / "copy.img"

    def __call__(self, device):
        state = device.simulator.state
        self._micropython.flash = shutil.copyfile(state.flash, self._copy)
        card = str(state.card) if state.card.exists() and device.hardware.card.is_in else ""
        sizes = self._micropython(_read, card, str(self._parcel))
        with self._parcel.open("rb") as parcel:
            return {path: parcel.read(size) for path, size in sizes}

    def put(self, device, files):
        """On the flash of a device that is off."""
        self._micropython.flash = device.simulator.state.flash
        self._parcel.write_bytes(b"".join(files.values()))
        self._micropython(_write, str(self._parcel), [(p, len(d)) for p, d in files.items()])


@pytest.fixture
def stored(built, tmp_path_factory):
    return Images(built.interpreter, tmp_path_factory.mktemp("images"))


@pytest.fixture
def restore_whole(stored):
    """Call it with a device and a backup. Checks every byte, before the device can write again."""

    def restore(device, file):
        seen = []

        def look(link, message):
            if (message["type"], message.get("op")) == ("restore", "finish"):
                seen.append(stored(device))

        with watching(look):
            run(device, "restore", file, "--yes")
        held, found = contents(file), seen[-1]
        assert [path for path in held if found.get(path) != held[path]] == []
        others = found.keys() - held.keys()
        assert [path for path in others if not path.startswith(("/flash/system/", "/sdcard"))] == []
        assert not device.request("hello")["safe_mode"]
        device.simulator.wait_until_ready()

    return restore
