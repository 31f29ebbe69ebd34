"""Accents on a long press, and pinyin, by touch."""


def middle(widget):
    return widget["x"] + widget["w"] // 2, widget["y"] + widget["h"] // 2


def message(chat):
    return chat.find("Message").get("text", "")


def test_a_long_press_offers_accents_to_tap_or_to_slide_to(chat):
    chat.tap("Message")
    chat.hold("e", until="ę")
    chat.touch("up")
    assert message(chat) == ""
    chat.tap("ę")
    chat.tap("shift")
    chat.hold("L", until="Ł")
    chat.touch("move", *middle(chat.find("Ł")))
    chat.touch("up")
    assert message(chat) == "ęŁ"

    chat.hold("a", until="ą")
    chat.touch("up")
    chat.tap("b")  # Any other key puts the strip away.
    assert message(chat) == "ęŁb" and not chat.shows("ą")


def test_a_sentence_is_typed_in_pinyin(chat):
    chat.tap("Message")
    chat.tap("中")
    chat.type("nihao ")
    chat.tap("，")
    chat.type("qidianx")
    chat.tap("backspace")
    assert message(chat) == "你好，qidian"
    while not chat.shows("七"):
        chat.tap("forward")
    chat.tap("七")
    assert message(chat) == "你好，七dian"
    chat.tap("。")
    chat.type("ok")
    chat.tap("Send")  # It keeps the letters, and sends nothing.
    chat.tap("中")
    chat.type("a")
    assert message(chat) == "你好，七点。oka"


def test_pinyin_replaces_only_its_own_letters_and_stays_out_of_a_password(chat):
    chat.tap("Message")
    chat.tap("中")
    chat.type("hao")
    chat.keys("!")
    chat.wait_for_text("hao!")
    chat.tap("好")
    assert message(chat) == "hao!"

    chat.open("Settings")
    chat.tap("Wi-Fi")
    chat.tap("Workshop")
    chat.type("tabclaw123")
    assert not chat.shows("，")
    chat.tap("Join")
    chat.wait_for_text("Connected to Workshop")


def test_pinyin_is_not_loaded_until_its_key_is_tapped(inside):
    async def script(parts):
        import sys

        def loaded():
            return [name for name in ("pinyin_tables", "ui.accents") if name in sys.modules]

        shell = parts.shell
        shell.open("chat")
        shell.pages[-1].focus(shell.pages[-1].field)
        before = loaded()
        shell.keyboard.command("pinyin")
        return before, loaded()

    assert inside(script) == [[], ["pinyin_tables"]]


def test_any_banner_leaves_the_field_in_view(chat):
    chat.open("Settings")
    for target in ("AI services", "Model", "Moonshot"):
        chat.tap(target)
    address = next(text for text in chat.texts() if text.startswith("https://"))
    whole = chat.find(address)["h"]
    chat.tap(address)
    chat.device.tool("notify", text="The kettle has boiled.")
    chat.wait_for_text("kettle")
    assert chat.find(address)["h"] == whole


def test_a_turn_fits_the_keyboard_to_half_of_the_screen_and_keeps_the_text(chat):
    chat.tap("Message")
    chat.tap("中")
    chat.type("ni ")
    chat.turn("landscape")
    chat.device.wait_for(lambda: chat.find("p")["x"] > 1100)
    chat.type("hao ")
    chat.tap("。")
    assert message(chat) == "你好。"
    field, candidate = chat.find("Message"), chat.find("，")
    assert field["y"] + field["h"] <= candidate["y"] and 330 < candidate["y"] < 390


def test_in_landscape_the_footer_gives_way_to_a_refused_field(screen):
    screen.open("Settings")
    for target in ("AI services", "Model", "Moonshot"):
        screen.tap(target)
    whole = screen.find("Model name")["h"]
    screen.tap("Model name")
    screen.tap("中")
    screen.turn("landscape")
    screen.tap("expand")
    screen.scroll_to("Address")
    screen.tap("https://…")
    screen.keys("", "Home", "Delete", "Enter")
    screen.wait_for_text("must start with http://")
    assert screen.find("https://…")["h"] == whole and screen.shows("，")
    screen.tap("expand")
    assert screen.find("Save")["h"] > 30


def test_pinyin_stays_on_over_a_restart(chat):
    chat.tap("Message")
    chat.tap("中")
    chat.find("，")
    chat.device.power_cycle()
    chat.tap("Message")
    chat.type("nihao ")
    assert message(chat) == "你好"
