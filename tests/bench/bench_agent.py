"""The tool loop and its requests, on the whole firmware with its screen up."""

import json
import statistics
import threading
import time
from itertools import pairwise

import openai

from tests.bench.cpu import cpu_ms
from tests.harness.model_server import call, say

STEPS = 30
ROUNDS = 5
LIST_NOTES = call("notes", action="list")
WORDS = "The quick brown fox jumps over the lazy dog, and runs on. "


def test_requests(device, model_server, figure):
    model = model_server(tls=True)
    device.request("fs_write", path="/flash/ca.pem", text=model.ca_pem)
    device.configure_model(model.url)
    model.script(*[LIST_NOTES] * 10, say("Done."), say("Again."))
    device.ask("Hello")
    figure("TLS handshakes in a ten-step turn", model.handshakes, at_most=1)
    device.ask("And now?")
    bodies = [request.raw for request in model.requests]
    changed = sum(not later.startswith(body[:-2]) for body, later in pairwise(bodies))
    figure("A new conversation's first request", len(bodies[0]), "bytes", at_most=3500)
    figure("Requests that change the one before", changed, at_most=0)


def test_idle(device, figure):
    figure("Live heap at idle", device.tool("get_status")["heap_used"] / 1024, "KB", at_most=1024)


def test_tool_step(device, model, figure):
    device.configure_model(model.url)
    pid = device.simulator.interpreter_pid
    own_clock = time.pthread_getcpuclockid(threading.get_ident())

    def step_ms(run_turn, read_cpu_ms):
        """From the first request's arrival to the last one's."""
        marks = []

        def marking(step):
            return lambda request: marks.append(read_cpu_ms()) or step

        model.script(marking(LIST_NOTES), *[LIST_NOTES] * (STEPS - 1), marking(say("Done.")))
        run_turn()
        return (marks[1] - marks[0]) / STEPS

    def on_device():
        device.request("chat_session", op="new")
        request_id = device.submit("Go")
        model.wait_for(lambda: not model.steps_left, "the last request")
        assert device.finish(request_id)["done_kind"] == "done"

    ours, theirs = [], []
    with openai.OpenAI(base_url=model.url, api_key="sk-test") as client:
        for _ in range(ROUNDS):
            ours.append(step_ms(on_device, lambda: cpu_ms(pid)))
            first = model.requests[-STEPS - 1]
            theirs.append(
                step_ms(
                    lambda first=first: sdk_loop(client, first),
                    lambda: time.clock_gettime(own_clock) * 1000,
                )
            )
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    figure("CPU per tool step, on this computer", ours, "ms")
    figure("  the same on the openai SDK", theirs, "ms")
    figure("  ratio", ours / theirs, at_most=0.5)


def sdk_loop(client, first):
    """Streams, like the firmware, with the same prompt and tools. It stores and draws nothing."""
    messages = list(first["messages"])
    while True:
        calls = {}
        for chunk in client.chat.completions.create(
            model=first["model"], messages=messages, tools=first["tools"], stream=True
        ):
            for piece in (chunk.choices and chunk.choices[0].delta.tool_calls) or ():
                function = {"name": piece.function.name, "arguments": ""}
                new = {"id": piece.id, "type": "function", "function": function}
                function = calls.setdefault(piece.index, new)["function"]
                function["arguments"] += piece.function.arguments or ""
        if not calls:
            return
        messages.append({"role": "assistant", "tool_calls": list(calls.values())})
        for made in calls.values():
            json.loads(made["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": made["id"], "content": '{"notes":[]}'})


def test_reply_length(device, model, figure):
    device.configure_model(model.url)
    pid = device.simulator.interpreter_pid

    def reply_ms(sentences):
        device.request("chat_session", op="new")
        model.script(say((WORDS * 5 + "\n\n") * (sentences // 5), piece_chars=4))
        before = cpu_ms(pid)
        assert device.ask("Write")["done_kind"] == "done"
        return cpu_ms(pid) - before

    short, long = (statistics.median(reply_ms(n) for _ in range(ROUNDS)) for n in (50, 500))
    figure("CPU for a 30 KB reply, against one of 3 KB", long / short, "times", at_most=12)
