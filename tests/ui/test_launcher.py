"""The home screen's grid, however much is on it."""

import pytest

APPS = 14


def cut_tiles(screen):
    """Those that show a badge and not the whole of their name, once the grid is at rest."""
    widgets = screen.tree(all=True)["widgets"]
    tiles = [
        (tile, name)
        for tile, name in zip(widgets, widgets[2:])
        if tile["type"] == "button" and name.get("text") and 0 < tile["w"] < 200
    ]
    whole = max(name["h"] for _, name in tiles)
    return [name["text"] for tile, name in tiles if name["h"] < whole and name["y"] > tile["y"]]


@pytest.mark.parametrize(
    "timers, orientation", [(0, "portrait"), (1, "portrait"), (3, "portrait"), (1, "landscape")]
)
def test_no_name_rests_under_the_dock(device, screen, timers, orientation):
    def wait_for_rest():
        screen.find("Chat")
        device.wait_for(lambda: cut_tiles(screen) == [])

    def depth():
        widgets = screen.tree(all=True)["widgets"]
        return next(each["y"] for each in widgets if each.get("text") == f"App {APPS - 1}")

    for index in range(APPS):
        device.request("fs_write", path=f"/flash/apps/a{index:02}.py", text=f"# title: App {index}")
    for index in range(timers):
        device.tool("schedule", action="add", do="remind", in_sec=900, prompt=f"Pot {index}")
    screen.home()
    screen.turn(orientation)
    width, height = screen.size
    device.wait_for(lambda: f"App {APPS - 1}" in screen.texts(all=True))
    wait_for_rest()
    hint, before = screen.find("More"), depth()
    screen.drag((hint["x"] + 10, hint["y"] + 10), (hint["x"] + 10, hint["y"] - 60))
    device.wait_for(lambda: depth() < before)
    wait_for_rest()
    for start, end in ((70, 61), (55, 47), (47, 52)):
        screen.drag(*[(width * 2 // 3, height * percent // 100) for percent in (start, end)])
        wait_for_rest()
    for _ in range(APPS):
        if f"App {APPS - 1}" not in screen.texts():
            screen.tap("More")
            wait_for_rest()
    screen.find(f"App {APPS - 1}")
    screen.wait_until_gone("More")
