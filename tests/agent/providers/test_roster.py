"""The stored list of models."""

from tabclaw.paths import TREE


def open_sample(text):
    import esp32

    from agent.providers.roster import Roster
    from system import files
    from system.events import Events
    from system.settings import Settings

    nvs = esp32.NVS("tabclaw")
    nvs.set_blob("key", bytes(range(32)))
    nvs.commit()
    files.make_folders("/flash/system")
    files.write_atomic("/flash/system/settings.json", text.encode())
    roster = Roster(Settings(Events()))
    models = [(each.name, each.key, each.fields["context_tokens"]) for each in roster.entries]
    return models, roster.in_use.model, roster.fallback.model


def test_the_sample_of_the_format_opens(micropython):
    sample = (TREE / "tests/formats/models-1.json").read_text()

    assert micropython(open_sample, sample) == [
        [["large@first.example", "first-key", 0], ["small@second.example", "second-key", 4096]],
        "large",
        "small",
    ]
