"""Fills and reads a device's SD card, as a computer would.

The contents of all files travel end to end in one parcel, since MicroPython's heap is small.
"""

import os
import subprocess

import pytest


class Computer:
    """A card in a computer's reader. dosfstools and mtools share no code with the device's FAT."""

    def __init__(self, device):
        self._image = str(device.simulator.state.card)

    def format(self, contents):
        """As FAT32."""
        with open(self._image, "wb") as image:
            image.truncate(40 * 1024 * 1024)
        self._run("mkfs.fat", "-F", "32", self._image)
        for path, data in contents.items():
            self.put(path, data)

    def put(self, path, data):
        parts = path.split("/")
        for depth in range(1, len(parts)):
            self._run("mmd", "-Ds", "-i", self._image, "::/" + "/".join(parts[:depth]), check=False)
        self._run("mcopy", "-i", self._image, "-", "::/" + path, input=data)

    def run(self, tool, *arguments):
        """One of mtools."""
        self._run(tool, "-i", self._image, *arguments)

    def free_bytes(self):
        last_line = self._run("mdir", "-i", self._image).strip().splitlines()[-1]
        return int(last_line.replace(b" ", b"").removesuffix(b"bytesfree"))

    def read(self):
        """Every file, by its path, once the file system has been found sound."""
        self._run("fsck.fat", "-n", self._image)
        listed = self._run("mdir", "-/", "-b", "-a", "-i", self._image).decode().splitlines()
        paths = [path for path in listed if not path.endswith("/")]
        return {path[3:]: self._run("mtype", "-i", self._image, path) for path in paths}

    def _run(self, *command, check=True, **options):
        variables = {"PATH": os.environ["PATH"] + ":/usr/sbin", "LC_ALL": "C.UTF-8"}
        done = subprocess.run(command, env=variables, capture_output=True, **options)
        assert not (check and done.returncode), done
        return done.stdout


def _read_card(image, parcel_path):
    import os

    import _sim
    import vfs

    sectors = vfs.VfsPosix().stat(image)[6] // 512
    vfs.mount(vfs.VfsFat(_sim.Disk(image, 512, sectors)), "/card", readonly=True)
    sizes, folders = [], ["/card"]
    with vfs.VfsPosix().open(parcel_path, "wb") as parcel:
        for folder in folders:
            for name, kind, *_ in os.ilistdir(folder):
                path = folder + "/" + name
                if kind == 0x4000:
                    folders.append(path)
                    continue
                with open(path, "rb") as file:
                    while piece := file.read(32768):
                        parcel.write(piece)
                    sizes.append(("/sdcard" + path[5:], file.tell()))
    return sizes


def _write_card(image, card_bytes, parcel_path, sizes):
    import _sim
    import vfs

    from system import files

    disk = _sim.Disk(image, 512, card_bytes // 512)
    vfs.VfsFat.mkfs(disk)
    vfs.mount(vfs.VfsFat(disk), "/card")
    with vfs.VfsPosix().open(parcel_path, "rb") as parcel:
        for path, size in sizes:
            files.make_folders("/card/" + path.rpartition("/")[0] if "/" in path else "/card")
            with open("/card/" + path, "wb") as file:
                file.write(parcel.read(size))


@pytest.fixture
def card_files(micropython, tmp_path_factory):
    """What a computer would find on a device's card, by path."""

    def read(device):
        parcel = tmp_path_factory.mktemp("card") / "parcel"
        sizes = micropython(_read_card, str(device.simulator.state.card), str(parcel))
        with parcel.open("rb") as file:
            return {path: file.read(size) for path, size in sizes}

    return read


@pytest.fixture
def boot_with_card(boot, micropython, tmp_path_factory):
    """Boots a device on a card that a computer has filled."""

    def start(contents, size=4 * 1024 * 1024):
        device, parcel = boot(on=False), tmp_path_factory.mktemp("card") / "parcel"
        parcel.write_bytes(b"".join(contents.values()))
        sizes = [(path, len(data)) for path, data in contents.items()]
        micropython(_write_card, str(device.simulator.state.card), size, str(parcel), sizes)
        device.power_on()
        return device

    return start
