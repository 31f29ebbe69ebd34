import pytest


class Jobs:
    def __init__(self, device):
        self.device = device

    def add(self, **fields):
        return self.device.tool("schedule", action="add", **fields)

    def refusal(self, **fields):
        return self.device.call_tool("schedule", action="add", **fields)["err"]

    def all(self):
        return self.device.tool("schedule", action="list")["jobs"]

    def do(self, action, job):
        return self.device.tool("schedule", action=action, id=job["id"])

    def settled(self, job, count=1):
        """The job, once it has been run or skipped that many times."""

        def state():
            found = self.do("get", job)
            times = found.get("runs", 0) + found.get("misses", 0)
            return times >= count and found["last_result"] != "running" and found

        return self.device.wait_for(state)

    def run(self, job, count=1):
        self.do("run", job)
        return self.settled(job, count)

    def in_zone(self, zone):
        self.device.tool("settings", action="set", key="timezone", value=zone)


@pytest.fixture
def jobs(device):
    return Jobs(device)


@pytest.fixture
def jobs_of():
    return Jobs


@pytest.fixture
def talker(device, model):
    device.configure_model(model.url)
    return device
