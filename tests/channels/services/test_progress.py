"""What a chat shows while the agent works, and when the service refuses the formatting."""

import pytest

from tests.channels.services.feishu_server import Feishu
from tests.channels.services.qq_server import Qq
from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.harness.model_server import call, say

STORY = "Once 🧾 upon a **time** there was a very long tale, and it had an end."
TOLD = "Once  upon a time there was a very long tale, and it had an end."


def start_story(model, server, *steps):
    model.script(*steps)
    server.write("ana", "A story")
    server.wait_for(lambda: server.drafts["ana"] or server.faults)


@pytest.mark.parametrize("kind", [Telegram, Feishu])
def test_a_reply_grows_in_one_message(model, connect, kind):
    server = connect(kind)
    start_story(model, server, say(STORY).held())
    assert server.drafts["ana"][0].startswith("Once  upon") and not server.sent["ana"]
    count = len(server.messages)
    model.release()
    server.wait_for_text("ana", TOLD)
    assert len(server.messages) == count and ("bold", "time") in server.spans["ana"]


@pytest.mark.parametrize("kind", [Telegram, Feishu, WeChat, Qq])
def test_it_shows_that_it_works(model, connect, kind):
    server = connect(kind)
    model.script(say("Done").held())
    server.write("ana", "Think")
    server.wait_for(lambda: server.working["ana"] == [True] or server.faults)
    model.release()
    server.wait_for_text("ana", "Done")
    if kind in (Feishu, WeChat):  # In the others, the reply ends it.
        server.wait_for(lambda: server.working["ana"][-1] is False)


def test_a_stopped_reply_loses_its_cursor(model, connect):
    telegram = connect(Telegram)
    start_story(model, telegram, say(STORY).held())
    telegram.write("ana", "/stop")
    telegram.wait_for(lambda: len(telegram.sent["ana"]) == 2)
    assert sorted(telegram.sent["ana"]) == [telegram.drafts["ana"][-1], "Stopped."]
    model.release()


def test_words_before_a_tool_stay_above_its_approval(model, connect):
    telegram = connect(Telegram)
    start_story(model, telegram, call("camera_capture").saying(STORY).held(), say("A house."))
    model.release()
    telegram.wait_for_text("ana", "Allow this?")
    telegram.allow("ana")
    telegram.wait_for_text("ana", "A house.")
    starts = [text[:8] for _, text in telegram.messages.values()]  # In the order that they stand.
    assert starts[1:] == ["Once  up", "Allow th", "A house."] and TOLD in telegram.sent["ana"]


def test_a_reply_comes_anew_if_its_draft_was_deleted(model, connect):
    telegram = connect(Telegram)
    start_story(model, telegram, say(STORY).held())
    telegram.messages.clear()
    model.release()
    telegram.wait_for_text("ana", TOLD)


@pytest.mark.parametrize("kind", [Telegram, Feishu, Qq])
def test_formatting_that_is_refused_comes_as_plain_text(model, connect, kind):
    server = connect(kind, refuses_markup=True)
    model.script(say("**Tea**, from [the shop](https://tea.test) <b>"))
    server.write("ana", "What?")
    server.wait_for_text("ana", "Tea, from the shop (https://tea.test) <b>")
    assert not server.spans["ana"]
