"""The four jobs of the guide, from the request to the result, with a power cut in the middle.

The scripted model takes its calls from the built-in skill, so a skill's example cannot go stale.
"""

import json
import re

import pytest

from tests.firmware.features.schedule.conftest import Jobs
from tests.harness.model_server import call
from tests.security.test_outside_text import asked_in


class Owner:
    def __init__(self, device, model):
        device.configure_model(model.url)
        self.device, self.model, self.jobs = device, model, Jobs(device)

    def examples(self, skill, **places):
        """Its blocks of JSON, as values, and of Python."""
        text = self.device.tool("skill_read", name=skill)["text"]
        for place, value in places.items():
            text = text.replace(place, value)
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        return [json.loads(block) if kind == "json" else block for kind, block in blocks]

    def requests(self, words, skill, *steps):
        """The summaries of what they are asked, and allow. The request must suggest the skill."""
        first = len(self.model.requests)
        taking_up = call("load_tools", group="skills"), call("skill_activate", name=skill)
        asked = asked_in(self.device, self.model, words, *taking_up, *steps, scope="once")
        assert f"- {skill}: " in json.dumps(self.model.requests[first]["messages"])
        self.assert_nothing_failed()
        return [each["summary"] for each in asked]

    def assert_nothing_failed(self):
        results = [m["content"] for m in self.model.requests[-1]["messages"] if m["role"] == "tool"]
        assert [each for each in results if not each.startswith("{")] == []

    def reads(self):
        rows = self.device.request("chat_session", op="history")["messages"]
        return [row["content"] for row in rows if row["role"] == "assistant"]


@pytest.fixture
def owner_of(model):
    return lambda device: Owner(device, model)


@pytest.fixture
def owner(device, owner_of):
    return owner_of(device)
