"""claw.ui, through the screen."""

ORIGIN = (28, 92)
SAY = 'said = ui.label("")\nsay = lambda *values: ui.set_text(said, "said " + repr(values))\n'


def show(apps, source):
    apps.show(SAY + "\n".join(line.removeprefix(" " * 8) for line in source.splitlines()))


def on_screen(x, y):
    return x + ORIGIN[0], y + ORIGIN[1]


def test_each_input_reaches_its_handler(apps, screen):
    show(apps, """
        ui.slider(0, 0, 10, on_change=say, x=0, y=100, w=648)
        ui.switch(on_change=say, x=0, y=200)
        ui.list(["Tea", "Coffee"], on_select=say, x=0, y=300, h=200)
        ui.canvas(200, 200, on_tap=say, x=400, y=500)
        ui.textarea(placeholder="Name", on_submit=say, x=0, y=1000)
        ui.on_swipe(say)
    """)  # fmt: skip
    screen.drag(on_screen(24, 144), on_screen(640, 144))
    screen.wait_for_text("said (10,)")
    screen.tap_at(*on_screen(56, 244))
    screen.wait_for_text("said (True,)")
    screen.tap("Coffee")
    screen.wait_for_text("said (1,)")
    screen.tap_at(*on_screen(430, 570))
    screen.wait_for_text("said (30, 70)")
    for end, direction in (((200, 600), "left"), ((500, 950), "down")):
        screen.drag(on_screen(500, 600), on_screen(*end), steps=2)
        screen.wait_for_text(f"said ('{direction}',)")
    screen.tap("Name")
    assert screen.find("Name")["y"] < screen.find("q")["y"]  # Lifted clear of the keyboard.
    screen.keys("Ada", "Enter")
    screen.wait_for_text("said ('Ada',)")


def test_tab_goes_to_the_next_field_that_can_be_typed_in(apps, screen):
    show(apps, """
        ui.textarea()
        ui.set_enabled(ui.textarea(), False)
        ui.delete(ui.textarea())
        ui.textarea(on_submit=say)
    """)  # fmt: skip
    screen.keys("a", "Tab")
    screen.keys("b", "Enter")
    screen.wait_for_text("said ('b',)")


def test_coordinates_are_local_and_text_can_be_measured(apps, screen):
    printed = apps.output("""
        title = ui.label("Centred", name="title")
        ui.set_text_role("title", ui.theme("type.title"))
        width = ui.text_width("Centred", "title")
        ui.set_pos(title, (ui.WIDTH - width) / 2, 300)
        print(ui.get_box(title)[2] == width > ui.text_width("Centred"))
        row = ui.row(gap=4, x=0, y=500, w="fill")
        print([ui.get_box(b) for b in [ui.button(t, parent=row) for t in "ab"]])
    """)
    assert printed == ["True", "[[0, 500, 330, 88], [334, 500, 330, 88]]"]
    title = screen.find("Centred")
    assert title["y"] == ORIGIN[1] + 300
    assert abs(title["x"] + title["w"] / 2 - 360) <= 1


def test_pictures_put_their_colours_where_they_say(apps, screen):
    apps.show("""
        board = ui.canvas(400, 400, x=0, y=0)
        ui.draw(board, [("text", 0, 0, "gone", 0xFFFFFF)] * 6)
        ui.draw(board, [
            ("rect", 0, 0, 100, 100, 0xFF0000), ("circle", 100, 100, 30, 0x00FF00),
            ("line", 200, 0, 400, 200, 0x0000FF, 10), ("arc", 100, 300, 80, 0, 90, 0xFFFF00, 20),
        ])
        ui.image(["r.", ".g"], {"r": 0xFF0000, "g": 0x00FF00}, scale=20, x=500, y=0)
        ui.chart([0, 5], kind="bar", color=0xFF00FF, x=0, y=500, w=400)
    """)
    image = screen.image().convert("RGB")

    def color(x, y):
        return "".join(
            name for name, level in zip("rgb", image.getpixel(on_screen(x, y))) if level > 200
        )

    points = [(50, 50), (90, 90), (300, 100), (150, 250), (50, 250), (510, 10), (530, 30)]
    assert [color(*point) for point in points] == ["r", "g", "b", "rg", "", "r", "g"]
    assert (color(100, 650), color(300, 650)) == ("", "rb")
    assert not screen.shows("gone")


def test_timers_repeat_until_cancelled(apps, screen):
    show(apps, """
        ticks = []
        def tick():
            ticks.append(1)
            if len(ticks) == 3:
                ui.cancel(timer)
                ui.after(60, lambda: say(len(ticks)))
        timer = ui.every(10, tick)
    """)  # fmt: skip
    screen.wait_for_text("said (3,)")


def test_a_mistake_is_raised_in_the_app_and_leaves_nothing_behind(apps):
    mistakes = {
        "ui.set_text(99, 'x')": "ValueError claw.ui.set_text: there is no widget 99",
        "ui.set_text_role(ui.slider(), 'title')": "a slider has no text",
        "ui.set_text_role(ui.label('x'), 'huge')": "role must be one of",
        "ui.label('x', name='a', color='red')": "a colour is",
        "ui.label('x', colour=1)": "unexpected keyword argument 'colour'",
        "ui.label('x', x=10**12)": "x must be from",
        "ui.label('x', parent=ui.button('b'))": "parent must be a row or a column",
        "ui.label(object())": "pass only numbers",
        "claw.state.set('k', [{'a', 'b'}])": "TypeError claw cannot take a set",
        "ui.label('x' * 4001)": "at most 4000 bytes",
        "ui.button('x', on_tap=5)": "TypeError claw.ui.button: on_tap must be a function",
        "ui.draw(ui.canvas(), [('rect', 1)])": "x, y, w, h, color",
        "ui.chart([float('nan')])": "ValueError",
        "ui.toast('x')": "AttributeError",
        "claw.state.set('k', 'x' * 65536)": "at most 65536 bytes",
    }
    printed = apps.output(f"""
        for source in {list(mistakes)}:
            try:
                eval(source)
                print("accepted")
            except Exception as error:
                print(type(error).__name__, str(error)[:90])
        ui.label("The name is free again", name="a")
    """)
    assert len(printed) == len(mistakes)
    for line, expected in zip(printed, mistakes.values()):
        assert expected in line


def test_handlers_and_budgets_come_back_with_their_widgets(apps):
    assert apps.output("""
        for _ in range(12):
            ballast = bytearray(150_000)  # Twelve of these would not fit in the heap.
            box = ui.column()
            ui.list(["x"] * 40, on_select=lambda index, kept=ballast: None, parent=box)
            ui.delete(box)
        print("done")
    """) == ["done"]
