"""The kinds of channel that features add."""

from tests.harness.lan import turn_on


def with_features(names):
    """Turns the first of these off. Gives the kinds in order, and the stored set-ups."""
    import json

    from channels.kind import Field, Kind
    from channels.manager import ChannelManager
    from system import files
    from system.events import Events

    class Dispatcher:
        links, people, events = {}, None, Events()

    files.make_folders("/flash/system")
    manager = ChannelManager(Dispatcher(), None, None)
    for name in names:
        manager.add_kind(Kind(name, name, "", fields=(Field("host", "Host"),)))
    manager.add_kind(Kind("bare", "Bare", ""))
    manager.start()
    manager.configure(manager.kind(names[0]), {"host": names[0] + ".local"}, enabled=False)
    with open("/flash/system/channels.json") as file:
        return [kind.name for kind in manager.kinds], json.load(file)["channels"]


def test_added_kinds_follow_the_catalog_unless_they_have_nothing_to_fill_in(micropython):
    kinds, _ = micropython(with_features, ["radio", "fax"])
    assert kinds[:3] + kinds[-3:] == ["web", "bare", "telegram", "ntfy", "radio", "fax"]


def test_the_set_up_of_an_absent_feature_is_kept(micropython):
    _, before = micropython(with_features, ["radio"])
    kinds, after = micropython(with_features, ["fax"])
    assert "radio" not in kinds
    assert after == before | {"fax": {"enabled": False, "values": {"host": "fax.local"}}}


def test_a_kind_with_its_own_pairing_page_is_offered_while_it_is_on(device, screen):
    turn_on(device, "mcp")
    screen.open("Settings")
    screen.scroll_to("Channels")
    for target in ("Channels", "Pair", "A desktop agent"):
        screen.tap(target)
    screen.wait_for_text(device.request("channels")["lan"] + "/mcp")
    assert [each["channel"] for each in device.request("pairing")["paired"]] == ["mcp"]


def test_a_kind_that_is_off_keeps_no_heap_and_loads_no_module(micropython):
    def kept_by_the_catalog():
        import gc
        import sys

        from channels import catalog

        gc.collect()
        before = gc.mem_alloc()
        for _ in range(10):
            count = len(catalog.kinds())
        gc.collect()
        loaded = [name for name in sys.modules if name.startswith("channels.services")]
        return (gc.mem_alloc() - before) // 10 // count, loaded

    bytes_a_kind, loaded = micropython(kept_by_the_catalog)
    assert bytes_a_kind < 100 and not loaded  # The stack may still point at the last ones.
