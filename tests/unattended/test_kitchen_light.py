"""A light goes off through Home Assistant, whose token the model never sees."""

from tests.harness.home_assistant import TOKEN, HomeAssistant
from tests.harness.model_server import call

REQUEST = "Turn off the kitchen light through Home Assistant."


def test_the_kitchen_light_now_and_each_night(owner, device, model):
    with HomeAssistant() as home:
        host = home.origin.partition("//")[2]
        secret = {"name": "home_assistant", "value": TOKEN, "hosts": [host]}
        assert device.request("secret", op="set", **secret)["ok"]
        finding, switching = owner.examples("home_assistant_api", ADDRESS=home.origin)
        nightly = {"cron_expr": "0 23 * * *", "tool": "http_request", "args": switching}
        asked = owner.requests(
            REQUEST,
            "home_assistant_api",
            call("http_request", **finding),
            call("http_request", **switching),
            call("schedule", action="add", do="tool", **nightly),
        )
        assert [summary.split()[0] for summary in asked] == ["GET", "POST", "Schedule:"]
        assert home.states["light.kitchen"] == "off"

        home.states["light.kitchen"] = "on"
        device.power_cycle()
        assert owner.jobs.run(owner.jobs.all()[0])["last_result"] == "ok"
        assert home.states["light.kitchen"] == "off"
    seen = [request.raw.decode() for request in model.requests] + device.log + owner.reads()
    assert TOKEN not in "".join(seen)
