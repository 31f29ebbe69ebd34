"""The simulator's MicroPython has the traits of the ESP32's."""

import os

import pytest

from tabclaw.sim.build import target_flags

pytestmark = pytest.mark.simulator_only


def test_an_integer_past_two_to_the_thirty_lives_on_the_heap(micropython):
    def bytes_to_count():
        import gc

        def cost(number):
            before = gc.mem_alloc()
            number += 1
            return gc.mem_alloc() - before

        return cost(2**30 - 2), cost(2**30 - 1)

    if not target_flags() and os.environ.get("CI") != "true":
        pytest.skip("gcc cannot build 32-bit programs here")
    below, past = micropython(bytes_to_count)
    assert below == 0 and past > 0, "The simulator is not the 32-bit one: install gcc-multilib"


def test_a_thread_runs_out_of_the_stack_that_it_asked_for(micropython):
    async def depths():
        import _thread

        from system import background

        def dive():
            try:
                return dive() + 1
            except RuntimeError:
                return 0

        usual = await background.run(dive)
        _thread.stack_size(8 * 1024)
        return dive(), usual, await background.run(dive)

    main, usual, small = micropython(depths)
    assert main / usual == pytest.approx(2, rel=0.15)
    assert usual / small == pytest.approx(2, rel=0.15)


def test_floats_are_single_precision_and_time_counts_from_2000(micropython):
    def traits():
        import time

        return int(float(16_777_217)), time.gmtime(0)[0]

    assert micropython(traits) == [16_777_216, 2000]


def test_ticks_wrap_at_two_to_the_thirty_soon_after_boot(micropython):
    def ticks():
        import time

        return time.ticks_add(0, -1), abs(time.ticks_diff(0, time.ticks_ms()))

    last_tick, ms_from_the_wrap = micropython(ticks)
    assert last_tick == 2**30 - 1
    assert ms_from_the_wrap < 60_000


def test_the_heap_is_capped_at_eight_megabytes(micropython):
    def allocate():
        try:
            bytearray(8 * 1024 * 1024)
        except MemoryError:
            return len(bytearray(7 * 1024 * 1024))

    assert micropython(allocate) == 7 * 1024 * 1024


def test_the_eleventh_socket_is_refused_until_one_closes(micropython):
    def open_sockets():
        import socket

        sockets = [socket.socket() for _ in range(10)]
        try:
            socket.socket()
        except OSError as error:
            sockets.pop().close()
            socket.socket()
            return error.errno

    assert micropython(open_sockets) == 23


def test_flash_is_a_littlefs_that_outlasts_a_boot(micropython):
    def write():
        with open("/flash/kept.txt", "w") as file:
            file.write("café")

    def read():
        import os

        block_bytes, _, blocks = os.statvfs("/flash")[:3]
        with open("/flash/kept.txt") as file:
            return file.read(), block_bytes * blocks

    micropython(write)
    assert micropython(read) == ["café", 3.875 * 1024 * 1024]
    assert micropython.flash.read_bytes()[8:16] == b"littlefs"
