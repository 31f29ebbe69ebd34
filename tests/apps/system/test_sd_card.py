"""Settings' browser of the card, and the format."""

from tests.harness.screen import Screen

CONTENTS = {"DCIM/theirs.txt": b"Theirs", "media/ours.txt": b"Ours"}


def open_card(screen):
    screen.open("Settings")
    screen.scroll_to("SD card")
    screen.tap("SD card")


def can_change(screen):
    return any(widget.get("icon") in ("pencil", "trash") for widget in screen.tree()["widgets"])


def test_the_whole_card_shows_and_formats_only_after_two_steps(opened, card_files):
    screen = opened(CONTENTS)
    open_card(screen)
    for folder, name, is_ours in (("DCIM", "theirs.txt", False), ("media", "ours.txt", True)):
        screen.tap(folder)
        assert not can_change(screen)
        screen.tap(name)
        screen.find(CONTENTS[f"{folder}/{name}"].decode())
        assert can_change(screen) == is_ours
        screen.tap("back")
        screen.tap("back")
    screen.tap("Format card")
    screen.find("Erase all SD data?")
    first_step = screen.find("Continue")
    screen.tap("Continue")
    screen.find("Erase")
    screen.tap_at(first_step["x"], first_step["y"])  # A double tap is not two steps.
    screen.wait_until_gone("cannot be undone")
    screen.tap("Continue")
    screen.tap("Keep")
    assert len(card_files(screen.device)) == 2
    screen.tap("Continue")
    screen.tap("Erase")
    screen.find("The card is ready")
    screen.tap("Done")
    screen.find("agent")
    screen.find("media")
    assert not screen.shows("DCIM") and card_files(screen.device) == {}


def test_an_unreadable_card_is_formatted_even_after_a_try_that_failed(boot):
    device = boot(on=False)
    device.simulator.state.card.write_bytes(b"\x55" * 4 * 1024 * 1024)
    device.power_on()
    screen = Screen(device)
    open_card(screen)
    screen.find("Unreadable card")
    device.hardware.card.pull_after(2)
    for outcome in ("was removed", "The card is ready"):
        for button in ("Format card", "Continue", "Erase"):
            screen.tap(button)
        screen.wait_for_text(outcome)
        assert screen.findings() == []
        device.hardware.card.set_in(True)
        screen.tap("Done")
    screen.find("media")
