"""Chat on the screen."""

import json
import statistics
import time

from tests.bench.cpu import cpu_ms, processes_of

ROUNDS = 9
PIECE_BYTES = 16_000
STILL_S = 0.12  # Over three frames.
MARKDOWN = "## A step\n\nSome **bold** words and `code`, in a line long enough to wrap.\n- One\n\n"


def store_conversation(device, messages):
    id = device.request("chat_session", op="new")["id"]
    text = "".join(
        json.dumps({"role": ("user", "assistant")[n % 2], "content": f"Message {n:04}."}) + "\n"
        for n in range(messages)
    )
    for offset in range(0, len(text), PIECE_BYTES):
        end = offset + PIECE_BYTES
        piece = {"text": text[offset:end], "offset": offset, "final": end >= len(text)}
        device.link.request("fs_write", path=f"/flash/chats/{id}.jsonl", **piece)
    return id


def wait_until_still(frame):
    drawn = None
    while drawn != frame.counter:
        drawn = frame.counter
        time.sleep(STILL_S)


def test_opening(device, screen, model, figure):
    device.configure_model(model.url)
    screen.wait_for_app("chat")
    pids = processes_of(device)
    took_ms = {store_conversation(device, messages): [] for messages in (50, 5000)}
    for _ in range(ROUNDS):
        for id, times in took_ms.items():
            before = sum(map(cpu_ms, pids))
            device.request("chat_session", op="open", id=id)
            wait_until_still(device.simulator.frame)
            times.append(sum(map(cpu_ms, pids)) - before)
    screen.wait_for_text("Message 4999.")
    short, long = map(statistics.median, took_ms.values())
    figure("CPU to open a chat of 5,000 messages, against 50", long / short, "times", at_most=1.5)
