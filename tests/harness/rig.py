"""Runs on MicroPython: the firmware's conversations, search and storage, without the rest of it.

The `rig` fixture gives this module to a test's function.
"""

import asyncio
import errno
import os

import _sim
import vfs

from boards import flash
from firmware.features.storage.space import Space
from memory.archive import gzip
from memory.archive.packs import is_there
from memory.conversations import Conversations
from memory.facts import Facts
from memory.search.search import Search
from system import dates, files
from system.card import Card
from system.clock import WEEKDAYS
from system.events import CARD, Events

SECTOR_BYTES = 512
DAY_S = 24 * 3600
START_S = 1_735_732_800  # Noon on 1 January 2025.


class Slot:
    """A card's slot. `writes_left` pulls the card at the write after that many."""

    def __init__(self, disk):
        self.disk, self.is_in, self.writes_left = disk, True, -1

    def readblocks(self, block, data):
        return self.disk.readblocks(block, data) or 0 if self.is_in else -errno.EIO

    def writeblocks(self, block, data):
        self.is_in &= self.writes_left != 0
        self.writes_left -= 1
        return self.disk.writeblocks(block, data) or 0 if self.is_in else -errno.EIO

    def ioctl(self, request, argument):
        return self.disk.ioctl(request, argument) if self.is_in else -1


def card_disk(image=None):
    """That image or else the test's own, which starts as a formatted card of 256 MB."""
    disk = _sim.Disk(image or _sim.option("card"), SECTOR_BYTES, 512 * 1024)
    sector = bytearray(SECTOR_BYTES)
    disk.readblocks(0, sector)
    if not any(sector):
        vfs.VfsFat.mkfs(disk)
    return disk


class Overlay:
    """A disk that keeps its changes in RAM, and adds each to `trace`."""

    def __init__(self, disk, trace):
        self.disk, self.trace, self.blocks = disk, trace, {}
        self.size = disk.ioctl(5, 0)

    def readblocks(self, block, data, offset=0):
        self.disk.readblocks(block, data, offset)
        for at in range(0, len(data), self.size):
            if changed := self.blocks.get(block + at // self.size):
                count = min(self.size, len(data) - at)
                data[at : at + count] = changed[offset : offset + count]

    def writeblocks(self, block, data, offset=0):
        for at in range(0, len(data), self.size):  # Power can go between a write's sectors.
            write = (self, block + at // self.size, offset, bytes(data[at : at + self.size]))
            self.trace.append(write)
            self.apply(*write[1:])

    def ioctl(self, request, argument):
        if request == 6:
            self.writeblocks(argument, b"\xff" * self.size)
            return 0
        return self.disk.ioctl(request, argument)

    def apply(self, block, offset, data):
        if block not in self.blocks:
            self.blocks[block] = bytearray(self.size)
            self.disk.readblocks(block, self.blocks[block])
        self.blocks[block][offset : offset + len(data)] = data


def flash_disk():
    return _sim.Disk(_sim.option("flash"), flash.BLOCK_BYTES, flash.BLOCKS)


def remount(disk):
    vfs.umount("/flash")
    flash.mount(disk)


class Clock:
    is_set = True

    def __init__(self):
        self.seconds = START_S

    def now(self):
        return self.seconds

    def in_words(self):
        fields = dates.fields(self.seconds)
        return "{} {:04}-{:02}-{:02} {:02}:{:02}, Europe/Berlin".format(
            WEEKDAYS[fields[6]], *fields
        )

    def iso(self):
        return "{:04}-{:02}-{:02}T".format(*dates.fields(self.seconds)[:3])


class Prose:
    """Reads on through a file of the computer's, and round again."""

    def __init__(self, path, start=0):
        self._file = vfs.VfsPosix().open(path, "rb")
        self._size = self._file.seek(0, 2) - 1000
        self._at = start

    def take(self, size):
        self._file.seek(self._at % self._size)
        self._at += size
        return self._file.read(size).decode()


class Device:
    """One boot. Only `tend` packs and moves."""

    def __init__(self, slot=None):
        files._watchers.clear()
        if "sdcard" in os.listdir("/"):
            vfs.umount("/sdcard")
        self.clock, self.events = Clock(), Events()
        self.chats = Conversations(self.clock, self.events)
        self.store = self.chats.store
        self.card = Card(slot, self.events)
        self.store.look_for_card = self.card.check
        self.card.check()
        self.facts, self.search = Facts(self.clock), Search(self.chats)
        self.space = Space(self.store, self.card, self.clock, self.events, lambda: False)
        files.watch(self.search.indexer.notice)
        self.events.on(CARD, lambda card: self.search.indexer.survey())
        self.events.after((CARD,), self.space.try_again)
        self._indexing = asyncio.create_task(self.search.indexer.run())

    async def stop(self):
        self._indexing.cancel()
        await asyncio.sleep_ms(0)

    def turn(self, id, asked, answered):
        self.clock.seconds += 60
        self.chats.begin_turn(id, asked)
        self.chats.get(id).append({"role": "assistant", "content": answered, "origin": "openai"})

    async def tend(self):
        await self.space.tend()
        await self.search.indexer.caught_up()

    def history(self, id, page=7):
        """What was said, read a page at a time as the screen does."""
        said, before = [], None
        while True:
            rows, before = self.chats.get(id).transcript(page, before)
            said = [row["content"] for row in rows] + said
            if before is None:
                return said

    async def find(self, query):
        """The conversations of the hits that have the query in them, and what was not covered."""
        hits = await self.search.find_in_all(query, 10, ())
        names = [hit.source.rpartition("/")[2] for hit in hits if query in hit.text]
        return names, self.search.missed


def paths(folder):
    if not is_there(folder):
        return []
    if not files.is_folder(folder):
        return [folder]
    return [path for name in os.listdir(folder) for path in paths(f"{folder}/{name}")]


def holders(word):
    """The files that have the word in them, compressed or not, whole or torn."""
    found = []
    for path in paths("/flash/chats") + paths("/sdcard/chats"):
        with open(path, "rb") as file:
            data = file.read(files.size(path))
        if data.startswith(b"\x1f\x8b"):
            try:
                data = gzip.read(path)
            except OSError:
                data = word.encode()
        if word.encode() in data:
            found.append(path)
    return found


def fill_flash(free_kb):
    with open("/flash/ballast", "ab") as file:
        while files.free_bytes("/flash") > free_kb * 1024:
            file.write(bytes(16 * 1024))
            file.flush()
