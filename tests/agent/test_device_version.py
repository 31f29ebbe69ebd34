"""The main job and the card on the Tab5's version of MicroPython. These are never skipped."""

from tests.harness import stock
from tests.harness.model_server import call, say


async def take_a_turn(url, ca_pem):
    import socket
    import sys

    from agent.agent import Agent
    from agent.caller import AT_DEVICE
    from agent.hooks import Hooks
    from agent.providers.model import Model
    from firmware.features.notes import tools
    from memory.conversations import Conversations
    from memory.notes import Notes
    from system.clock import Clock
    from system.events import Events
    from system.net import HttpClient, Resolver
    from system.settings import Settings
    from tools_registry.approvals import Approvals
    from tools_registry.audit import Audit
    from tools_registry.grants import Grants
    from tools_registry.registry import Registry

    with open("/flash/ca.pem", "w") as file:
        file.write(ca_pem)
    events, hooks = Events(), Hooks()
    settings = Settings(events)
    settings.update({"llm_base_url": url, "llm_model": "test"})
    clock = Clock(None, settings, events)
    registry = Registry(hooks, Approvals(settings, Grants(), Audit(clock)), settings)
    registry.add_core(tools.tool(Notes(), None))
    model = Model(HttpClient(Resolver(socket.getaddrinfo), clock, lambda: True), settings)
    chats = Conversations(clock, events)
    agent = Agent(model, registry, hooks, chats, settings, events)
    turn = await agent.ask("Add milk to my shopping note", chats.current_id, AT_DEVICE)
    return "{}.{}.{}".format(*sys.implementation.version), turn.outcome, turn.reply


def test_a_turn_over_tls_calls_a_tool(stock_micropython, model_server):
    model = model_server(tls=True)
    model.script(
        call("notes", action="append", name="shopping", text="牛奶, milk"),
        call("notes", action="read", name="shopping"),
        say("Added"),
    )

    ending = stock_micropython(take_a_turn, model.url, model.ca_pem)

    assert ending == [stock.VERSION, "done", "Added"]
    assert "牛奶, milk" in model.requests[-1]["messages"][-1]["content"]
    assert model.handshakes == 1


def test_a_card_mounts_and_keeps_a_file(stock_micropython, hardware):
    def use_the_card(text):
        from boards.sim.card_slot import SDCard
        from system.card import Card
        from system.events import Events

        card = Card(SDCard(slot=0, width=4, ldo=4), Events())
        if text:
            card.create("/sdcard/agent/list.txt", [text.encode()])
        with card, open("/sdcard/agent/list.txt") as file:
            return file.read()

    stock_micropython(use_the_card, "milk", hardware=hardware)
    assert stock_micropython(use_the_card, "", hardware=hardware) == "milk"
