"""The flash's reserve, and the copies of files that cannot be read."""

import pytest

pytestmark = pytest.mark.simulator_only


def test_who_may_use_how_much_of_the_reserve(micropython):
    def fill():
        import os

        from system import files, journal

        def free_after(write):
            try:
                for count in range(2000):
                    write(count)
            except OSError as error:
                assert error.errno == 28
                return os.statvfs("/flash")[3] * 4

        for folder in ("notes", "chats", "system"):
            files.make_folders("/flash/" + folder)
        files.write_atomic("/flash/notes/long", bytes(20_000))
        left = [
            free_after(lambda count: files.write_atomic(f"/flash/notes/{count}", bytes(100_000))),
            free_after(lambda count: files.write_atomic(f"/flash/notes/s{count}", bytes(400))),
            free_after(lambda count: journal.append("/flash/chats/1.jsonl", "x" * 900)),
        ]
        files.write_atomic("/flash/system/settings.json", bytes(9000))
        files.write_atomic("/flash/notes/long", bytes(19_000))
        return left[1:], files.free_bytes("/flash")

    (after_notes_kb, after_chat_kb), shown = micropython(fill)
    assert 96 <= after_notes_kb <= 104 and 48 <= after_chat_kb <= 52 and shown == 0


def test_free_blocks_are_counted_only_now_and_then(micropython):
    def count_counts():
        from system import files, journal

        counts, count = [], files._count
        files._count = lambda path: counts.append(path) or count(path)
        for index in range(300):
            journal.append("/flash/log", "x" * 900)
            files.write_atomic(f"/flash/{index % 20}", bytes(700))
            files.require_room(100)
        return len(counts)

    assert micropython(count_counts) == 1


def test_unreadable_files_keep_the_first_copies_and_the_latest(micropython):
    def damage():
        from system import files

        for count in range(1, 8):
            files.write_atomic("/flash/a.json", b"x" * count)
            assert files.load_or_set_aside("/flash/a.json", 1) is None
        return {name: files.size("/flash/" + name) for name in files.names("/flash")}

    kept = {"a.json.unreadable": 1, "a.json.2.unreadable": 2, "a.json.3.unreadable": 3}
    assert micropython(damage) == kept | {"a.json.4.unreadable": 7}
