"""A full flash and a full heap each get a clear message, and a way out from the screen."""

from tests.harness.model_server import say
from tests.harness.screen import Screen


def fill_flash():
    """Mostly with a conversation, so that the screen can delete it."""
    line = '{"role":"user","content":"' + "x" * 990 + '"}\n'
    with open("/flash/chats/2.jsonl", "w") as file:
        for _ in range(3700):
            file.write(line)
    try:
        for index in range(1000):
            with open(f"/flash/{index}", "w") as file:
                file.write(line * 3)
    except OSError:
        return True


def test_a_full_flash(device, screen, model, micropython):
    device.configure_model(model.url)
    device.power_off()
    micropython.flash = device.simulator.state.flash
    assert micropython(fill_flash)
    device.power_on()
    assert device.tool("get_status")["flash_free"] < 10_000
    model.always(say("Here I am."))
    screen.wait_for_app("chat")
    screen.wait_for_text("Storage is running low")  # Or it might come later, and cover the refusal.
    screen.keys("Hello " * 1300, "Enter")
    screen.wait_for_text("storage is full")
    screen.tap("conversations")
    screen.tap("trash", index=1)
    screen.tap("Delete")
    device.wait_for(lambda: device.tool("get_status")["flash_free"] > 3_000_000)
    assert device.ask("Hello")["last_reply"] == "Here I am."


def test_running_out_of_memory_inside_a_turn(boot, model):
    device = boot(heap_bytes=1024 * 1024)
    device.expect_error("MemoryError")
    screen = Screen(device)
    device.configure_model(model.url)
    model.script(say("你好，世界。" * 11_000, piece_chars=1000), say("Here I am."))
    assert "out of memory" in device.ask("Write a lot")["last_reply"]
    screen.wait_for_text("out of memory")
    screen.tap("new")
    screen.keys("Hello", "Enter")
    screen.wait_for_text("Here I am.")
