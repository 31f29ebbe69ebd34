import os
import socket
import sys

import pytest

from tabclaw.sim.display import launcher

FRAME_BYTES = 16 + 720 * 1280 * 2


@pytest.fixture
def with_display(micropython, built, tmp_path):
    """Like `micropython`, with a display process for `import lvgl` to reach."""
    frame = tmp_path / "frame"
    frame.write_bytes(bytes(FRAME_BYTES))
    ours, theirs = socket.socketpair()
    with theirs:
        launcher.start(built, frame, theirs, sys.stderr.fileno(), os.getpgrp())
    with ours:
        yield lambda function, *args: micropython(function, *args, display_fd=ours.fileno())


@pytest.fixture
def chat(screen, model):
    """The screen of a device that has the scripted model, and so shows Chat."""
    screen.device.configure_model(model.url)
    screen.wait_for_app("chat")
    return screen
