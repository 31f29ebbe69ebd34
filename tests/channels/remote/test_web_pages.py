"""The Web UI's files, forms and schedules, with an owner's wrong turns."""

import io

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.channels.remote.test_browser import press
from tests.harness.model_server import fail, say
from tests.harness.time_travel import jump_to


@pytest.fixture
def visit(phone, lan):
    phone.goto(lan.url + "/static/icon.svg")
    phone.evaluate("token => localStorage.token = token", lan.token)

    def visit(address):
        phone.goto(f"{lan.url}/#{address}")
        return phone

    return visit


def upload(page, **contents):
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in contents.items()]
    page.locator("input[type=file]").set_input_files(chosen)


def content(path):
    return "/api/files/content?path=" + path


def test_leaving_unsaved_text_takes_a_yes(visit, lan):
    lan.ok("PUT", content("/flash/notes/a.md"), b"one")
    page = visit("files//flash/notes")
    page.get_by_text("a.md").click()
    page.get_by_label("Contents").fill("two")
    link = page.get_by_role("link", name="Apps")
    for leave in (lambda: press(page, "Back"), link.click, lambda: page.evaluate("history.back()")):
        leave()
        press(page, "Cancel")
        expect(page.get_by_label("Contents")).to_have_value("two")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    link.click()
    press(page, "Discard")
    expect(page.get_by_role("heading", name="Apps", exact=True)).to_be_visible()
    assert lan.request("GET", content("/flash/notes/a.md")).body == b"one"

    visit("secret").get_by_label("Name").fill("weather")
    press(page, "Back")
    press(page, "Discard")
    expect(page.get_by_text("No secrets")).to_be_visible()


def test_a_file_on_the_card_is_edited_and_replaced(visit, lan, device, card_files):
    path = "/sdcard/agent/list.txt"
    lan.ok("PUT", content(path), b"\xef\xbb\xbfeggs\r\n")
    page = visit("file/" + path)
    page.get_by_label("Contents").fill("ham\n")
    device.tool("sd_agent_append", path="list.txt", text="tea\r\n")
    press(page, "Save")
    expect(page.get_by_label("Contents")).to_have_value("ham\ntea\n")
    press(page, "Save")
    expect(page.get_by_role("heading", name="agent")).to_be_visible()
    assert lan.request("GET", content(path)).body == b"\xef\xbb\xbfham\r\ntea\r\n"
    upload(page, **{"LIST.txt": b"jam"})
    press(page, "Replace")
    expect(page.locator(".item")).to_contain_text(["LIST.txt"], ignore_case=False)
    kept = {name: data for name, data in card_files(device).items() if "list" in name.lower()}
    assert kept == {"/sdcard/agent/LIST.txt": b"jam"}


def test_an_upload_goes_on_past_refusals_and_names_them(visit, lan):
    page = visit("files//flash/notes")
    free = lan.ok("GET", "/api/files?path=/flash")["free_bytes"]
    upload(page, **{"a.md": b"a", "film.mp4": bytes(free + 1), ".DS_Store": b"?", "z.md": b"z"})
    report = page.get_by_role("alert")
    expect(report).to_contain_text("2 of 4 files uploaded")
    expect(report.locator("p")).to_contain_text(["film.mp4It is ", ".DS_StoreThat is a file"])
    expect(report).to_contain_text("free. Put it on the SD card")
    expect(page.locator(".item")).to_contain_text(["a.md", "z.md"])


def test_a_phones_photo_is_shrunk_upright_if_the_owner_says_so(visit, lan):
    photo, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # Taken upright, stored on its side.
    Image.new("RGB", (4032, 3024), "teal").save(photo, "JPEG", exif=exif)
    page = visit("files//sdcard/agent")
    upload(page, **{"a.JPG": photo.getvalue(), "b.jpeg": photo.getvalue(), "c.jpg": b"not one"})
    press(page, "Shrink")
    expect(page.locator(".item")).to_contain_text(["a.JPG", "b.jpeg", "c.jpg"])
    upload(page, **{"d.jpg": photo.getvalue()})
    press(page, "Keep full size")
    expect(page.locator(".item")).to_have_count(4)

    def stored(name):
        return lan.request("GET", content("/sdcard/agent/" + name)).body

    assert Image.open(io.BytesIO(stored("b.jpeg"))).size == (1200, 1600)
    assert (stored("c.jpg"), stored("d.jpg")) == (b"not one", photo.getvalue())


def test_what_a_mac_leaves_is_unlisted_and_goes_with_its_folder(visit, lan, device):
    lan.ok("POST", "/api/files/folder?path=/sdcard/agent/trip")
    for name in (".DS_Store", "._photo.jpg"):
        device.request("fs_write", path="/sdcard/agent/trip/" + name, text="?", card=True)
    page = visit("files//sdcard/agent/trip")
    expect(page.get_by_text("Nothing here")).to_be_visible()
    press(page, "Back")
    press(page, "Delete trip")
    press(page, "Delete")
    expect(page.get_by_text("Nothing here")).to_be_visible()

    press(page, "New folder")
    page.get_by_label("Name").fill("what?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("A name cannot hold")
    expect(page.get_by_label("Name")).to_have_value("what?")


def test_a_schedule_is_added_run_read_and_changed(visit, device, model):
    jump_to(device, "2030-05-01T06:00Z")
    page = visit("schedules")
    press(page, "Add schedule")
    page.get_by_label("What").select_option("agent")
    page.get_by_label("Words").fill("Sum up <b>the news</b>")
    page.get_by_label("When").select_option("once")
    page.get_by_label("On, by").fill("2030-04-01T08:00")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("That time has passed")
    page.get_by_label("When").select_option("days")
    page.get_by_label("At, by").fill("07:45")
    for day in ("Sat", "Sun"):
        page.get_by_label(day).uncheck()
    press(page, "Save")
    card = page.locator(".stack")
    expect(card).to_contain_text("Weekdays at 07:45\nNext today, 07:45")

    model.script(fail("credit"), say("All quiet. " * 40 + "**The end.**").held())
    run = page.get_by_role("button", name="Run Sum up")
    run.click()
    expect(card.locator(".bad")).to_contain_text("credit")
    run.click()
    expect(card).to_contain_text("Running")
    model.release()
    expect(card).to_contain_text("Ran · today")
    page.get_by_text("Weekdays at").click()
    expect(page.locator("main strong")).to_have_text("The end.")

    press(page, "Edit")
    expect(page.get_by_label("At, by")).to_have_value("07:45")
    page.get_by_label("When").select_option("every")
    page.get_by_label("Every").fill("3")
    press(page, "Save")
    expect(card).to_contain_text("Every 3 hours")
    [job] = device.tool("schedule", action="list")["jobs"]
    assert device.tool("schedule", action="get", id=job["id"])["grants"] == []


def test_a_reminder_from_the_page_rings(lan, screen):
    lan.ok("POST", "/api/schedules", {"when": {"in_sec": 1}, "do": "remind", "prompt": "Stretch"})
    screen.find("Stretch")
    screen.tap("Dismiss")


def test_a_bad_schedule_is_refused(lan):
    good = {"when": {"interval_sec": 60}, "do": "remind", "prompt": "Stretch"}
    for wrong in ({"when": {"at": 5}}, {"when": {}}, {"do": "tool"}, {"prompt": " "}, {"id": 9}):
        assert lan.request("POST", "/api/schedules", good | wrong).status in (400, 404, 409)
    assert lan.ok("GET", "/api/schedules")["schedules"] == []


def test_tool_groups_have_the_same_switches_on_the_device(lan, screen):
    def is_on():
        return next(
            g["enabled"] for g in lan.ok("GET", "/api/groups")["groups"] if g["name"] == "camera"
        )

    screen.open("Settings")
    screen.tap("Autonomy")
    screen.find("All are on")
    lan.ok("PUT", "/api/groups/camera", {"enabled": False})
    screen.tap("Switched off: camera")
    screen.tap_at(620, screen.find("Camera")["y"] + 40)
    screen.device.wait_for(is_on)
    assert screen.findings() == []
    screen.tap("back")
    screen.find("All are on")
