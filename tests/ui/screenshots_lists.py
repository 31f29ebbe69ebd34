from playwright.sync_api import expect

from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.harness.shots import ALL

SHOPPING = (
    "# Market\n- [x] Lemons\n- Basil\n- Tomatoes, 1 kg\n# Shop\n- [x] Eggs\n- Oat milk\n- Rice"
)


def test_notes_and_memory(chat, model, phone, shots):
    device = chat.device
    model.script(call("memory", action="add", text="The cat is called Miso"), say("Noted."))
    device.ask("Remember that my cat is called Miso")
    device.request("memory_update", note="user", text="- I am vegetarian")
    device.request("memory_update", text="- The bins go out on Tuesday evening")
    for name, text in (("shopping", SHOPPING), ("packing", "Passport"), ("gifts", "A kite")):
        device.tool("notes", action="append", name=name, text=text)
    chat.open("Notes")
    chat.tap("Shopping")
    chat.tap("pin")
    chat.find("Clear ticked")
    shots.take(chat, "note")
    chat.tap("back")
    chat.find("Packing")
    shots.take(chat, "notes")
    chat.home()
    chat.find("Basil")
    shots.take(chat, "note-pinned")
    chat.tap("Files")
    chat.tap("Memory")
    chat.find("From your chat")
    shots.take(chat, "memory-entries")
    chat.tap("The cat is called Miso")
    chat.find("Forget")
    shots.take(chat, "memory-entry")

    phone.goto(f"{Lan(device).url}/#{device.request('pairing', op='code')['code']}")
    phone.get_by_role("link", name="Notes").click()
    phone.get_by_text("On the home screen").click()
    expect(phone.get_by_text("Oat milk")).to_be_visible()
    phone.screenshot(path=ALL / "web-note.png")
    phone.get_by_role("link", name="Memory").click()
    expect(phone.get_by_text("From your chat")).to_be_visible()
    phone.screenshot(path=ALL / "web-memory.png")
    shots.publish("lists", "note", "note-pinned", "web-note")
    shots.publish("memory", "memory-entries", "memory-entry", "web-memory")
