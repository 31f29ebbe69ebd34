"""The Web UI and the set-up page, in headless Chromium at a phone's size."""

import pytest
from playwright.sync_api import expect

from tests.harness.documents import docx, paragraph, put, sources
from tests.harness.model_server import call, fail, say

MARKUP = "<script>document.title='hit'</script><img src=x onerror=alert(1)> **bold** [a](//b)"
SHOWN = MARKUP.replace("**", "").replace("[a](//b)", "a (//b)")
APP = b"# title: Dice\nimport claw\nclaw.ui.label('Rolled a six')\nclaw.run()\n"
SKILL = b"---\nname: brew\ndescription: <b>Tea</b>\nos: [linux]\n---\nBoil the water."


@pytest.fixture
def page(phone, lan, device):
    phone.goto(f"{lan.url}/#{device.request('pairing', op='code')['code']}")
    expect(phone.get_by_text("What can I do for you?")).to_be_visible()
    return phone


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def send(page, text):
    page.get_by_label("Message").fill(text)
    press(page, "Send")


def code_on(screen):
    screen.wait_for_text("Works once")
    return next(text for text in screen.texts() if text.isdigit() and len(text) == 6)


def test_pairing_streamed_chat_approvals_and_conversations(phone, lan, device, screen, model):
    device.tool("notes", action="append", name="shopping", text="eggs")
    model.script(say("Here it is: " + MARKUP).held(after=2))
    screen.open("Settings")
    screen.scroll_to("Channels")
    for target in ("Channels", "Pair", "Me"):
        screen.tap(target)
    phone.goto(lan.url)
    phone.get_by_label("Code").fill(code_on(screen))
    press(phone, "Pair")
    screen.wait_for_text("Chrome on Linux")

    send(phone, MARKUP)
    expect(phone.locator(".assistant")).to_contain_text("Here it is")
    model.release()
    expect(phone.get_by_role("log").locator("p")).to_have_text([MARKUP, "Here it is: " + SHOWN])
    expect(phone.get_by_role("heading")).to_contain_text("<script>")
    assert phone.locator("#view script, #view img[src=x], #view a, .user strong").count() == 0

    model.script(call("notes", action="delete", name="shopping"), say("Gone"), say("Slow").held())
    send(phone, "Delete the list")
    press(phone, "Allow once")
    expect(phone.get_by_role("log")).to_contain_text("Gone")
    expect(phone.locator(".receipt")).to_have_text(["Deleted the note “shopping”"])
    expect(phone.locator(".caveat").first).to_have_text("Nothing was changed or scheduled")
    assert "shopping" not in str(device.tool("notes", action="list"))
    send(phone, "Take your time")
    model.wait_until_held()
    phone.reload()
    press(phone, "Stop")
    expect(phone.get_by_role("log")).to_contain_text("Stopped.")

    send(phone, "x" * 40_000)
    expect(phone.get_by_role("alert")).to_contain_text("at most 32768 bytes")
    expect(phone.get_by_label("Message")).to_have_value("x" * 40_000)

    press(phone, "Conversations")
    phone.get_by_role("button", name="Delete <script>").click()
    press(phone, "Delete")
    expect(phone.locator(".item")).to_have_count(1)

    phone.get_by_role("link", name="Tools").click()
    press(phone, "Unpair this browser")
    press(phone, "Unpair")
    expect(phone.get_by_label("Code")).to_be_visible()
    assert len(device.request("pairing")["paired"]) == 1


def test_a_long_list_of_conversations_opens_with_the_newest(page, device):
    for _ in range(25):
        device.request("chat_session", op="new")
    press(page, "Conversations")
    expect(page.locator(".item")).to_have_count(24)
    press(page, "Show all")
    expect(page.locator(".item")).to_have_count(
        len(device.request("chat_session", op="list")["sessions"])
    )


def test_a_slow_answer_disturbs_neither_a_dialog_nor_the_next_page(page, lan):
    held = []
    page.route("**/api/apps/dice/*", lambda route: held.append(route))

    def answer(action):
        with page.expect_request_finished(lambda request: request.url.endswith(action)):
            held.pop().continue_()

    lan.ok("PUT", "/api/files/content?path=/flash/apps/dice.py", APP)
    page.get_by_role("link", name="Apps").click()
    press(page, "Run Dice")
    press(page, "Delete Dice")
    answer("/run")
    expect(page.get_by_text("Running on the device")).to_be_visible()
    press(page, "Cancel")

    press(page, "Stop Dice")
    page.get_by_role("link", name="Chat").click()
    page.get_by_label("Message").fill("Half a thought")
    answer("/stop")
    expect(page.get_by_label("Message")).to_have_value("Half a thought")


def test_the_editor_keeps_what_came_meanwhile_and_the_line_ends(page, lan, device):
    path = "/flash/memory/USER.md"
    device.request("fs_write", path=path, text="\ufeffCat: Miso\r\nTea\nBees\r\n")
    page.get_by_role("link", name="Files").click()
    page.get_by_text("/flash", exact=True).click()
    press(page, "memory")
    page.get_by_text("USER.md", exact=False).first.click()
    page.get_by_label("Contents").fill("x" * 2100)
    press(page, "Save")
    expect(page.get_by_text("USER.md holds 2048 bytes, and this is 2100")).to_be_visible()
    page.get_by_label("Contents").fill("Cat: Mochi\nTea\nBees\n")
    device.request("fs_write", path=path, text="\ufeffCat: Miso\r\nTea\nNo peanuts\r\n")
    press(page, "Save")
    expect(page.get_by_label("Contents")).to_have_value("Cat: Mochi\nTea\nNo peanuts\n")
    press(page, "Save")
    expect(page.get_by_role("heading", name="memory")).to_be_visible()
    stored = device.request("fs_read", path=path)["text"]
    assert stored == "\ufeffCat: Mochi\r\nTea\nNo peanuts\r\n"


def test_a_log_is_downloaded_for_a_spreadsheet_and_a_file_renamed(page, device):
    source = "import claw\nclaw.log.append('温度', {'note': '=1'})"
    device.tool("script_run", source=source, permissions=["tool:sd_agent_append"])
    device.tool("sd_agent_append", path="logs/Café.csv", text="=1\n")
    page.get_by_role("link", name="Files").click()
    page.get_by_text("/sdcard/agent", exact=True).click()
    press(page, "logs")
    press(page, "Rename Café.csv")
    page.get_by_label("Name", exact=True).fill("Thé & co.csv")
    press(page, "Rename")
    for shown, saved in (("温度", "温度.csv"), ("Thé & co.csv", "Thé & co.csv")):
        with page.expect_download() as download:
            press(page, "Download " + shown)
        assert download.value.suggested_filename == saved
        assert download.value.path().read_bytes().endswith(b'"\'=1"\r\n')
    page.get_by_text("Thé & co.csv").click()
    with page.expect_download() as download:
        press(page, "Download as stored")
    assert download.value.path().read_bytes() == b"=1\n"


def test_files_apps_skills_schedules_and_tool_groups(page, lan, device, screen, model):
    lan.ok("PUT", "/api/files/content?path=/flash/skills/brew/SKILL.md", SKILL)
    page.get_by_role("link", name="Files").click()
    page.get_by_text("/flash", exact=True).click()
    press(page, "apps")
    expect(page.get_by_text("Nothing here")).to_be_visible()
    upload = {"name": "dice.py", "mimeType": "text/x-python", "buffer": APP}
    page.locator("input[type=file]").set_input_files(upload)
    with page.expect_download() as download:
        press(page, "Download dice.py")
    assert download.value.path().read_bytes() == APP
    page.get_by_text("dice.py", exact=False).first.click()
    page.get_by_label("Contents").fill(APP.decode().replace("six", "five"))
    press(page, "Save")
    expect(page.get_by_role("heading", name="apps")).to_be_visible()

    page.get_by_role("link", name="Apps").click()
    press(page, "Run Dice")
    screen.wait_for_text("Rolled a five")
    press(page, "Stop Dice")
    press(page, "Delete Dice")
    press(page, "Delete")
    expect(page.get_by_text("No apps yet")).to_be_visible()

    page.get_by_role("link", name="Skills").click()
    expect(page.get_by_text("this device lacks the system linux")).to_be_visible()
    page.get_by_text("<b>Tea</b>").click()
    expect(page.get_by_text("Boil the water.")).to_be_visible()
    press(page, "Back")
    press(page, "Delete brew")
    press(page, "Delete")
    expect(page.get_by_text("<b>Tea</b>")).to_have_count(0)

    device.tool("schedule", action="add", kind="interval", interval_sec=3600, prompt="Stretch")
    model.script(say("Time to stretch"))
    page.get_by_role("link", name="Schedules").click()
    expect(page.get_by_text("Every hour")).to_be_visible()
    press(page, "Run Stretch now")
    model.wait_for_requests(1)
    page.get_by_role("switch").click()
    expect(page.locator(".stack")).to_contain_text("Off")
    press(page, "Delete Stretch")
    press(page, "Delete")
    expect(page.get_by_text("Nothing is scheduled")).to_be_visible()

    page.get_by_role("link", name="Tools").click()
    with page.expect_response("**/api/groups/settings"):
        page.get_by_role("switch", name="settings").uncheck()
    device.power_cycle()
    model.script(call("settings", action="get"), say("It is off"))
    device.ask("How bright is it?")
    assert "screen brightness" not in str(model.requests[-1]["tools"])
    assert model.requests[-1]["messages"][-1]["content"].startswith("switched_off")


def test_the_chat_names_the_model_that_answered(page, device, model, model_server):
    spare = model_server()
    device.request("llm_models", op="add", base_url=spare.url, model="small", fallback=True)
    model.script(call("notes", action="append", name="list", text="milk"), fail("credit"))
    spare.script(say("Added."))
    page.get_by_label("Message").fill("Add milk")
    press(page, "Send")
    expect(page.locator(".receipt ~ .byline")).to_contain_text("by the fallback, small")


def test_only_the_tabs_that_features_have_added_are_shown(page, lan):
    added = ["calendars", "memory", "notes", "plans", "schedules", "secrets", "servers", "skills"]
    assert lan.ok("GET", "/api/tabs") == {"tabs": added}
    page.route("**/api/tabs", lambda route: route.fulfill(json={"tabs": ["skills"]}))
    page.reload()
    expect(page.locator("nav a")).to_have_text(
        ["Chat", "Files", "Apps", "Skills", "Channels", "Tools"]
    )


def test_a_list_is_ticked_in_the_shop_while_the_agent_changes_it(page, device):
    def notes(action, text=""):
        return device.tool("notes", action=action, name="shopping", text=text)

    page.get_by_role("link", name="Notes").click()
    press(page, "New note")
    page.get_by_label("Name").fill("shopping")
    press(page, "Create")
    expect(page.get_by_text("Nothing on it")).to_be_visible()
    notes("append", "eggs\nham\n<b>tea</b>")
    page.get_by_role("checkbox", name="eggs").check()
    press(page, "Remove ham")
    page.get_by_label("Add an item").fill("jam")
    press(page, "Add")
    expect(page.locator(".item")).to_have_text(["eggs", "<b>tea</b>", "jam"])
    notes("tick", "jam")
    expect(page.get_by_role("checkbox", name="jam")).to_be_checked()
    press(page, "Clear ticked")
    press(page, "Pin to the home screen")
    expect(page.get_by_role("button", pressed=True)).to_be_visible()
    assert device.request("note")["pinned"] == "shopping.md"

    press(page, "Edit")
    page.get_by_label("Contents").fill("x" * 17_000)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("holds 16384 bytes")
    page.get_by_label("Contents").fill("tea")
    notes("append", "rice")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Both changes are here")
    press(page, "Save")
    expect(page.locator(".item")).to_have_text(["tea", "rice"])
    notes("delete")
    expect(page.get_by_text("No notes yet")).to_be_visible()


def test_the_memory_is_corrected_and_forgotten(page, device):
    page.get_by_role("link", name="Memory").click()
    expect(page.get_by_text("Nothing yet")).to_be_visible()
    device.tool("memory", action="add", text="The <i>cat</i> is Miso")
    page.get_by_text("The <i>cat</i> is Miso").click()
    page.get_by_label("Fact").fill("The cat is Mochi")
    press(page, "Save")
    expect(page.locator(".item")).to_have_text(["The cat is MochiCorrected by you"])
    press(page, "Forget The cat is Mochi")
    press(page, "Forget")
    expect(page.get_by_text("Nothing yet")).to_be_visible()
    assert device.tool("memory", action="search", query="cat")["hits"] == []


def test_uploaded_documents_say_whether_they_can_be_searched(page, device):
    put(device, "manual.pdf.txt", b"Mind the siphon")
    page.get_by_role("link", name="Files").click()
    page.get_by_text("/sdcard/agent", exact=True).click()
    expect(page.get_by_text("manual.pdf.txt")).to_be_visible()
    contents = {"lease.docx": docx(paragraph("No pets")), "manual.pdf": b"%PDF", "new.pdf": b"%PDF"}
    uploads = [{"name": name, "mimeType": "", "buffer": data} for name, data in contents.items()]
    page.locator("input[type=file]").set_input_files(uploads)
    expect(page.get_by_text("tabclaw put /sdcard/agent/ FILE.pdf")).to_be_visible()
    assert sources(device, "pets") == ["lease.docx"]

    press(page, "Rename manual.pdf")
    page.get_by_label("Name", exact=True).fill("boiler.pdf")
    press(page, "Rename")
    expect(page.get_by_text("boiler.pdf.txt")).to_be_visible()
    assert sources(device, "siphon") == ["boiler.pdf"]
    press(page, "Delete boiler.pdf")
    press(page, "Delete")
    expect(page.get_by_text("boiler.pdf")).to_have_count(0)
    assert sources(device, "siphon") == []
