import pytest

from tests.harness.screen import Screen


@pytest.fixture
def opened(boot_with_card):
    """Boots with these files on the card, and taps its way along `path` from the home screen."""

    def start(contents, *path, **options):
        screen = Screen(boot_with_card(contents, **options))
        screen.home()
        for target in path:
            screen.tap(target)
        return screen

    return start
