"""Chat when things are wide, long, late or broken, on the screen and on a phone."""

from playwright.sync_api import expect

from tests.harness.app_making import ANSWERS, plan
from tests.harness.lan import Lan
from tests.harness.model_server import call, fail, say, stall
from tests.harness.shots import ALL

WIDE = """Model | Price | Year | Notes
--- | --- | --- | ---
**Workstation** | $1,299,999.00 | 2025 | R&amp;D only<br>Two weeks
Laptop | $899.00 | 2024 | Light, and good for travel

- Fruit
  - Citrus
    - Lemon, from [the shop](https://shop.test/l)

```python
def total(prices):
    return sum(price * (1 + TAX) for price in prices if price)
```"""
FETCH = call("web_fetch", url="http://127.0.0.1:9/" + "a1b2/" * 180)


def test_on_the_screen(chat, model, shots):
    device = chat.device
    shots.take(chat, "chat-empty")
    model.script(say(WIDE), fail("auth"), FETCH)
    device.ask("Compare them")
    chat.wait_for_text("for price")
    shots.take(chat, "chat-wide")
    chat.turn("landscape")
    chat.wait_for_text("in prices if price)")
    chat.scroll_to("Workstation", upwards=True)
    chat.save(ALL / "chat-wide.landscape.png")
    chat.turn("portrait")
    device.ask("And now?")
    chat.find("Retry")
    shots.take(chat, "chat-retry")
    chat.tap("Retry")
    chat.find("Always")
    shots.take(chat, "chat-long-address")
    chat.keys("Then put it in a note", "Enter")
    chat.find("Edit")
    shots.take(chat, "chat-queued")
    device.power_cycle()
    chat.find("Continue")
    shots.take(chat, "chat-interrupted")
    chat.tap("new")
    device.tool("app_plan_request", **plan("game"))
    chat.find("4 by 4")
    shots.take(chat, "chat-plan")
    for answer in ANSWERS:
        chat.tap(answer)
        chat.tap("Next")
    chat.find("Build it")
    shots.take(chat, "chat-plan-review")
    model.script(stall())
    chat.tap("Build it")
    chat.wait_for_text("Nothing has come")
    shots.take(chat, "chat-silent")
    chat.tap("Message")
    shots.take(chat, "chat-typing")


def test_on_a_phone(phone, device, model):
    def take(name, awaited):
        expect(phone.get_by_text(awaited).last).to_be_visible()
        phone.screenshot(path=ALL / f"web-{name}.png")

    def send(text):
        phone.get_by_label("Message").fill(text)
        phone.get_by_role("button", name="Send").click()

    def pair(role):
        phone.goto(f"{url}/#{device.request('pairing', op='code', role=role)['code']}")

    ALL.mkdir(parents=True, exist_ok=True)
    device.configure_model(model.url)
    url = Lan(device).url
    pair("owner")
    model.script(say(WIDE), call("app_plan_request", **plan("game")), FETCH)
    send("Compare them")
    take("wide", "Nothing was changed")
    send("Make me 2048")
    take("plan", "How big")
    send("Read that page first")
    take("long-address", "Allow this?")
    send("Then put it in a note")
    take("queued", "Waiting its turn")
    device.power_cycle()
    take("interrupted", "Interrupted")
    phone.evaluate("localStorage.clear()")
    phone.goto("about:blank")
    pair("guest")
    take("guest", "You are a guest")
