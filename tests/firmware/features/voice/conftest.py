import pytest

from tests.harness.talking import Talking


@pytest.fixture
def chat(screen, model, speech_server):
    """Chat, on a device that has all three services, at full volume."""
    screen.device.configure_model(model.url)
    screen.device.request("settings", set={"volume": 100})
    speech_server.configure(screen.device)
    screen.wait_for_app("chat")
    return Talking(screen.device)
