"""Choosing a search service, and the approval of a call to an API."""

from tests.harness.home_assistant import TOKEN, HomeAssistant
from tests.harness.model_server import call, say
from tests.harness.search_services import Brave


def test_web_search_settings(screen, shots):
    with Brave() as service:
        service.set_on(screen.device)
        screen.open("Settings")
        screen.tap("AI services")
        screen.find("Web search")
        shots.take(screen, "services-with-search")
        screen.tap("Web search")
        screen.find("SearXNG")
        shots.take(screen, "web-search")
        screen.tap("Tavily")
        screen.find("Save")
        shots.take(screen, "web-search-key")


def test_approval_of_a_request(screen, model, shots):
    device = screen.device
    device.configure_model(model.url)
    with HomeAssistant() as home:
        device.request("secret", op="set", name="home", value=TOKEN, hosts=[home.host])
        url, headers = (
            home.origin + "/api/services/light/turn_off",
            {"Authorization": "Bearer {{secret:home}}"},
        )
        off = call("http_request", url=url, headers=headers, json={"entity_id": "light.kitchen"})
        model.script(off, say("The kitchen light is off."))
        screen.open("Chat")
        request_id = device.submit("Turn off the kitchen light")
        approval = device.wait_for_state(state="waiting_user")["approval"]
        screen.wait_for_text("light.kitchen")
        shots.take(screen, "approval-request")
        device.request("approval", id=approval["id"], allow=True)
        device.finish(request_id)
        screen.wait_for_text("accepted it")
        shots.take(screen, "receipt-request")
