"""The layout checks, on the system's own screens."""


def test_the_launcher_chat_and_settings_are_clean(screen):
    screen.home()
    assert screen.findings() == []
    for title in ("Chat", "Settings"):
        screen.open(title)
        assert screen.findings() == []
