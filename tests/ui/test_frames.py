"""The core's pages stand without the features' sections, and the shell fits its display."""


def test_pages_without_their_sections_keep_no_trace_of_them(inside):
    async def texts_of_bare_pages(parts):
        from ui import inspection

        shell, found = parts.shell, []
        shell._sections.clear()

        def note():
            nodes = inspection.describe([shell.pages[-1].root])
            found.append([node.get("text") or node.get("icon") for node in nodes])

        for module in ("ui.settings.services", "ui.settings.display", "firmware.core.pages.sound"):
            shell.open("settings")
            shell.push(shell.build, module)
            note()
        shell.open("chat")
        note()
        return [[text for text in texts if text and not text.endswith("%")] for texts in found]

    services, display, sound, chat = inside(texts_of_bare_pages)
    assert services == ["back", "AI services", "model", "Model", "Not set", "forward"]
    assert display == [
        "back",
        "Display",
        "brightness",
        "Brightness",
        "Orientation",
        "Portrait",
        "forward",
    ]
    assert sound == ["back", "Sound", "volume", "Volume", "Tests", "Speaker", "Microphone"]
    assert "send" in chat and "microphone" not in chat


def test_the_keyboard_fits_a_smaller_display(with_display):
    def script():
        from boards.sim.display import SimDisplay
        from system.events import Events
        from ui import layout
        from ui.field import TextField
        from ui.page import Page
        from ui.shell import Shell

        display = SimDisplay()
        display.width, display.height = 600, 1024
        shell = Shell(display, None, None, Events(), Page, None)
        shell.push(lambda page: page.focus(TextField(page, page.layout("Form"))))
        panel = shell.keyboard._panel
        keys = [layout.box_of(panel.get_child(n)) for n in range(panel.get_child_count())]
        return min(key.x for key in keys), max(key.right for key in keys), shell.page_height

    left, right, page_height = with_display(script)
    assert 0 <= left < 20 and 580 < right <= 600
    assert page_height == 904
