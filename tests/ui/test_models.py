"""Keeping, editing and switching models, by touch."""

from tests.harness.model_server import fail, say
from tests.ui.test_settings import fill


def test_a_fallback_is_added_answers_and_is_switched_to(chat, model, model_server):
    spare = model_server(api_key="sk-spare")
    chat.open("Settings")
    for target in ("AI services", "Model", "Other (OpenAI-style)"):
        chat.scroll_to(target)
        chat.tap(target)
    fill(chat, "Optional", "sk-spare")
    fill(chat, "Model name", "small")
    fill(chat, "https://…", spare.url)
    assert chat.findings() == []
    chat.tap("Save as fallback")
    chat.wait_for_text("· Fallback")
    assert chat.findings() == []

    chat.open("Chat")
    model.script(fail("credit"))
    spare.always(say("Here."))
    chat.keys("Hello", "Enter")
    chat.wait_for_text("Answered by the fallback, small")
    chat.open("Chat")
    chat.wait_for_text("was out of credit")
    assert chat.findings() == []
    chat.tap("model")
    chat.tap("small", 0)
    chat.keys("Again", "Enter")
    chat.wait_for_text("Answered by small")

    chat.open("Settings")
    chat.tap("AI services")
    chat.tap("test-model")
    assert chat.device.request("llm_config_get")["model"] == "test-model"
    chat.tap("pencil", 0)
    chat.tap("Remove")
    chat.wait_for_text("Remove this model?")
    chat.tap("Remove")
    chat.wait_for_text("AI Tests")
    assert len(chat.device.request("llm_models", op="list")["models"]) == 1


def test_a_saved_key_stays_with_its_scheme_host_and_port(chat, model):
    def edit(text, erase):
        chat.tap("pencil")
        chat.find("Saved. Type to replace it")
        fill(chat, "https://…", text, erase)

    def stored():
        chat.wait_for_text("Add a model")
        config = chat.device.request("llm_config_get")
        return config["base_url"], config["has_key"]

    chat.open("Settings")
    chat.tap("AI services")
    chat.tap("Model")
    edit("2", 1)
    chat.tap("Save")
    assert stored() == (model.origin + "/v2", True)
    edit("9/v1", len(model.url.rpartition(":")[2]))
    chat.find("Enter it again for this address")
    chat.tap("Save")
    chat.wait_for_text(f"The saved key is for {model.origin} only.")
    assert chat.device.request("llm_config_get")["has_key"]
    chat.tap("Save")
    assert stored() == ("http://127.0.0.1:9/v1", False)
