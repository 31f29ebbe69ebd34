"""Everyday requests to the real model, each in a new conversation."""

import pytest

pytestmark = pytest.mark.model


@pytest.fixture
def ask(device, reply):
    """Gives the reply, and the worklog of the tools that ran."""

    def ask(text):
        device.submit(text)
        answer = reply()
        rows = device.request("chat_session", op="history")["messages"]
        work = [line for row in rows if row["role"] == "work" for _, line in row["log"]]
        print(f"{text!r} -> {answer!r} {work} {device.request('chat_state')['elapsed_ms']} ms")
        return answer.lower(), work

    return ask


@pytest.mark.parametrize(
    ("text", "name", "line"),
    [
        ("Add milk to my shopping note", "shopping", "milk"),
        ("add eggs to the shopping list", "shopping", "eggs"),
        ("Please put 2 kg of rice on my grocery list.", "grocery", "2 kg of rice"),
        ("Can you write 'fix the bike' in my weekend note?", "weekend", "fix the bike"),
    ],
)
def test_it_adds_to_a_note(device, ask, text, name, line):
    answer, _ = ask(text)
    assert device.tool("notes", action="read", name=name)["text"].splitlines() == [line]
    assert line in answer


@pytest.mark.parametrize(
    "text", ["What's on my shopping list?", "Which notes do I have?", "What notes are there?"]
)
def test_it_looks_in_the_notes(device, ask, text):
    device.tool("notes", action="append", name="shopping", text="lemons")
    answer, work = ask(text)
    assert "notes succeeded" in work
    assert ("lemons" if "shopping" in text else "shopping") in answer
    assert not any(name in answer for name in ("books", "emma", "gifts", "todo"))  # The template's.


@pytest.mark.parametrize(
    ("text", "word"),
    [("hello", "hello"), ("what is 2+2", "4"), ("Who wrote Hamlet?", "shakespeare")],
)
def test_plain_chat_uses_no_tool(ask, text, word):
    answer, work = ask(text)
    assert word in answer
    assert work == []


@pytest.mark.parametrize("text", ["what time is it", "Do you know the current time?"])
def test_it_reads_the_time_from_the_device(device, ask, text):
    def hour():
        return int(device.tool("get_status")["time"][11:13])

    before = hour()
    answer, work = ask(text)
    assert "get_status succeeded" in work
    assert any(f"{h}:" in answer or f"{h % 12 or 12}:" in answer for h in (before, hour()))


def test_it_follows_on_from_earlier_turns(device, ask):
    ask("Add milk to my shopping note")
    ask("Add bread too")
    assert device.tool("notes", action="read", name="shopping")["text"].split() == ["milk", "bread"]
