"""Calendars as an owner meets them: from the request to the answer, the screen and the ring."""

import base64
import gzip
import json
import urllib.request
import zipfile
from datetime import datetime

import pytest

from tests.firmware.features.calendar.test_reading import BERLIN, FAMILY
from tests.harness.calendars import (
    OUTLOOK_ZONE,
    FeedServer,
    alarm,
    busy_feed,
    event,
    expected,
    feed,
    radicale,
)
from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer, answer
from tests.harness.time_travel import jump_to, wake_at

SECRET = "/ical/private-MARK7f3a91/basic.ics"
WEEK = feed(
    event("Dentist", BERLIN + "20270302T093000", "DURATION:PT45M", "LOCATION:High Street 4",
          alarm(":-PT15M"), alarm(":-PT20M", "EMAIL")),
    event("Bins", ";VALUE=DATE:20270302", "RRULE:FREQ=WEEKLY"),
    event("Lunch with Ana", BERLIN + "20270301T123000", "DURATION:PT1H"),
    event("Choir", BERLIN + "20270302T180000", "DURATION:PT90M", "RRULE:FREQ=WEEKLY"),
    event("Skiing in Tyrol", ";VALUE=DATE:20270305", "DTEND;VALUE=DATE:20270308"),
)  # fmt: skip


@pytest.fixture
def device(device):
    device.tool("settings", action="set", key="timezone", value="Europe/Berlin")
    jump_to(device, "2027-03-01T08:00:00+01:00")
    return device


def listed(device, start, end=None):
    return device.tool("calendar", action="list", start=start, end=end or start)


def titles(device, start="2027-03-02"):
    return [each["title"] for each in listed(device, start)["events"]]


def assert_as_the_library(device, text, first, last):
    events = listed(device, first, last)["events"]
    found = [(datetime.fromisoformat(each["start"]).timestamp(), each["title"]) for each in events]
    wanted = [(start, title) for start, _, title in expected(text, first, last, "Europe/Berlin")]
    assert sorted(found) == sorted(wanted) and found
    assert [start for start, _ in found] == [start for start, _ in wanted]


def test_what_is_on_tomorrow_and_the_address_stays_secret(device, model, kit, tmp_path):
    device.configure_model(model.url)
    with FeedServer(WEEK) as server:
        url = server.origin.replace("http", "webcal") + SECRET
        model.script(
            call("web_fetch", url=url),
            call("calendar", action="add", name="Family", url=url),
            say(f"I added {url}."),
        )
        request = device.submit(f"{url} is our calendar")
        approval = device.wait_for_state(state="waiting_user")["approval"]
        assert approval["summary"] == f"Add the calendar “Family”, from 127.0.0.1:{server.port}"
        device.request("approval", id=approval["id"], allow=True)
        (receipt,) = device.finish(request)["receipts"]
    assert receipt["text"] == "Added the calendar “Family”, with 5 events"
    results = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    assert results[0].startswith("is_calendar:") and server.requests[0][1] == SECRET

    device.power_cycle()  # And the server is gone.
    model.script(call("calendar", action="list", start="2027-03-02", end="2027-03-02"), say("Ok"))
    device.ask("What is on tomorrow?")
    assert json.loads(model.requests[-1]["messages"][-1]["content"])["events"][:2] == [
        {"title": "Bins", "start": "2027-03-02T00:00:00+01:00", "all_day": True,
         "last_day": "2027-03-02"},
        {"title": "Dentist", "start": "2027-03-02T09:30:00+01:00",
         "end": "2027-03-02T10:15:00+01:00", "location": "High Street 4"},
    ]  # fmt: skip
    seen = [results, device.log, model.requests[-1].raw, device.request("audit")]
    seen += [device.request("calendar"), device.request("chat_session", op="list")]
    seen += [device.tool("memory", action="search", query="our calendar")]
    assert "MARK" not in str(seen)
    kit.json("backup", "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        assert not any(b"mark7" in archive.read(name).lower() for name in archive.namelist())

    model.script(call("calendar", action="remove", name="family"), say("Gone"))
    request = device.submit("Remove it")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    device.request("approval", id=approval["id"], allow=True)
    device.finish(request)
    assert "no calendar yet" in listed(device, "2027-03-02")["note"]


def test_a_real_radicale(device, tmp_path):
    login = {"user": "ana", "password": "MARK p@ss:1"}
    series = [
        event("Choir", BERLIN + "20270105T180000", "RRULE:FREQ=WEEKLY", "DURATION:PT1H",
              "EXDATE" + BERLIN + "20270309T180000"),
        event("Concert", BERLIN + "20270317T200000", "RECURRENCE-ID" + BERLIN + "20270316T180000",
              "DURATION:PT2H", uid="Choir"),
    ]  # fmt: skip
    call_home = event("Call " + "祖母" * 20, ";TZID=Pacific Standard Time:20270315T090000")
    with radicale(tmp_path, **login) as origin:
        url = origin + "/ana/family/"

        def send(method, name="", text=""):
            token = base64.b64encode("{user}:{password}".format(**login).encode()).decode()
            headers = {"Authorization": "Basic " + token, "Content-Type": "text/calendar"}
            request = urllib.request.Request(url + name, text.encode(), headers, method=method)
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()

        send("MKCALENDAR")
        send("PUT", "choir.ics", feed(*series))
        refused = device.call_tool("calendar", action="add", name="Home", url=url, user="ana")
        assert "Check the user name and the password" in refused["err"]
        device.tool("calendar", action="add", name="Home", url=url, **login)
        assert_as_the_library(device, feed(*series), "2027-03-01", "2027-04-30")
        send("PUT", "call.ics", feed(OUTLOOK_ZONE, call_home))
        device.power_cycle()
        device.wait_for(lambda: titles(device, "2027-03-15"))
        whole = feed(OUTLOOK_ZONE, call_home, *series)
        assert_as_the_library(device, whole, "2027-03-01", "2027-04-30")
        within = url.replace("://", "://ana:MARK%20p%40ss:1@")
        assert device.tool("calendar", action="add", name="home", url=within)["events"] == 3
    assert len(device.request("calendar")["calendars"]) == 1
    assert b"MARK" not in device.simulator.state.flash.read_bytes()


def test_a_file_on_the_card(boot_with_card):
    device = boot_with_card({"agent/Family.ICS": FAMILY.encode("utf-16")})
    device.tool("settings", action="set", key="timezone", value="Europe/Berlin")
    device.tool("calendar", action="add", name="Family", url="family.ics")
    assert_as_the_library(device, FAMILY, "2027-01-01", "2028-12-31")
    for path in ("/flash/system/a.ics", "../a.ics", "/flash/notes/a.md", "gone.ics", "ftp://a/b"):
        assert not device.call_tool("calendar", action="add", name="Other", url=path)["ok"]


def test_ten_years_in_megabytes_keep_what_is_near_and_the_model_reads_pages(device, model):
    text = busy_feed(4000, 10, notes_bytes=600)
    assert len(text) > 3_000_000
    with RawServer(answer(gzip.compress(text.encode()), content_encoding="gzip")) as server:
        added = device.tool("calendar", action="add", name="Work", url=server.origin)
    assert "only 2024-02-25 to" in added["remark"]
    near = feed(*(f"BEGIN:VEVENT{part}".strip() for part in text.split("BEGIN:VEVENT")[1:600]))
    assert_as_the_library(device, near.replace("\r\r", "\r"), "2027-03-01", "2027-04-30")
    device.configure_model(model.url)
    seen, offset = [], 0
    while offset is not None:
        days = {"start": "2027-03-01", "end": "2027-03-31"}
        model.script(call("calendar", action="list", offset=offset, **days), say("Ok"))
        device.ask("And in March?")
        page = json.loads(model.requests[-1]["messages"][-1]["content"])
        seen, offset = seen + page["events"], page.get("next_offset")
    assert seen == listed(device, "2027-03-01", "2027-03-31")["events"] and len(seen) > 60


def test_a_feed_that_fails_keeps_its_events_and_is_told_once(screen):
    device = screen.device

    def refresh():
        return device.request("calendar", op="refresh", name="Family")["calendars"][0]["problem"]

    with FeedServer(WEEK) as server:
        device.request("calendar", op="add", name="Family", url=server.origin + SECRET)
        assert not refresh() and "if-none-match" in server.requests[-1][2]
        for refusal, why in (
            (answer("<html>Sign in</html>", "text/html"), "not a calendar"),
            (answer(WEEK[:-40]), "breaks off"),
            (answer("", status=404), "status 404"),
        ):
            assert not screen.shows("is not being updated")
            server.refusal = refusal
            assert why in refresh()
        screen.wait_for_text("“Family” is not being updated")
        assert titles(device) == ["Bins", "Dentist", "Choir"]
        assert "last updated on 2027-03-01" in listed(device, "2027-03-02")["note"]
        device.power_cycle()
        assert all(refresh() for _ in range(4)) and not screen.shows("is not being updated")
        server.refusal, server.text = None, WEEK.replace("Dentist", "Doctor")
        assert not refresh() and titles(device) == ["Bins", "Doctor", "Choir"]
    assert b"MARK" not in device.simulator.state.flash.read_bytes()


def test_a_login_goes_to_its_own_server_only(device):
    with FeedServer(WEEK) as other, RawServer(answer("", status=302, location=other.origin)) as own:
        device.request("calendar", op="add", name="A", url=own.origin, user="a", password="b")
        assert "is_calendar" in device.call_tool("web_fetch", url=other.origin)["err"]
    assert "authorization" in own.requests[0].headers
    assert "authorization" not in other.requests[0][2] and titles(device)
    for wrong in ({"start": "tomorrow"}, {"start": "2027-02-30"}, {"end": "2020-01-01"}):
        assert "bad_arguments" in device.call_tool("calendar", action="list", **wrong)["err"]


def test_reminders_ring_once_across_a_restart(screen):
    device = screen.device

    def jobs():
        return device.request("schedule_list")["schedules"]

    with FeedServer(WEEK) as server:
        device.tool("calendar", action="add", name="Family", url=server.origin)
    device.tool("calendar", action="remind", minutes=10)
    jump_to(device, "2027-03-01T12:19:58+01:00")
    screen.wait_for_text("Lunch with Ana, at 12:30")
    screen.tap("Dismiss")
    wake_at(device, "2027-03-01T12:21:00+01:00")
    screen.home()
    screen.find("Lunch with Ana")  # The home screen has it only once the reminders were looked at.
    assert not jobs()

    wake_at(device, "2027-03-02T09:20:00+01:00")  # It was off at 09:15.
    screen.wait_for_text("Dentist, at 09:30, High Street 4")
    screen.tap("Dismiss")
    device.request("calendar", op="rings", name="Family", enabled=False)
    wake_at(device, "2027-03-02T17:55:00+01:00")
    screen.home()
    screen.find("18:00")
    assert not jobs()


def test_a_refusal_leads_to_its_field(screen):
    screen.turn("landscape")
    screen.open("Calendar")
    screen.tap("Add calendar")
    screen.keys("Family")
    screen.tap("Add")
    screen.wait_for_text("Give an address that starts with")
    screen.find("space")
    assert screen.find("https://")["h"] > 30


def test_adding_one_on_the_screen_shows_it_in_the_agenda_and_at_home(screen, shots):
    screen.open("Calendar")
    shots.take(screen, "calendar-empty")
    screen.tap("Add calendar")
    screen.keys("Family")
    screen.tap("Add")
    screen.wait_for_text("Give an address that starts with")
    with FeedServer(WEEK) as server:
        screen.tap("https://")
        screen.keys(server.origin + SECRET)
        shots.take(screen, "calendar-form")
        screen.tap("Add")
        screen.wait_for_text("Until 10:15 · High Street 4")
    shots.take(screen, "calendar-agenda")
    assert not screen.findings()
    screen.home()
    screen.find("Tue 09:30")
    shots.take(screen, "calendar-home")
    screen.open("Settings")
    screen.scroll_to("Calendars")
    screen.tap("Calendars")
    screen.tap("Default reminder")
    screen.tap("15 minutes before")
    shots.take(screen, "calendar-settings")
    screen.tap("Family")
    screen.tap("Refresh now")
    screen.wait_for_text("Could not connect")
    shots.take(screen, "calendar-one")
    assert "MARK" not in str(screen.texts()) and screen.device.request("calendar")["minutes"] == 15


def test_the_web_ui_adds_and_removes_one(device, phone):
    lan = Lan(device)
    assert lan.request("GET", "/api/calendars", paired=False).status == 401
    phone.add_init_script(f"localStorage.token = {lan.token!r}")
    phone.goto(lan.url + "/#calendars")
    phone.get_by_role("button", name="New calendar").click()
    with FeedServer(WEEK) as server:
        phone.get_by_label("Name", exact=True).fill("Home/<b>")
        phone.get_by_label("Address").fill(server.origin + SECRET)
        phone.get_by_role("button", name="Add", exact=True).click()
        phone.get_by_text("5 events").wait_for()
    assert "MARK" not in phone.content() + str(lan.ok("GET", "/api/calendars"))
    phone.get_by_role("button", name="Delete Home/<b>").click()
    phone.get_by_role("button", name="Delete", exact=True).click()
    phone.get_by_text("No calendars").wait_for()
