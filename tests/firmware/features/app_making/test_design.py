"""What a model or a person starts from runs, passes the checks, and does what it says."""

import json

from tabclaw.paths import TREE
from tests.harness.app_making import push, start

EXAMPLES = TREE / "apps" / "examples"


def text_of(device, name):
    return device.tool("ui_inspect", action="element", target=name)["widget"].get("text")


def findings(device):
    return device.tool("ui_inspect", action="check")["findings"]


def example(name):
    return (EXAMPLES / f"{name}.py").read_text()


def test_the_catalog_leads_to_every_page(device):
    def design(action, **options):
        return device.tool("app_design", action=action, **options)

    catalog = design("catalog")
    assert [len(catalog[kind]) for kind in ("templates", "guides", "checks")] == [10, 5, 8]
    assert sorted(design("checks")["checks"]) == catalog["checks"]
    for name in catalog["guides"]:
        assert design("guide", name=name)["text"]
    assert "ui." in design("reference")["text"] and len(json.dumps(design("reference"))) < 10_000
    for topic in catalog["reference_topics"]:
        assert len(json.dumps(design("reference", name=topic))) < 10_000
    assert "page_title" in device.call_tool("app_design", action="template", name="x")["err"]

    first = design("tokens")
    tokens = first["tokens"] + design("tokens", offset=first["next_offset"])["tokens"]
    assert (len(first["tokens"]), len(tokens)) == (12, 18)
    names = [token["name"] for token in tokens]
    start(
        device, f"from claw import ui\nui.label(repr([ui.theme(n) for n in {names}]), name='all')"
    )
    listed = [int(t["value"], 16) if "color" in t["name"] else t["value"] for t in tokens]
    assert text_of(device, "all") == repr(listed)


def test_every_template_runs_and_passes_before_and_after_a_tap(device):
    taps = dict.fromkeys(device.tool("app_design", action="catalog")["templates"], "action")
    for name, target in (taps | {"page_title": None, "card": None, "list_row": "garage"}).items():
        start(device, device.tool("app_design", action="template", name=name)["source"])
        assert findings(device) == [], name
        if target:
            before = text_of(device, "status")
            device.tool("ui_inspect", action="tap", target=target)
            assert text_of(device, "status") != before, name
            assert findings(device) == [], name


def test_2048_slides_merges_and_ends(device):
    rules = example("game2048").partition("header = ")[0].replace("ui.WIDTH", "664")
    rules = rules.replace("from claw import ui", "") + "def run(args): return moved(**args)"
    cells = [2, 2, 2, 2, 4, 0, 4, 8, 0, 0, 0, 0, 4, 2, 0, 8]
    for direction, after in {
        "left": [[4, 4, 0, 0, 8, 8, 0, 0, 0, 0, 0, 0, 4, 2, 8, 0], 16],
        "down": [[0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 2, 8, 4, 4, 16], 28],
    }.items():
        move = {"cells": cells, "direction": direction}
        assert device.tool("script_run", source=rules, args=move)["result"] == after

    stuck = [2 << place for place in range(16)]
    start(
        device,
        example("game2048").replace(
            "header = ", f'claw.state.set("game", [{stuck}, 987654])\nheader = '
        ),
    )
    assert (text_of(device, "hint"), findings(device)) == ("No moves left", [])
    device.tool("ui_inspect", action="tap", target="new")
    assert (text_of(device, "score"), text_of(device, "best")) == ("0", "987654")


def test_the_pomodoro_keeps_time_while_it_is_closed(screen):
    device = screen.device
    push(device, "pomodoro", example("pomodoro"))
    screen.open("Pomodoro")
    screen.tap("Start")
    screen.find("Pause")
    assert findings(device) == []
    screen.home()
    screen.tap("Pomodoro")
    screen.find("Pause")
    later = "import time as real\nclass time:\n    time = lambda: real.time() + 25 * 60\n"
    push(device, "pomodoro", example("pomodoro").replace("import time\n", later))
    screen.open("Pomodoro")
    screen.wait_for_text("Short break")


def test_the_dashboard_follows_the_device(screen):
    device = screen.device
    push(device, "dashboard", example("dashboard").replace("= 2000", "= 250"))
    assert device.request("app_run", name="dashboard", allow=True)["ok"]
    screen.wait_for_text("Online")
    first = text_of(device, "uptime")
    device.wait_for(lambda: text_of(device, "uptime") != first)
    assert findings(device) == []
    assert "get_status" not in [entry["tool"] for entry in device.request("audit")["entries"]]
