"""Chat, by touch."""

import pytest

from tests.harness.app_making import plan
from tests.harness.device import TIMEOUT_S, wait_for
from tests.harness.model_server import call, fail, say
from tests.harness.screen import HOME_BAR


def draft(screen):
    return screen.find("Message").get("text", "")


def test_a_typed_message_gets_a_streamed_reply_that_survives_a_power_cycle(chat, model):
    model.script(
        call("notes", action="append", name="shopping", text="milk"),
        say("Added **milk**, 你好. Anything else?").held(after=2),
    )
    chat.tap("Message")
    chat.type("Add 2 cafés!")
    chat.tap("Send")
    chat.wait_for_text("Added milk")
    assert not chat.shows("Anything else?")
    assert model.requests[0]["messages"][-1]["content"].endswith("Add 2 cafés!")
    assert draft(chat) == ""

    model.release()
    chat.wait_for_text("Added milk, 你好. Anything else?")
    chat.wait_for_text("1 step in")
    shown = chat.texts()
    live = shown[shown.index("Add 2 cafés!") :]  # Past the status bar, whose clock moves on.
    chat.device.power_cycle()
    chat.wait_for_text("1 step in")
    chat.device.wait_for(lambda: chat.texts()[-len(live) :] == live)


def test_the_computers_keyboard_edits_and_sends(chat, model):
    model.script(say("Fine."))
    chat.keys("one\n二 x", "Backspace", "Backspace", "Home")
    chat.keys("> ", "Enter")
    chat.wait_for_text("Fine.")
    assert model.requests[0]["messages"][-1]["content"].endswith("> one\n二")


def test_the_field_grows_with_a_paste_and_shrinks_once_it_is_sent(chat, model):
    one_line = chat.find("Message")["h"]
    chat.keys("line\n" * 20 + "end")
    chat.wait_for_text("end")
    assert chat.find("Message")["h"] == 5 * one_line
    model.script(say("Fine."))
    chat.tap("send")
    chat.wait_for_text("Fine.")
    assert chat.find("Message")["h"] == one_line


def test_a_reply_stays_in_its_conversation_and_a_banner_leads_there(chat, model):
    model.script(say("Half of it.\nThe other half.").held(after=2))
    request = chat.device.submit("Question")
    chat.wait_for_text("Half of it.")
    chat.tap("new")
    chat.wait_for_text("How can I help?")
    assert chat.tree()["working"]

    model.release()
    chat.device.finish(request)
    assert chat.shows("How can I help?") and not chat.tree()["working"]
    chat.tap("Reply ready")
    chat.device.wait_for(lambda: "The other half." in chat.texts())
    assert not chat.shows("Reply ready")


def test_a_banner_is_plain_text_and_goes_with_its_conversation(chat, model):
    chat.home()
    model.script(say("## Done\n- It is **ready**"))
    id = chat.device.ask("Question")["session_id"]
    chat.wait_for_text("Done It is ready")
    chat.device.request("chat_session", op="delete", id=id)
    chat.wait_until_gone("Reply ready")


def test_the_refusal_to_delete_goes_when_the_work_ends(chat, model):
    model.script(say("Done").held())
    chat.device.submit("Question")
    for target in ("conversations", "trash", "Delete"):
        chat.tap(target)
    chat.wait_for_text("is working in that conversation")
    model.wait_until_held()
    model.release()
    chat.wait_until_gone("is working in that conversation")


def test_coming_back_in_the_middle_of_a_reply_shows_it_once(chat, model):
    model.script(say("Line one.\nLine two.").held(after=2))
    chat.device.submit("Question")
    chat.wait_for_text("Line one.")
    chat.open("Chat")
    model.release()
    chat.wait_for_text("Line two.")
    assert [text for text in chat.texts() if "Line" in text] == ["Line one.", "Line two."]


@pytest.mark.parametrize(
    ("answer", "is_deleted", "asks_again"),
    [
        ("Deny", False, True),
        ("Allow once", True, True),
        ("For this chat", True, False),
        ("Always", True, False),
    ],
)
def test_an_approval_card_decides(chat, model, answer, is_deleted, asks_again):
    device = chat.device
    for name in ("plans", "more"):
        device.tool("notes", action="append", name=name, text="x")
    model.script(call("notes", action="delete", name="plans"), say("Over."))
    request = device.submit("Delete it")
    summary = device.wait_for_state(state="waiting_user")["approval"]["summary"]
    chat.wait_for_text(summary)
    assert chat.shows("Denied in")
    chat.tap(answer)
    device.finish(request)
    assert device.call_tool("notes", action="read", name="plans")["ok"] != is_deleted
    assert not chat.shows("Allow this?")

    model.script(call("notes", action="delete", name="more"), say("Over."))
    device.submit("And the other")
    device.wait_for_state(state="waiting_user" if asks_again else "idle")


def test_an_approval_finds_the_user_elsewhere_and_sliding_off_is_no_answer(chat, model):
    chat.device.tool("notes", action="append", name="plans", text="x")
    chat.open("Settings")
    model.script(call("notes", action="delete", name="plans"))
    chat.device.submit("Delete it")
    chat.wait_for_text("Your approval is needed")
    assert chat.app == "settings"
    chat.tap("Your approval is needed")
    allow = chat.find("Allow once")
    chat.drag((allow["x"], allow["y"]), (100, allow["y"]))
    assert chat.device.request("chat_state")["state"] == "waiting_user"


@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
def test_a_long_address_leaves_the_question_and_its_host_in_view(chat, model, orientation):
    model.script(call("web_fetch", url="http://127.0.0.1:9/" + "a1b2/" * 180))
    chat.device.submit("Read it")
    chat.find("Allow once")
    chat.turn(orientation)
    chat.keys("Meanwhile", "Enter")
    chat.device.wait_for(lambda: "Waiting its turn" in chat.texts(all=True))
    for shown in ("Allow this?", "127.0.0.1:9", "Allow once", "Always"):
        assert chat.find(shown)["h"] > 30
    assert chat.findings() == []


def test_the_greeting_and_a_plan_fit_in_landscape(chat):
    chat.turn("landscape")
    chat.find("What can you do?")
    assert chat.findings() == []
    chat.device.tool("app_plan_request", **plan("game"))
    for shown in ("How big is the board?", "Something else…", "Cancel"):
        assert chat.find(shown)["h"] > 30
    assert chat.findings() == []


def test_stop_asks_first(chat, model):
    model.script(say("Some words, then more").held(after=1))
    request = chat.device.submit("Go")
    chat.wait_for_text("Some wor")
    chat.tap("Stop")
    chat.tap("Keep working")
    assert chat.device.request("chat_state")["state"] == "busy"

    chat.touch("down", *HOME_BAR)
    chat.wait_for_text("Stop this task?")
    chat.touch("up")
    chat.tap("Stop task")
    assert chat.device.finish(request)["done_kind"] == "cancelled"
    chat.wait_for_text("Stopped.")
    assert chat.app == "chat" and chat.shows("Some wor")


def test_the_stop_question_goes_when_its_task_ends(chat, model):
    model.script(say("Some words, then more").held(after=1))
    chat.device.submit("Go")
    chat.wait_for_text("Some wor")  # Which moves the button.
    chat.tap("Stop")
    chat.wait_for_text("Stop this task?")
    model.release()
    chat.wait_until_gone("Stop this task?")


def test_the_progress_cell_counts_down_and_opens_its_worklog(chat, model):
    model.script(call("get_status"), fail("rate", retry_after=50))
    chat.device.submit("Go")
    chat.wait_for_text("retrying in")
    first = next(text for text in chat.texts() if "retrying in" in text)
    chat.wait_until_gone(first)
    assert chat.shows("retrying in")
    before = sum("get_status" in text for text in chat.texts())
    chat.tap("expand")
    assert sum("get_status" in text for text in chat.texts()) > before


def test_text_from_a_broken_stream_is_replaced_by_the_retry(chat, model):
    model.script(say("Lost words\nand more of them").dropped(), say("Second try"))
    chat.device.ask("Hello")
    chat.wait_for_text("Second try")
    assert not chat.shows("Lost words")


def test_deleting_a_conversation_asks_first(chat, model):
    model.script(say("Hi"))
    chat.device.ask("Doomed")
    chat.tap("conversations")
    chat.tap("trash")
    chat.tap("Keep")
    assert "Doomed" in chat.texts()
    chat.tap("trash")
    chat.tap("Delete")
    chat.wait_until_gone("Doomed")
    chat.swipe_back()
    chat.wait_for_text("How can I help?")


def test_older_messages_come_a_page_at_a_time_in_a_bounded_window(chat, model):
    def questions():
        return [int(text[2:]) for text in chat.texts(all=True) if text.startswith("Q ")]

    model.always(say("Yes"))
    chat.home()
    for number in range(30):
        chat.device.ask(f"Q {number}" if number else "Title")
    chat.tap("Reply ready")
    chat.device.wait_for(lambda: questions() == list(range(24, 30)))
    for oldest in (18, 12, 6, 1):
        chat.scroll_to("Earlier messages", upwards=True)
        chat.tap("Earlier messages")
        chat.device.wait_for(lambda oldest=oldest: questions()[0] == oldest)
    assert questions() == list(range(1, 24))

    seen = set()

    def has_scrolled_to_the_end():
        seen.update(questions())
        assert len(questions()) <= 24
        chat.drag((400, 1000), (400, 250))
        return "Q 29" in chat.texts()

    wait_for(has_scrolled_to_the_end, 3 * TIMEOUT_S)
    assert seen | set(questions()) == set(range(1, 30))
    chat.device.wait_for(lambda: questions() == list(range(6, 30)))
    chat.drag((400, 300), (400, 1000))
    chat.tap("latest")
    chat.wait_for_text("Q 29")


def test_a_conversation_that_was_left_shows_what_it_has_gained_and_few_are_kept(chat, model):
    device, ids, counts = chat.device, [], []

    def visit(id, text):
        device.request("chat_session", op="open", id=id)
        chat.wait_for_text(text)
        assert [shown for shown in chat.texts(all=True) if "Reply" in shown][-1] == text
        counts.append(chat.tree(all=True)["widget_count"])

    for number in range(4):
        ids.append(device.request("chat_session", op="new")["id"])
        model.script(say(f"Reply {number}"))
        device.ask("Hello")
    for number in (0, 1, 2, 3, 2, 0):
        visit(ids[number], f"Reply {number}")
    assert counts[0] < counts[1] < counts[2] and len(set(counts[2:])) == 1

    model.script(say("Reply, again").held(after=0))
    request_id = device.submit("More")
    visit(ids[2], "Reply 2")
    model.release()
    device.finish(request_id)
    visit(ids[0], "Reply, again")
