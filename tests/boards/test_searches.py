"""What both boards change in MicroPython: the search for free heap, and for modules."""

import pytest

pytestmark = pytest.mark.simulator_only


def test_holes_that_the_search_has_passed_are_used_before_the_heap_counts_as_full(micropython):
    def refill():
        def fill(size):
            held = [None] * 20_000
            try:
                for index in range(len(held)):
                    held[index] = bytes(size)
            except MemoryError:
                return held, index

        spare = [None] * 20_000
        held, count = fill(2000)
        for index in range(0, count, 2):
            held[index] = None
        for index in range(count // 2 - 20):  # A few may linger on the stack.
            spare[index] = bytes(1900)
        held = spare = None
        return count, index

    count, refilled = micropython(refill)
    assert count > 3000 and refilled == count // 2 - 21


def test_the_quick_count_of_the_heap_misses_no_block(micropython):
    def counts():
        import gc

        gc.collect()
        gc.disable()
        held = [None] * 64
        total, before = gc.mem_alloc() + gc.mem_free(), gc.mem_alloc()
        for index in range(64):
            held[index] = bytearray(4096 + 32 * index)
        grown = gc.mem_alloc() - before
        gc.enable()
        return grown, gc.mem_alloc() + gc.mem_free() - total

    grown, drift = micropython(counts)
    headers = grown - sum(4096 + 32 * index for index in range(64))
    assert headers in (64 * 16, 64 * 32) and drift == 0  # A block each, on 32 or 64 bits.


def test_a_file_on_the_flash_cannot_stand_in_for_a_built_in_module(micropython):
    def imported():
        for name in ("json", "time", "mine"):
            with open(name + ".py", "w") as file:
                file.write("is_stray = True")
        return [hasattr(__import__(name), "is_stray") for name in ("json", "time", "mine")]

    assert micropython(imported) == [False, False, True]
