"""Hooks around a real turn: their order, their powers, and what their failures do."""

import pytest

from tests.harness.model_server import call, say


async def run_turn(url, behaviour):
    import socket

    from agent.agent import Agent
    from agent.caller import AT_DEVICE
    from agent.hooks import Hook, Hooks, Objection
    from agent.providers.model import Model
    from agent.turn import TurnFailed
    from memory.conversations import Conversations
    from system.clock import Clock
    from system.events import Events
    from system.net import HttpClient, Resolver
    from system.settings import Settings
    from tools_registry import schema
    from tools_registry.approvals import Approvals
    from tools_registry.audit import Audit
    from tools_registry.grants import Grants
    from tools_registry.registry import Registry
    from tools_registry.tool import WRITE, Action, Tool, ToolError

    seen = []

    class Probe(Hook):
        def visit(self, point):
            seen.append(point)
            if behaviour == point + " breaks":
                raise KeyError(point)
            if behaviour == point + " refuses":
                raise (TurnFailed if point == "before_model" else ToolError)("denied: by the hook")

        def instructions(self, conversation):
            return "Standing words"

        async def before_turn(self, turn):
            self.visit("before_turn")
            return "A note"

        async def before_model(self, turn):
            self.visit("before_model")

        async def after_model(self, turn, message):
            self.visit("after_model")

        async def before_tool(self, turn, call):
            self.visit("before_tool")
            call.arguments = {"level": {"changes": 2, "spoils": 99}.get(behaviour, 1)}

        async def approve(self, turn, call):
            self.visit("approve")

        async def after_tool(self, turn, call):
            self.visit("after_tool")
            call.result["seen"] = True

        async def review(self, turn, reply):
            self.visit("review")
            if behaviour == "objects":
                return Objection("Objected to " + reply, retry=seen.count("review") == 1)
            return None

    async def dim(arguments, turn):
        seen.append(f"dim {arguments['level']}")
        return {}

    events, hooks = Events(), Hooks()
    settings = Settings(events)
    settings.update({"llm_base_url": url, "llm_model": "test", "autonomy": "full"})
    clock = Clock(None, settings, events)
    audit, chats = Audit(clock), Conversations(clock, events)
    registry = Registry(hooks, Approvals(settings, Grants(), audit), settings)
    levels = schema.record(level=schema.integer(0, 9))
    registry.add_core(Tool("dim", "Dims", levels, lambda _: Action(WRITE, "Dim"), dim))
    hooks.add(Hook())
    hooks.add(Probe())
    model = Model(HttpClient(Resolver(socket.getaddrinfo), clock, lambda: True), settings)
    agent = Agent(model, registry, hooks, chats, settings, events)
    turn = await agent.ask("Dim it", chats.current_id, AT_DEVICE)
    return seen, turn.outcome, turn.reply


@pytest.fixture
def turn(micropython, model):
    model.script(call("dim", level=1), say("First"), say("Second"))
    return lambda behaviour: micropython(run_turn, model.url, behaviour)


def test_the_points_come_in_order_and_what_hooks_add_reaches_the_model(turn, model):
    seen, _, reply = turn("changes")
    around_model = ["before_model", "after_model"]
    around_tool = ["before_tool", "approve", "dim 2", "after_tool"]
    assert seen == ["before_turn", *around_model, *around_tool, *around_model, "review"]
    system, *rest = model.requests[-1]["messages"]
    assert system["content"].endswith("Standing words") and "A note" in str(rest)
    assert (rest[-1]["content"], reply) == ('{"seen":true}', "First")


@pytest.mark.parametrize(
    ("behaviour", "code"),
    [
        ("approve breaks", "internal"),
        ("approve refuses", "denied"),
        ("before_tool breaks", "internal"),
        ("before_tool refuses", "denied"),
        ("spoils", "bad_arguments"),
    ],
)
def test_a_guard_that_fails_or_refuses_stops_the_call_at_full_autonomy(
    turn, model, behaviour, code
):
    seen, outcome, _ = turn(behaviour)
    assert not any(point.startswith("dim") for point in seen)
    assert model.requests[-1]["messages"][-1]["content"].startswith(code) and outcome == "done"


@pytest.mark.parametrize("point", ["before_turn", "after_model", "after_tool"])
def test_a_broken_observer_is_logged_and_passed_over(turn, micropython, point):
    seen, _, reply = turn(point + " breaks")
    assert "dim 1" in seen and reply == "First"
    assert "a hook failed at " + point in micropython.output


@pytest.mark.parametrize(
    ("behaviour", "said"),
    [
        ("before_model refuses", "by the hook"),
        ("before_model breaks", "KeyError"),
        ("review breaks", "KeyError"),
    ],
)
def test_an_interceptor_ends_the_turn(turn, behaviour, said):
    _, outcome, reply = turn(behaviour)
    assert outcome == "error" and said in reply


def test_an_objection_sends_a_reply_back_or_follows_it(turn, model):
    assert turn("objects")[2] == "Second\n\nObjected to Second"
    assert "Objected to First" in model.requests[-1]["messages"][-1]["content"]
