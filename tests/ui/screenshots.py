"""Walks through every screen by touch, and saves a picture of each: `make screenshots`."""

from tests.harness.model_server import call, fail, say
from tests.harness.screen import HOME_BAR, Screen

RECIPE = """## Crêpes for two

You need **three things**, and a *hot* pan:

| Item | Amount | 中文 |
|---|---|---|
| Flour | 125 g | 面粉 |
| Milk | 250 ml | 牛奶 |

1. Whisk with two eggs until smooth.
2. Rest it, then call `flip()` once. 🥞

```python
for side in ("first", "second"):
    cook(side, seconds=45)
```
> The first one always fails."""


def test_setup_and_settings(boot, shots):
    screen = Screen(boot(fresh=True))
    shots.take(screen, "welcome")
    screen.tap("Get started")
    screen.find("Workshop")
    shots.take(screen, "wifi")
    screen.tap("Workshop")
    screen.type("tabclaw123")
    shots.take(screen, "password")
    screen.tap("Join")
    screen.find("Moonshot")
    shots.take(screen, "services")
    screen.tap("Moonshot")
    screen.tap("Save")
    shots.take(screen, "service")
    screen.tap("close")
    for _ in range(3):
        screen.tap("back")
    screen.tap("Skip for now")
    screen.device.request("status", text="Downloading the model: 1.2 of 3.4 GB")
    shots.take(screen, "no-model")
    screen.device.request("status", text="")
    screen.open("Settings")
    shots.take(screen, "settings")
    for page in ("Autonomy", "Time zone", "About"):
        screen.scroll_to(page)
        screen.tap(page)
        shots.take(screen, page.lower().replace(" ", "-"))
        screen.tap("back")
    shots.publish("setup", "welcome", "password", "settings")


def test_chat(chat, model, shots):
    device = chat.device
    shots.take(chat, "greeting")
    model.script(say(RECIPE))
    device.ask("A quick crêpe recipe? 谢谢")
    chat.wait_for_text("always fails")
    shots.take(chat, "markdown")

    chat.tap("new")
    chat.tap("Message")
    chat.type("Add milk to my shopping note")
    shots.take(chat, "keyboard")
    model.script(
        call("notes", action="append", name="shopping", text="milk"),
        say("I added **milk** to your shopping note."),
        call("notes", action="delete", name="shopping"),
        fail("rate", retry_after=30),
    )
    chat.tap("Send")
    chat.tap("tool")
    device.submit("Now delete that note")
    chat.find("Allow once")
    shots.take(chat, "approval")
    chat.home()
    shots.take(chat, "home")
    chat.tap("Your approval is needed")
    chat.tap("Deny")
    chat.wait_for_text("retrying in")
    chat.tap("expand")
    shots.take(chat, "progress")
    chat.touch("down", *HOME_BAR)
    chat.wait_for_text("Stop this task?")
    chat.touch("up")
    shots.take(chat, "stop")
    chat.tap("Stop task")
    chat.wait_for_text("Stopped.")
    model.script(fail("auth"))
    device.ask("Try again")
    chat.find("alert")
    shots.take(chat, "failure")
    chat.tap("conversations")
    shots.take(chat, "conversations")
    shots.publish("chat", "markdown", "approval", "home")
