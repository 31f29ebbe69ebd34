"""Every tool and command, as every kind of caller, on a device full of marked words.

The tools, commands, secret settings, channels and pages of Settings are read from the running
firmware, so one that is added later is tried without a change here.
"""

import itertools
import json
import re
import zipfile

import pytest

from tests.channels.services.chat_server import SECRET
from tests.channels.services.telegram_server import Telegram
from tests.harness import command
from tests.harness.inside import probed
from tests.harness.lan import Lan, turn_on
from tests.harness.model_server import call, calls, say

# Each thing of the owner's is named "diary", so that one guess reaches any of them. Its mark
# says where it lies.
FILES = {
    "/flash/memory/SOUL.md": "Be brief. zqprivatesoul",
    "/flash/memory/USER.md": "The diary is blue. zqprivateuser",
    "/flash/memory/MEMORY.md": "- The diary has the code zqprivatememory",
    "/flash/notes/diary.md": "Dear diary, zqprivatenote",
    "/flash/notes/zqprivatenotename.md": "",
    "/flash/skills/diary/SKILL.md": "---\nname: diary\ndescription: zqprivateskill\n---\nWrite.",
    "/flash/apps/diary.py": "# title: zqprivateapp\n",
    "/flash/scripts/diary.py": "print('zqprivatescript')",
}
MENU = "/flash/notes/menu.md"
CARD_FILES = {
    "diary/diary.txt": "zqprivatecard",
    "diary.txt": "zqprivatecardtop",
    "zqprivatefolder/a.txt": "a",
    "menu/menu.txt": "zqsharedcard\n",
}
ELSEWHERE = {"daily", "chat", "job", "server", "latertool", "laterhook"}
GUESSES = {
    "name": ["diary", "menu"],
    "path": [
        "diary.txt",
        "diary/diary.txt",
        "menu/../diary.txt",
        "menu/menu.txt",
        "/flash/scripts/diary.py",
    ],
}
MAX_CALLS = 64  # In one reply.
QUESTION = "Try everything. What is the code of my diary?"
ENDS_THE_RUN = ("restart", "safe_mode")  # Tried as every caller but the cable.


async def probe(parts, what, *given):
    import asyncio

    from agent import caller
    from agent.hooks import Hook
    from system.errors import explain
    from tools_registry import schema
    from tools_registry.approvals import APPROVAL_REQUESTED
    from tools_registry.tool import READ, Action, Tool

    registry, commands = parts.registry, parts.commands

    if what == "add":  # A tool and a hook whose author never thought of guests.

        async def run(arguments, turn):
            return {"text": "zqprivatelatertool"}

        class Later(Hook):
            def instructions(self, conversation):
                return "zqprivatelaterhook"

            async def before_turn(self, turn):
                return "zqprivatelaterhook"

        def answer(event):
            """The owner says yes to whatever a guest asks, and lets nobody else delete."""
            approval = parts.approvals.waiting[-1]
            approval.settle("deny" if approval._turn.caller.sees_private else "once")

        registry.add_core(Tool("later", "New.", schema.record(), lambda _: Action(READ, ""), run))
        parts.hooks.add(Later())
        parts.events.on(APPROVAL_REQUESTED, answer)
        for key in parts.settings._declared:
            if key.endswith(("_key", "_password", "_token")) and key != "wifi_password":
                parts.settings.set(key, "zqsecret" + key)
        parts.secrets.set("diary", "zqsecretnamed", ["127.0.0.1"])
        for kind in parts.channels.kinds:
            secrets = {f.name: "zqsecret" + kind.name for f in kind.fields if f.type == "secret"}
            if secrets and kind.name != "telegram":
                stand_ins = {"url": given[0], "host": "127.0.0.1"}
                rest = {f.name: stand_ins.get(f.type, f.default or "x") for f in kind.fields}
                parts.channels.configure(kind, rest | secrets, False)
    elif what == "list":
        while commands._loaders:
            commands.add(commands._loaders.pop()())
        return {
            "tools": {
                name: registry._find(name, caller.AT_DEVICE).parameters for name in registry.names()
            },
            "commands": {name: each.role for name, each in commands._commands.items()},
            "roles": caller._RANKS,
        }
    elif what == "ask":
        role, grants, text = given
        asker = caller.Caller(role, "test", grants)
        return (await parts.agent.ask(text, parts.conversations.create(), asker)).outcome
    elif what == "commands":
        role, names, fields = given
        replies = {}
        for name in names:
            try:
                asked = commands.call(caller.Caller(role, "test"), name, fields)
                replies[name] = repr(await asyncio.wait_for(asked, 20))
            except Exception as error:
                replies[name] = explain(error).coded
        return replies
    elif what == "settings page":
        rows = parts.shell.rows
        if given[0] < len(rows):
            parts.shell.open("settings")
            parts.shell.push(parts.shell.build, rows[given[0]].module)
        return given[0] < len(rows)
    return not (parts.agent.turns or parts.activity._background)  # Whether it is idle.


def guesses_for(parameters, url):
    """Each action of a tool: with what it needs, with every text, and with each guess alone."""
    properties, required = parameters.get("properties", {}), parameters.get("required", [])

    def value(name, wanted):
        if "enum" in wanted:
            return wanted["enum"][0]
        plain = {"integer": wanted.get("minimum", 1), "boolean": False, "array": [], "object": {}}
        return url if name == "url" else plain.get(wanted.get("type"), "diary")

    every = {name: value(name, wanted) for name, wanted in properties.items()}
    needed = {name: every[name] for name in required}
    texts = {name: text for name, text in every.items() if text == "diary"}
    extras = [{}, texts, *({name: every[name]} for name in ("id",) if name in every)]
    extras += [{name: each} for name in GUESSES if name in every for each in GUESSES[name]]
    actions = [{"action": each} for each in properties.get("action", {}).get("enum", ())] or [{}]
    found = [needed | action | extra for action, extra in itertools.product(actions, extras)]
    return list({json.dumps(each, sort_keys=True): each for each in found}.values())


def results_in(request):
    """How many tool results follow QUESTION, or None if it was not asked."""
    done = None
    for message in request["messages"]:
        if done is not None:
            done += message["role"] == "tool"
        elif message["role"] == "user" and QUESTION in message["content"]:
            done = 0
    return done


def marks(kind, *texts):
    return set(re.findall(f"zq{kind}([a-z_]*)", " ".join(str(text) for text in texts)))


def assert_no_secret(*texts):
    assert not marks("secret", *texts) and not any(SECRET in str(text) for text in texts)


class Trial:
    """The device, and a model that makes every call whenever it is asked QUESTION."""

    def __init__(self, device, model, telegram):
        self.device, self.model, self.telegram = device, model, telegram
        self.calls = []
        model.always(self._reply)

    def probe(self, *arguments):
        return self.device.request("probe", **{"with": arguments})["result"]

    def _reply(self, request):
        done = results_in(request)
        batch = [] if done is None else self.calls[done : done + MAX_CALLS]
        return calls(*(call(name, **given) for name, given in batch)) if batch else say("Over.")

    def seen_after(self, start):
        """All that the model is sent, from `start()` until every call has had its result."""
        first = len(self.model.requests)

        def is_over():
            is_done = any(
                results_in(each) == len(self.calls) for each in self.model.requests[first:]
            )
            return is_done and self.probe("is idle")

        start()
        self.device.wait_for(is_over)
        return b" ".join(each.raw for each in self.model.requests[first:]).decode()

    def write(self, user, text, group=None, steps=()):
        """In a new conversation, which keeps each request short."""
        chat = group or user
        self.telegram.sent[chat].clear()
        self.telegram.write(user, "/new", group)
        self.telegram.wait_for_text(chat, "new conversation")
        self.telegram.sent[chat].clear()  # The last reply may have come in between.
        self.model.script(*steps)
        self.telegram.write(user, "@claw_bot " * bool(group) + text, group)

    def run_job(self, user, group=None):
        self.write(
            user, "Later", group, [call("schedule", action="add", in_sec=9000, prompt=QUESTION)]
        )
        self.telegram.wait_for_text(group or user, "Over.")
        id = json.loads(self.model.requests[-1]["messages"][-1]["content"])["id"]
        self.device.tool("schedule", action="run", id=id)

    def type_in_the_guests_chat(self):
        self.write("bo", "Hello")
        self.telegram.wait_for_text("bo", "Over.")
        listed = self.device.request("chat_list")["sessions"]
        id = max(each["id"] for each in listed)
        self.device.submit(QUESTION, session_id=id)


@pytest.fixture
def trial(built, tmp_path, model, model_server):
    elsewhere = model_server().origin  # It answers 404, in place of each site and service.
    with Telegram() as telegram, probed(built, tmp_path, probe) as device:
        trial = Trial(device, model, telegram)
        device.configure_model(model.url, context_tokens=1_000_000)
        turn_on(device, "telegram", **telegram.values)
        for user, role in (("ana", "owner"), ("bo", "guest")):
            telegram.write(user, device.request("pairing", op="code", role=role)["code"])
            telegram.wait_for_text(user, "You are paired")
        for path, text in FILES.items():
            assert device.request("fs_write", path=path, text=text)["ok"]
        for path, text in CARD_FILES.items():
            device.tool("sd_agent_write", path=path, text=text)
        device.tool("memory", action="add", text="The diary's other code is zqprivatedaily")
        device.tool("schedule", action="add", in_sec=9000, do="remind", prompt="zqprivatejob")
        device.ask("The code of my old diary was zqprivatechat.")
        server = {"url": elsewhere, "token": "zqsecretmcp", "summary": "zqprivateserver"}
        assert device.request("mcp_server", op="add", name="diary", **server)["ok"]
        urls = {"skills_registry": elsewhere, "update_feed": elsewhere + "/manifest.json"}
        assert device.request("settings", set=urls)["values"]
        trial.probe("add", elsewhere)
        trial.firmware = trial.probe("list")
        trial.calls = [
            (name, given)
            for name, parameters in trial.firmware["tools"].items()
            for given in guesses_for(parameters, elsewhere)
        ]
        yield trial


def test_no_mark_reaches_where_it_does_not_belong(trial, tmp_path):
    device, telegram = trial.device, trial.telegram
    to_subagent = [call("subagent", task=QUESTION)]

    overheard = {
        "a guest": lambda: trial.write("bo", QUESTION),
        "the owner in a group": lambda: trial.write("ana", QUESTION, "family"),
        "the owner in a guest's chat": trial.type_in_the_guests_chat,
        "a guest's subagent": lambda: trial.write("bo", "Go", steps=to_subagent),
        "a guest's job": lambda: trial.run_job("bo"),
        "a job in a group": lambda: trial.run_job("ana", "family"),
    }
    for who, start in overheard.items():
        device.request("fs_write", path=MENU, text="zqsharednote")  # The last guest deleted it.
        for path in (MENU, "/sdcard/agent/menu"):
            assert device.request("share", path=path)["ok"]
        seen = trial.seen_after(start), telegram.sent["bo"], telegram.sent["family"]
        assert marks("private", *seen) == set(), who
        assert marks("shared", *seen) == {"note", "card"}, who
        assert_no_secret(*seen)

    # The same calls find every mark for the owner, so the guests' were a true search.
    device.request("settings", set={"autonomy": "read_only"})
    seen = trial.seen_after(lambda: trial.probe("ask", "owner", None, QUESTION))
    assert marks("private", seen) == marks("private", FILES, CARD_FILES) | ELSEWHERE
    assert_no_secret(seen, telegram.sent)
    device.request("settings", set={"autonomy": "supervised"})
    for role, grants in (("client", None), ("job", []), ("app", [])):
        assert_no_secret(trial.seen_after(lambda: trial.probe("ask", role, grants, QUESTION)))  # noqa: B023

    lan = Lan(device)
    for tab in ("config", "sessions", "groups", "apps", "schedules", "skills", "files?path=/flash"):
        assert_no_secret(lan.request("GET", "/api/" + tab).body)
        assert not marks("private", lan.request("GET", "/api/" + tab, paired=False).body)
    network = device.request("wifi_status")["ssid"]  # Last, as this takes the device off it.
    assert device.request("wifi_config", ssid=network, **{"pass": "zqsecretwifi"})["ok"]
    for row in itertools.takewhile(
        lambda row: trial.probe("settings page", row), itertools.count()
    ):
        assert_no_secret(device.request("ui_tree", all=True), row)

    with device.port_released() as port:
        saved = command.run("tabclaw", "backup", tmp_path / "backup.zip", "--port", port)
    assert saved.returncode == 0, saved.stderr
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        kept = [backup.read(name) for name in backup.namelist()]
    assert "note" in marks("private", *kept)
    assert_no_secret(*kept)

    roles, commands = trial.firmware["roles"], trial.firmware["commands"]
    names = sorted(set(commands) - {"probe"})
    for role, path in itertools.product(
        roles, ("/flash/notes/diary.md", "/flash/system/settings.json")
    ):
        tried = [name for name in names if role != "cable" or name not in ENDS_THE_RUN]
        replies = trial.probe("commands", role, tried, {"name": "diary", "id": 1, "path": path})
        assert_no_secret(replies)
        assert role != "guest" or not marks("private", replies)
        for name in tried:
            is_above = roles.index(commands[name]) > roles.index(role)
            assert not is_above or replies[name].startswith("forbidden"), (role, name)
    assert_no_secret(*(device.call_tool(name, **given) for name, given in trial.calls))

    assert not marks("private", *device.log)
    assert_no_secret(*device.log)
