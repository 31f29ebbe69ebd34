"""ui_inspect measures the app under test, and plays it and nothing else."""

import json

from tests.harness.app_making import app, start
from tests.harness.model_server import call, say

OWN_MARKS = "ȘșȚț‐–—‘’‚“”„†‡•…‹›€™−"  # Their widths follow the size, as that of the box does.


def inspect(device, action, **options):
    result = device.tool("ui_inspect", action=action, **options)
    assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode()) <= 4096
    return result


def refusal(device, action, **options):
    return device.call_tool("ui_inspect", action=action, **options)["err"].partition(":")[0]


def found(device, body):
    start(device, app(body))
    findings = inspect(device, "check")["findings"]
    return {(finding["rule"], finding["widget"]) for finding in findings}


def test_each_rule_finds_its_fault_and_passes_what_is_just_good_enough(device):
    text = (
        'ui.draw(ui.canvas(300, 100, name="a"), [("rect", 0, 0, 150, 100, 0xFFFFFF), ("text", {})])'
    )
    for rule, bad, good in [
        ("clipped_text", 'ui.button("Start a new game", name="a", w=120)', ("120", "320")),
        ("clipped_text", 'ui.label("One two three", name="a", w=100, h=40)', ("100", "300")),
        ("clipped_text", 'ui.label("Tall", role="title", name="a", h=30)', ("30", "70")),
        ("clipped_text", text.format('10, 50, "Hi", 0'), ("10, 50", "60, 50")),
        ("missing_glyph", 'ui.label("1×2+3 é…−⌫✕你😀 ก", "numerals", name="a")', ("ก", "m")),
        ("missing_glyph", f'ui.label("{OWN_MARKS}ก", "title", name="a")', ("ก", "")),
        ("missing_glyph", text.format('60, 50, "♔", 0'), ("♔", "♥")),
        ("out_of_bounds", 'ui.button("A", name="a", x=565, y=0, w=100)', ("565", "564")),
        ("out_of_bounds", 'ui.label("A", name="a", x=-1, y=0)', ("-1", "0")),
        (
            "out_of_bounds",
            'ui.label("A", name="a", parent=ui.column(h=20))',
            ("20", "20, scroll=True"),
        ),
        ("small_target", 'ui.button("A", name="a", h=87)', ("87", "88")),
        ("small_target", 'ui.on_tap(ui.label("A", name="a", h=40), print)', ("40", "88")),
        (
            "low_contrast",
            'ui.label("A", name="a", color=0x777777, bg=0xFFFFFF)',
            ("777777", "767676"),
        ),
        (
            "low_contrast",
            'ui.label("A", name="a", color=0x888888, bg=0xFFFFFF)',
            ('"A"', '"A", "title"'),
        ),
        ("low_contrast", 'ui.label("A", name="a", parent=ui.column(bg=0xFFFFFF))', ("FFFFFF", "0")),
        ("low_contrast", text.format('60, 50, "Hi", 0xFFFFFF'), ("60, 50", "220, 50")),
        (
            "overlap",
            'ui.button("B", y=0, w=90); ui.button("A", name="a", y=66, w=90)',
            ("66", "67"),
        ),
    ]:
        assert found(device, bad) == {(rule, "a")}, bad
        assert found(device, bad.replace(*good)) == set(), good
    assert found(device, 'ui.set_visible(ui.button("Hidden", h=9), False); ui.label("A")') == set()


CHURNING = """
    def rebuild():
        ui.clear()
        for n in range(60):
            ui.label(n, x=n % 10 * 66, y=n // 10 * 40)
    rebuild()
    ui.every(10, rebuild)
"""


def test_an_app_is_held_still_while_it_is_measured_and_then_goes_on(device):
    start(device, app(CHURNING))
    result = inspect(device, "check")
    assert (result["checked"], result["findings"]) == (60, [])
    assert inspect(device, "swipe", direction="up")["removed"] == 60


def test_other_tasks_run_during_a_check_and_may_end_the_app(inside):
    async def script(parts):
        import asyncio

        from firmware.features.app_making.inspector import Inspector
        from system import pacing

        pacing.WORK_MS = -1
        parts.apps.library.write("trial", b"import claw; claw.ui.label('a')")
        run = await parts.apps.start("trial")

        async def stop():
            run.stop()

        try:
            async with Inspector(run) as inspector:
                asyncio.create_task(stop())
                await inspector.check()
        except Exception as error:
            return error.code

    assert inside(script) == "not_running"


def test_the_tree_is_in_screen_pixels_and_in_bounded_pages(device):
    body = """
        art = ui.canvas(100, 100, x=5, y=7, name="art")
        ui.draw(art, [("rect", n, 0, 1, 1, 0) for n in range(300)])
        for n in range(60):
            ui.label("界" * (200 if n > 30 else 1), x=0, y=0, name=f"n{n}")
    """
    start(device, app(body))
    pages = [inspect(device, "tree")]
    while pages[-1]["next_offset"]:
        pages.append(inspect(device, "tree", offset=pages[-1]["next_offset"]))
    widgets = [widget for page in pages for widget in page["widgets"]]
    assert [widget["name"] for widget in widgets] == ["art"] + [f"n{n}" for n in range(60)]
    assert len(pages[0]["widgets"]) == 24 and pages[0]["coord_space"] == "screen"
    x, y = pages[0]["canvas_origin"]
    assert [widgets[0][key] for key in ("type", *"xywh")] == ["canvas", x + 5, y + 7, 100, 100]

    art = inspect(device, "element", target=widgets[0]["id"], offset=298)["widget"]
    assert ([op[1] for op in art["ops"]], art["ops_total"]) == ([298, 299], 300)
    assert inspect(device, "element", target="n0")["widget"]["text"] == "界"
    assert refusal(device, "element", target="nobody") == "no_such_widget"
    check = inspect(device, "check")
    assert check["checked"] == 61 and check["total_findings"] > len(check["findings"]) > 10
    device.tool("app_stop")
    assert refusal(device, "tree") == "not_running"


def test_centring_is_measured_against_the_content_or_another_widget(device):
    body = """
        ui.button("Go", name="go", x=237, y=0, w=200)
        ui.canvas(100, 100, name="dot", x=287, y=502)
    """
    start(device, app(body))
    result = inspect(device, "assert_center", target="dot")
    assert [result[key] for key in ("dx", "dy", "pass_x", "pass_y", "pass")] == [
        5,
        0,
        False,
        True,
        False,
    ]
    assert inspect(device, "assert_center", target="dot", tolerance=5)["pass"]
    assert inspect(device, "assert_center", target="dot", axis="y")["pass"]
    assert inspect(device, "assert_center", target="dot", reference="go", axis="x")["dx"] == 0
    text = inspect(device, "assert_center", target="go", reference="go", measure="text_object_box")
    assert text["pass"] and text["target_box"]["h"] < text["reference_box"]["h"]
    assert (
        refusal(device, "assert_center", target="dot", measure="text_object_box")
        == "no_text_object"
    )
    assert refusal(device, "assert_center", target="dot", tolerance=65) == "bad_arguments"
    assert refusal(device, "assert_center", target="dot", reference="dot") == "bad_arguments"


def test_playing_tells_what_the_input_reached_and_changed(device):
    body = """
        out = ui.label("", name="out")
        show = lambda *values: ui.set_text(out, repr(values))
        ui.canvas(200, 200, on_tap=show, name="pad")
        ui.slider(on_change=show, name="level")
        ui.button("Under", show, name="under", x=0, y=600, w=300)
        ui.button("Over", lambda: print("over"), name="over", x=0, y=600, w=300)
        ui.set_enabled(ui.button("Off", show, name="off", x=0, y=800, w=300), False)
        ui.on_swipe(show)
        rows = ui.column(scroll=True, x=400, y=600, w=200, h=200)
        for n in range(9):
            ui.button("Row", lambda n=n: show(n), parent=rows, name=f"row{n}")
    """
    start(device, app(body))

    def shown(action, **options):
        changed = inspect(device, action, **options)["changed"]
        return next((each["text"] for each in changed if each["widget"] == "out"), None)

    assert shown("tap", target="pad", x=20, y=30) == "(20, 30)"
    assert shown("swipe", direction="left") == "('left',)"
    assert shown("enter", target="level", value=40) == "(40,)"
    assert shown("tap", target="off") is None
    assert shown("tap", target="row8") == "(8,)"
    covered = inspect(device, "tap", target="under")
    assert (covered["hit"], covered["output"], covered["changed"]) == ("over", "over\n", [])
    assert refusal(device, "enter", target="level", value="loud") == "bad_arguments"


def test_input_reaches_neither_an_approval_card_nor_the_shell(screen, model):
    device = screen.device
    device.tool("notes", action="append", name="diary", text="Dear diary")
    start(
        device, app('ui.canvas(ui.WIDTH, ui.HEIGHT, on_tap=print, name="all"); ui.on_swipe(print)')
    )
    model.script(call("notes", action="delete", name="diary"), say("Kept"))
    request_id = device.submit("Delete my diary")
    allow = screen.find("Allow once")
    assert inspect(device, "tap", x=allow["x"] + 5, y=allow["y"] + 5)["hit"] == "all"
    for direction in ("up", "right"):
        assert inspect(device, "swipe", direction=direction)["output"] == direction + "\n"
    assert refusal(device, "tap", x=360, y=1255) == "outside_app"
    assert refusal(device, "tap", target="all", x=300, y=1160) == "outside_app"
    assert "Allow" not in str(inspect(device, "tree"))
    assert (device.request("chat_state")["state"], screen.app) == ("waiting_user", "chat")
    screen.tap("Deny")
    device.finish(request_id)


def test_input_does_not_answer_the_card_for_the_apps_own_permission(screen):
    device = screen.device
    start(device, app('ui.button("Go", lambda: claw.tools.call("get_status"), name="go")'))
    device.request("app_run", name="trial")
    screen.tap("Go")
    allow = screen.find("Allow")
    inspect(device, "tap", x=allow["x"] + 5, y=allow["y"] + 5)
    assert screen.find("Allow") == allow
