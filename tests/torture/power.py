"""Cuts the power at every flash write of a piece of work.

The work runs once while the simulator traces its writes. Each cut is then an image rebuilt from the
trace, with the last write whole or torn, which the whole firmware boots. What that boot writes as
it recovers is cut in the same way, once for each distinct recovery: many cuts differ only in
blocks that no file holds yet.
"""

import struct
from pathlib import Path
from typing import NamedTuple

FILES = "files"
BLOCK_BYTES = 4096
_HEAD = struct.Struct("=II")


class Write(NamedTuple):
    partition: str
    offset: int
    data: bytes


def either(old, found, new):
    return found in (old, new)


class Cutter:
    def __init__(self, device, choose):
        """`choose` picks the cuts to make from a list of all."""
        self._device = device
        self._choose = choose
        self._flash = device.simulator.state.flash
        self._trace = Path(f"{self._flash}.trace")
        self._cuts_made = self._recovery_cuts_made = 0

    def check(self, steps, observe, is_between=either):
        """Each step returns once the device has acknowledged it. A cut during a step must leave
        what `observe` saw before it or after it, and a cut after it must lose nothing."""
        self._device.power_off()
        start = self._save()
        self._boot(start)
        states, acknowledged = [observe()], []
        for step in steps:
            step()
            acknowledged.append(len(self._writes()))
            states.append(observe())
            assert states[-1] != states[-2], "the step changed nothing"
        writes = self._writes()[: acknowledged[-1]]

        recoveries = set()
        for done, is_torn in self._choose(self._cuts(writes)):
            step = sum(done >= count for count in acknowledged)
            old, new = states[step], states[min(step + 1, len(steps))]
            image = image_after(start, writes, done, is_torn)
            where = f"after {done} of {len(writes)} writes, torn: {is_torn}"
            self._boot(image)
            found, recovery = observe(), self._writes()
            assert is_between(old, found, new), (where, old, found, new)
            self._cuts_made += 1
            kind = step, repr(found), sum(not is_erase(write) for write in recovery)
            for cut in () if kind in recoveries else self._choose(self._cuts(recovery)):
                self._boot(image_after(image, recovery, *cut))
                found = observe()
                assert is_between(old, found, new), (where, cut, old, found, new)
                self._recovery_cuts_made += 1
            recoveries.add(kind)

    def report(self, record_property):
        record_property("power cuts", self._cuts_made)
        record_property("power cuts during recovery", self._recovery_cuts_made)

    def _boot(self, image):
        self._device.power_off()
        self._load(image)
        self._trace.write_bytes(b"")
        self._device.power_on()

    def _save(self):
        """An image: the bytes of each partition."""
        return {FILES: self._flash.read_bytes()}

    def _load(self, image):
        self._flash.write_bytes(image[FILES])

    def _writes(self):
        """Since the last `_boot`."""
        return writes_in(self._trace)

    def _cuts(self, writes):
        """How many writes were finished, and whether the next was half done.

        Of the free blocks that were erased ahead and then not used, the last stands for all.
        """
        files = {n: write for n, write in enumerate(writes) if write.partition == FILES}
        used = {write.offset // BLOCK_BYTES for write in files.values() if not is_erase(write)}
        spare = [n for n, write in files.items() if write.offset // BLOCK_BYTES not in used]
        kept = sorted(set(range(len(writes))) - set(spare[:-1]))
        return [cut for done in kept for cut in ((done, True), (done + 1, False))]


def is_erase(write):
    return write.data == b"\xff" * BLOCK_BYTES


def writes_in(path):
    trace, at, writes = path.read_bytes(), 0, []
    while at < len(trace):
        offset, size = _HEAD.unpack_from(trace, at)
        at += _HEAD.size + size
        writes.append(Write(FILES, offset, trace[at - size : at]))
    return writes


def image_after(start, writes, done, is_torn):
    image = {partition: bytearray(data) for partition, data in start.items()}
    made = writes[:done]
    if is_torn:
        data = writes[done].data
        # A commit is padded to a whole page, so half of the page could hold all of it.
        made.append(writes[done]._replace(data=data[: len(data.rstrip(b"\xff") or data) // 2]))
    for partition, offset, data in made:
        image[partition][offset : offset + len(data)] = data
    return image
