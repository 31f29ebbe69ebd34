"""Runs the examples in the manual. Every address in them becomes that of a loopback server."""

import json
import re

from tabclaw.paths import TREE
from tests.docs.test_pages import PAGES
from tests.harness.app_making import push
from tests.harness.at import terminal
from tests.harness.model_server import say


def examples(language, pattern="", server=None):
    """At least one, each with its page's name."""
    found = [
        (page.name, re.sub(r"https?://[\w.:-]+", server.origin, text) if server else text)
        for page in PAGES
        for text in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.DOTALL)
        if re.search(pattern, text, re.DOTALL)
    ]
    assert found
    return found


def test_apps(device, screen, model):
    for page, source in examples("python", "import claw", model):
        push(device, "example", source)
        assert device.request("app_run", name="example")["ok"], page
        device.wait_for(lambda: device.request("app_logs")["state"] != "starting")
        for label in re.findall(r'ui\.button\("(.*?)"', source):
            screen.tap(label)
        device.tool("ui_inspect", action="check")  # It waits for the handlers.
        assert device.request("app_logs")["crash"] is None, page
        device.request("app_stop")


def test_the_http_client(inside, model):
    async def run(parts, source, url):
        pieces = []
        names = {"http": parts.http, "url": url, "pieces": pieces}
        body = source.replace("...", "pieces.append(piece)").replace("\n", "\n    ")
        exec("async def example():\n    " + body, names)
        await names["example"]()
        return b"".join(pieces).decode()

    ((_, source),) = examples("python", r"http\.request", model)
    assert json.loads(inside(run, source, model.url + "/models"))["data"]


def test_json_messages_and_tool_arguments(device, model):
    job = {"action": "add", "kind": "once", "in_sec": 86_400, "prompt": "Look"}
    for page, text in examples("json", server=model):
        example = json.loads(text)
        if page == "schedules.md":
            device.tool("schedule", **(example if "action" in example else job | example))
        elif example.get("type") not in (None, "http"):  # That one configures a desktop agent.
            reply = device.request(example.pop("type"), **example)
            assert reply.get("ok", True), (page, reply)


def test_serial_transcripts(device, model):
    device.configure_model(model.url)
    model.always(say("Hello"))
    for page, text in examples("text", r"\A> \{", model):
        for sent, shown in re.findall(r"^> (.*)\n< (.*)", text, re.MULTILINE):
            device.link.write(sent.encode() + b"\n")
            expected = json.loads(shown)
            assert (
                device.link.expect(lambda m, e=expected: m["type"] == e["type"], 60) == expected
            ), page


def test_at_transcripts(device, model):
    device.configure_model(model.url)
    with terminal(device) as at:
        for page, text in examples("text", r"\AAT\+CLAW=ask", model):
            command, *answer = [line.removeprefix("+CLAW:") for line in text.split("\n") if line]
            model.script(say(answer[0]))
            assert at(command.removeprefix("AT+CLAW=")) == answer, page


def test_every_make_target_that_is_named_exists():
    targets = re.findall(r"^([\w-]+):", (TREE / "Makefile").read_text(), re.MULTILINE)
    for page in PAGES:
        named = re.findall(r"(?:^|`)make ([a-z-]+)(?= [A-Z#]| {2}|`|$)", page.read_text(), re.M)
        assert set(named) <= set(targets), page.name
