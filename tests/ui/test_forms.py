"""A form that is refused takes the owner to the field at fault."""

import pytest

KEY = "If the service needs one"
# The way from Settings, what is typed where, the button, the refusal, and the field that it names.
FORMS = {
    "secret": (
        ["Secrets", "Add secret"],
        {"Key or token": "0123456789", "weather": "rain"},
        ("Save", "needs 1 to", "api.example.com"),
    ),
    "tool server": (
        ["Tool servers", "Add server"],
        {"home": "lab"},
        ("Save", "address", "https://example.com/mcp"),
    ),
    "speech": (["AI services", "Speech to text", "OpenAI"], {}, ("Save", "needs an API key", KEY)),
    "search": (["AI services", "Web search", "Tavily"], {}, ("Save", "needs its API key", "Key")),
    "channel": (["Channels", "Telegram"], {}, ("Turn on", "Telegram needs its", "Required")),
}


def go(screen, path):
    screen.open("Settings")
    for target in path:
        screen.device.wait_for(lambda target=target: target in screen.texts(all=True))
        screen.scroll_to(target)
        screen.tap(target)


def fill(screen, typed):
    for placeholder, text in typed.items():
        screen.tap(placeholder)
        screen.keys(text, "Escape")


@pytest.mark.parametrize("form", FORMS)
def test_the_next_key_goes_into_the_field_at_fault(screen, form, shots):
    path, typed, (button, refusal, placeholder) = FORMS[form]
    go(screen, path)
    fill(screen, typed)
    screen.tap(button)
    screen.wait_for_text(refusal)
    screen.find("space")
    field = screen.find(placeholder)
    shots.take(screen, "refused-" + form.replace(" ", "-"))
    before = screen.image()
    screen.keys("WWW")
    place = field["x"], field["y"], field["x"] + field["w"], field["y"] + field["h"]
    screen.device.wait_for(lambda: screen.image().crop(place) != before.crop(place))
    assert screen.findings() == []


def test_a_new_tool_server_does_not_take_the_place_of_its_namesake(screen):
    device = screen.device
    device.request("mcp_server", op="add", name="my-lab", url="http://127.0.0.1:9/", token="abc123")
    before = device.request("mcp_server")["servers"]
    go(screen, ["Tool servers", "Add server"])
    fill(screen, {"home": "My Lab", "https://example.com/mcp": "http://127.0.0.1:10/"})
    screen.tap("Save")
    screen.wait_for_text("a server of that name already")
    assert device.request("mcp_server")["servers"] == before
