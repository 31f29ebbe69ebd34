import base64

import pytest


class Skills:
    def __init__(self, device):
        self._device = device

    def put(self, path, content):
        data = content.encode() if isinstance(content, str) else content
        for offset in range(0, len(data) or 1, 2400):
            reply = self._device.request(
                "fs_write",
                path="/flash/skills/" + path,
                text=base64.b64encode(data[offset : offset + 2400]).decode(),
                encoding="base64",
                offset=offset,
                final=offset + 2400 >= len(data),
            )
            assert reply["ok"], reply

    def own(self):
        """Each one's description, or why it is broken."""
        listed = self._device.tool("skill_list")["skills"]
        return {
            each["name"]: each.get("description") or "broken: " + each["broken"]
            for each in listed
            if not each.get("built_in")
        }

    def active(self):
        return self._device.tool("skill_list")["active"]

    def error(self, tool, /, **arguments):
        return self._device.call_tool(tool, **arguments)["err"]


@pytest.fixture
def device(device, model):
    """Already pointed at the scripted model."""
    device.configure_model(model.url)
    return device


@pytest.fixture
def skills(device):
    return Skills(device)
