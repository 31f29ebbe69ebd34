"""The Web UI's chat, in headless Chromium at a phone's size."""

import json

from playwright.sync_api import expect

from tests.channels.remote.test_browser import page as page
from tests.channels.remote.test_browser import press, send
from tests.harness.app_making import app, plan
from tests.harness.model_server import call, fail, say

ERROR_FOR_OTHERS = "I could not finish that. Try again, or tell the owner."
REPLY = """## Prices
R&amp;D says **so**, `a<b>` &lt;i&gt;

Item | Price
--- | --:
One<br>two | $1,299,999.00

- a
  - b
    - c

```
<script>x</script>
```

<img src=x onerror=alert(1)>

[bank](https://evil.test/a) [run](javascript:alert(1)) ![pixel](https://evil.test/p.png)
"""


def field(page):
    return page.get_by_label("Message")


def hold_the_lane(lan, model):
    model.script(say("Slow").held())
    other = lan.ok("POST", "/api/sessions")["id"]
    lan.ok("POST", f"/api/sessions/{other}/messages", {"text": "First"})
    model.wait_until_held()


def test_a_reply_is_rendered_and_its_text_stays_text(page, model):
    model.script(say(REPLY, piece_chars=30).held(after=2), say(">" * 9000, piece_chars=9000))
    send(page, "Prices?")
    expect(page.locator(".assistant h3")).to_have_text("Prices")
    model.release()
    reply = page.get_by_role("log").locator(".assistant")
    expect(reply.locator("p").first).to_have_text("R&D says so, a<b> <i>")
    expect(reply.locator("td")).to_have_text(["Onetwo", "$1,299,999.00"])
    expect(reply.locator("ul ul ul")).to_have_text("c")
    expect(reply.locator("pre")).to_have_text("<script>x</script>")
    expect(reply).to_contain_text("<img src=x onerror=alert(1)>")
    expect(reply).to_contain_text("bank (evil.test) run (javascript:alert(1)) pixel (evil.test)")
    expect(reply.locator("a")).to_have_text(["bank", "pixel"])
    assert reply.locator("img, script, i, b").count() == 0 and reply.locator("td br").count() == 1
    assert page.evaluate("document.querySelector('main').scrollWidth") == 360
    send(page, "Deeper")
    expect(reply).to_have_count(2)


def test_a_queued_message_stays_in_the_page_and_stop_gives_it_back(page, lan, model):
    hold_the_lane(lan, model)
    send(page, "Second")
    expect(page.locator(".unsent")).to_contain_text("SecondWaiting its turn")
    page.reload()
    press(page, "Stop")
    expect(field(page)).to_have_value("Second")
    press(page, "Send")
    expect(field(page)).to_have_value("")
    send(page, "Tpyo")
    expect(page.locator(".unsent")).to_have_count(2)
    page.get_by_role("button", name="Edit").last.click()
    expect(field(page)).to_have_value("Tpyo")

    model.script(say("Never finished").held(), say("To the third"))
    model.release()
    expect(page.get_by_role("log")).to_contain_text("Second")
    model.wait_for_requests(2)
    send(page, "Third")
    expect(page.locator(".unsent")).to_contain_text("Third")
    press(page, "Stop")
    expect(page.get_by_role("log")).to_contain_text("To the third")


def test_a_draft_outlasts_a_reload_and_enter_breaks_the_line_on_a_phone(page, model):
    model.always(say("Yes"))
    field(page).press_sequentially("one\ntwo")
    page.reload()
    expect(field(page)).to_have_value("one\ntwo")
    page.set_viewport_size({"width": 1000, "height": 700})
    field(page).press("Enter")
    expect(page.get_by_role("log")).to_contain_text("Yes")
    assert model.requests[0]["messages"][-1]["content"].endswith("one\ntwo")
    page.reload()
    expect(field(page)).to_have_value("")
    press(page, "New chat")
    expect(page.get_by_role("heading", name="New chat")).to_be_visible()
    expect(field(page)).to_have_value("")


def test_earlier_messages_stay_when_a_new_one_comes(page, lan, device, model):
    rows = [{"role": ("user", "assistant")[n % 2], "content": f"Row {n}"} for n in range(40)]
    text = "".join(json.dumps(row) + "\n" for row in rows)
    device.request("fs_write", path="/flash/chats/1.jsonl", text=text)
    page.goto(f"{lan.url}/#chat/1")
    press(page, "Earlier messages")
    shown = page.get_by_role("log").locator(".user, .assistant")
    expect(shown).to_have_count(40)
    model.script(say("Row 41"))
    send(page, "Row 40")
    expect(shown).to_have_text([f"Row {n}" for n in range(42)])


def test_an_error_is_retried_and_a_power_cut_is_shown(page, device, model):
    model.script(fail("auth"), say("Half of it").held(after=1), say("All of it"))
    send(page, "Hello")
    press(page, "Retry")
    expect(page.locator(".assistant")).to_contain_text("Half")
    send(page, "And then")
    expect(page.locator(".unsent")).to_contain_text("Waiting")
    device.power_cycle()
    expect(page.locator(".unsent")).to_contain_text("Not sent. The device restarted")
    expect(page.get_by_text("Interrupted")).to_be_visible()
    press(page, "Continue")
    expect(page.get_by_role("log").locator(".user, .assistant")).to_have_text(
        ["Hello", "All of it"]
    )


def test_a_long_address_leaves_the_question_in_view(page, model):
    model.script(call("web_fetch", url="http://127.0.0.1:9/" + "a1b2/" * 180))
    send(page, "Read it")
    for shown in (page.get_by_text("Allow this?"), page.get_by_text("Always")):
        expect(shown).to_be_in_viewport(ratio=1)


def test_a_plan_is_confirmed_in_the_page(page, device, model):
    write = call("app_write", name="game", source=app('ui.label("Hello")'))
    model.script(*[call("app_plan_request", **plan("game"))] * 2, write, say("Never").held())
    send(page, "Make a game")
    press(page, "Cancel")
    expect(page.locator(".plan")).to_have_count(0)
    send(page, "No, do")
    for option in ("5 by 5", "Match the device", "No"):
        page.get_by_role("radio", name=option, exact=True).check()
    expect(page.get_by_role("button", name="Build it")).to_be_disabled()
    page.get_by_label("Your own answer: How do you move?").fill("By tilting")
    press(page, "Build it")
    model.wait_until_held()
    assert "How do you move? By tilting" in model.requests[2]["messages"][-1]["content"]
    assert device.call_tool("app_read", name="game", action="full")["ok"]
    expect(page.locator(".plan")).to_have_count(0)


def test_a_guest_chats_and_the_owner_approves(phone, lan, device, model):
    phone.goto(f"{lan.url}/#{device.request('pairing', op='code', role='guest')['code']}")
    expect(phone.get_by_text("You are a guest")).to_be_visible()
    expect(phone.get_by_role("link")).to_have_count(0)
    model.script(call("notes", action="append", name="list", text="jam"), say("Added"))
    send(phone, "Add jam")
    expect(phone.get_by_text("Waiting for the owner")).to_be_visible()
    assert phone.locator(".approval").count() == 0
    approval = device.request("chat_state")["approval"]
    assert "a guest, asks" in approval["summary"]
    device.request("approval", id=approval["id"], allow=True)
    expect(phone.get_by_role("log")).to_contain_text("Added")
    press(phone, "New chat")
    expect(phone.get_by_text("You are a guest")).to_be_visible()
    press(phone, "Unpair this browser")
    press(phone, "Unpair")
    expect(phone.get_by_label("Code")).to_be_visible()


def test_a_guest_who_is_removed_takes_their_waiting_message_along(lan, device, model):
    hold_the_lane(lan, model)
    code = device.request("pairing", op="code", role="guest")["code"]
    lan.token = lan.request("POST", "/pair", {"code": code}, paired=False).json["token"]
    own = lan.ok("POST", "/api/guest", {})["id"]
    lan.ok("POST", f"/api/guest/{own}/messages", {"text": "Me too"})
    assert device.request("chat_view", id=own)["unsent"][0]["text"] == "Me too"
    device.request("pairing", op="revoke", id=device.request("pairing")["paired"][-1]["id"])
    view = device.request("chat_view", id=own)
    assert (view["unsent"], view["phase"]) == ([], None)


def test_a_guest_reaches_only_their_own_conversation(lan, device, model):
    model.always(say("Yes"))
    device.ask("Private")
    assert lan.request("POST", "/api/guest", {}).status == 403
    code = device.request("pairing", op="code", role="guest")["code"]
    lan.token = lan.request("POST", "/pair", {"code": code}, paired=False).json["token"]
    own = lan.ok("POST", "/api/guest", {})["id"]
    for path in ("config", "sessions", f"sessions/{own}/messages", "files?path=/flash", "plans/1"):
        assert lan.request("GET", "/api/" + path).status == 403
    for path in ("approvals/1", "push", "notes", "memory"):
        assert lan.request("POST", "/api/" + path, {}).status == 403
    for id in (0, 1):
        for route in ("GET messages", "GET live", "POST messages", "POST stop", "POST resume"):
            method, name = route.split()
            body = {"text": "Hi"} if method == "POST" else None
            assert lan.request(method, f"/api/guest/{id}/{name}", body).status == 404

    path = f"/flash/chats/{own}.jsonl"
    private = [
        {"role": "notice", "outcome": "cancelled", "content": "A private job's result"},
        {"role": "user", "content": "Hi"},
        {"role": "work", "steps": 1, "elapsed_ms": 1, "log": [[1, "A service was out of credit"]]},
        {"role": "assistant", "content": "Hello"},
        {"role": "byline", "content": "Answered by a service"},
        {"role": "notice", "outcome": "error", "content": "Your account has no credit left"},
    ]
    device.request("fs_write", path=path, text="".join(json.dumps(row) + "\n" for row in private))
    rows = lan.ok("GET", f"/api/guest/{own}/messages")["messages"]
    assert [row["content"] for row in rows] == ["Hi", "Hello", ERROR_FOR_OTHERS]
