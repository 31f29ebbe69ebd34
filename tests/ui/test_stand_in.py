"""The simulator's `lvgl` module behaves as the device's binding does."""


def test_callbacks_run_during_the_call_that_causes_them(with_display):
    def script():
        import lvgl as lv

        from boards.sim.display import SimDisplay

        SimDisplay().start()
        seen = []
        field = lv.textarea(lv.screen_active())
        field.add_event_cb(
            lambda event: seen.append([event.get_target_obj() is field, field.get_text()]),
            lv.EVENT.VALUE_CHANGED,
            None,
        )
        field.set_text("café 你好 😀")
        return list(seen)

    assert with_display(script) == [[True, "café 你好 😀"]]


def test_deleted_widgets_and_their_parts_raise(with_display):
    def script():
        import lvgl as lv

        from boards.sim.display import SimDisplay

        SimDisplay().start()
        parent = lv.obj(lv.screen_active())
        label = lv.label(parent)
        span = lv.spangroup(parent).add_span()
        parent.delete()
        raised = []
        for use in (lambda: label.set_text("x"), lambda: lv.label(parent), lambda: span.get_text()):
            try:
                use()
            except lv.LvReferenceError:
                raised.append(True)
        return raised

    assert with_display(script) == [True] * 3


def test_faults_reach_the_caller_and_the_link_goes_on(with_display):
    def script():
        import lvgl as lv

        from boards.sim.display import SimDisplay

        SimDisplay().start()
        button = lv.button(lv.screen_active())
        button.add_event_cb(lambda event: 1 // 0, lv.EVENT.CLICKED, None)
        faults = []
        for use in (
            lambda: button.send_event(lv.EVENT.CLICKED, None),
            lambda: (button.set_width("wide"), button.get_width()),
            lambda: button.no_such_method(),
        ):
            try:
                use()
            except Exception as error:
                faults.append(type(error).__name__)
        return faults, lv.screen_active().get_child(0) is button

    assert with_display(script) == [["ZeroDivisionError", "TypeError", "AttributeError"], True]


def test_a_canvas_shows_later_changes_to_its_buffer(with_display):
    def script():
        import lvgl as lv

        from boards.sim.display import SimDisplay

        display = SimDisplay()
        display.start()
        pixels = bytearray(8 * 8 * 2)
        canvas = lv.canvas(lv.screen_active())
        canvas.set_buffer(pixels, 8, 8, lv.COLOR_FORMAT.RGB565)
        pixels[0:2] = b"\x00\xf8"
        canvas.invalidate()
        lv.refr_now(None)
        return list(display.read_rows(0, 1, 1)[:4])

    assert with_display(script) == [0, 0xF8, 0, 0]


def test_neither_side_keeps_what_is_gone(with_display):
    def script():
        import gc

        import lvgl as lv

        from boards.sim.display import SimDisplay
        from boards.sim.lvgl_link import SERVER
        from boards.sim.lvgl_proxies import link

        def churn(rounds):
            for _ in range(rounds):
                ballast = bytearray(1000)
                label = lv.label(lv.screen_active())
                label.set_style_text_color(lv.color_hex(0x123456), 0)
                label.add_event_cb(lambda event, kept=ballast: None, lv.EVENT.CLICKED, None)
                lv.timer_create(lambda timer, kept=ballast: None, 1000, None).delete()
                label.delete()
            for _ in range(2):
                gc.collect()
                handles = link.call(SERVER, "count_handles", ())
            return handles, gc.mem_alloc()

        SimDisplay().start()
        return churn(10), churn(500)

    (handles, heap), (handles_after, heap_after) = with_display(script)
    assert handles_after <= handles + 10  # The collector is conservative.
    assert heap_after <= heap + 16_000


def test_firmware_that_starts_again_gets_a_fresh_screen(with_display):
    def script():
        import lvgl as lv

        from boards.sim.display import SimDisplay

        SimDisplay().start()
        lv.label(lv.screen_active())
        return lv.screen_active().get_child_count()

    assert [with_display(script), with_display(script)] == [1, 1]


def test_queued_calls_run_even_if_the_heap_cannot_hold_their_line(with_display):
    def script():
        import lvgl as lv

        from boards.sim.display import SimDisplay

        SimDisplay().start()
        label = lv.label(lv.screen_active())
        label.set_text(label.get_text())  # From now on, these need no looking up.
        filler, blocks = "x" * 1000, [None] * 1000
        try:
            for index in range(len(blocks)):
                blocks[index] = bytearray(20_000)
        except MemoryError:
            for index in range(0, len(blocks), 2):  # Half is free again, but only in holes.
                blocks[index] = None
        for _ in range(100):
            label.set_text(filler)
        label.set_text("café 你好")
        return label.get_text()

    assert with_display(script) == "café 你好"
