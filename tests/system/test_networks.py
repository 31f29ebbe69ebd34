"""The stored form of the remembered networks."""

from tabclaw.paths import TREE


def open_sample(text):
    import esp32

    from system import files, networks
    from system.events import Events
    from system.settings import Settings

    nvs = esp32.NVS("tabclaw")
    nvs.set_blob("key", bytes(range(32)))
    nvs.commit()
    files.make_folders("/flash/system")
    files.write_atomic("/flash/system/settings.json", text.encode())
    return networks.known(Settings(Events()))


def test_the_sample_of_the_format_opens(micropython):
    sample = (TREE / "tests/formats/networks-1.json").read_text()
    assert "password" not in sample and "Caf" not in sample
    assert micropython(open_sample, sample) == [
        ["Home", "first-password"],
        ["Café 5G", "second-password"],
        ["Open", ""],
    ]
