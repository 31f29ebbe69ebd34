"""What the model is given without asking."""

import json

from tests.harness.model_server import call, say


def ask_anew(device, model, text):
    """What a new conversation's request holds after the system prompt."""
    device.request("chat_session", op="new")
    model.script(say("Well."))
    device.ask(text)
    return "\n".join(message["content"] for message in model.requests[-1]["messages"][1:])


def test_a_fact_told_in_one_conversation_is_recalled_in_another(device, model):
    model.script(call("memory", action="add", text="The user's cat is called Miso"), say("Noted."))
    device.ask("Please keep in mind that the little one is Miso")
    device.power_cycle()
    assert "The user's cat is called Miso (noted 20" in ask_anew(
        device, model, "What's my cat's name?"
    )


def test_even_if_the_model_saved_nothing(device, model):
    model.script(say("How nice, Bergen is rainy."), say("好的"))
    device.ask("My sister lives in Bergen. Is it nice? Please add that to my sister note")
    device.ask("我的猫叫咪咪")
    assert "咪咪" in ask_anew(device, model, "我的猫叫什么？")
    device.power_cycle()
    sent = ask_anew(device, model, "Where does my sister live?")
    assert sent.endswith("\n- The user once said: My sister lives in Bergen.")


def test_nothing_is_sent_that_is_not_relevant(device, model, memory):
    memory.add("The long road to the old harbour is closed for repairs")
    device.tool("notes", action="append", name="poems", text="a poem about mountains")
    requests = ["Write a long poem about mountains and snow", "I love snow", "I love snow"]
    for request in requests + ["Add milk to my shopping note", "What's on my shopping note"]:
        ask_anew(device, model, request)
        sent = model.requests[-1]
        assert (sent.asked, len(sent["messages"])) == ([request], 2)


def test_recall_keeps_the_prefix_and_is_not_repeated(device, model, memory):
    memory.add(*[f"Bike {number} is " + "very " * 200 + "red" for number in range(9)])
    model.always(say("Yes."))
    device.ask("Hello")
    device.ask("Which bike is red?")
    memory.add("The boat is green")
    device.ask("Is the boat green, and the bike red?")
    first, second, third = (request.raw for request in model.requests)
    assert second.startswith(first[:-2]) and third.startswith(second[:-2])
    assert second.count(b"- Bike") == 5 and len(second) - len(first) < 2000
    assert third.count(b"- Bike") == 5 and b"The boat is green" in third
    rows = device.request("chat_session", op="history")["messages"]
    assert "very" not in json.dumps(rows)


def test_soul_and_about_you_stand_in_the_system_prompt(device, model, memory):
    def system_prompt():
        ask_anew(device, model, "Hello")
        return model.requests[-1]["messages"][0]["content"]

    assert system_prompt().endswith(memory.read("SOUL.md").strip())
    memory.write("SOUL.md", "\ufeffSpeak like a pirate.\r\n")
    memory.write("USER.md", "I am Ada.")
    assert system_prompt().endswith("\n\nSpeak like a pirate.\n\nAbout the user:\nI am Ada.")


def test_the_tool_is_always_offered_and_small(device, model):
    ask_anew(device, model, "Hello")
    (tool,) = [each for each in model.requests[0]["tools"] if each["function"]["name"] == "memory"]
    assert len(json.dumps(tool, separators=(",", ":"))) < 450


def test_a_standing_need_reaches_a_request_that_shares_no_word_with_it(device, model, memory):
    needs = {"Suggest a dinner": "I am vegetarian", "Plan a workout": "I have a bad knee"}
    needs["晚饭做什么好？"] = "我对花生过敏"
    memory.add(*needs.values(), *[f"Parcel {number} came" for number in range(30)])
    model.always(say("Here you are"))
    for request, need in {**needs, "Tell a joke": ""}.items():
        device.request("chat_session", op="new")
        device.ask(request)
        sent = str(model.requests[-1]["messages"])
        assert need in sent and ("knee" in sent) == ("knee" in need)
