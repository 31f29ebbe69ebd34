"""Saving, activating and deleting."""

import json
import re

from tests.harness.model_server import call, say

TIP = {
    "name": "split-bill",
    "description": "Split a restaurant bill, with the tip",
    "doc": "Call script_run on {CUR_SKILL_DIR}/scripts/main.py with total and people.",
    "code": "def run(args):\n    return args['total'] * 110 // 100 // args['people']\n",
}


def last_result(request):
    return json.loads(request["messages"][-1]["content"])


def system_prompt(device, model):
    model.script(say("Hello."))
    device.ask("Hello")
    return model.requests[-1]["messages"][0]["content"]


def test_a_skill_that_the_agent_saved_is_used_in_a_later_conversation(device, model):
    model.script(call("skill_save", **TIP), say("Saved."))
    device.ask("Learn how I like this done")
    device.power_cycle()
    device.request("settings", set={"autonomy": "full"})
    device.request("chat_session", op="new")

    def activate_what_is_offered(request):
        offer = request["messages"][-1]["content"]
        return call("skill_activate", name=re.search("- (.*): Split a restaurant", offer)[1])

    def follow_it(request):
        assert "script_run" in request.tool_names
        path = re.search(r"/\S+", last_result(request)["instructions"])[0]
        return call("script_run", path=path, args={"total": 120, "people": 4})

    model.script(
        activate_what_is_offered,
        follow_it,
        lambda request: say(f"{last_result(request)['result']} each."),
    )
    assert device.ask("The bill is 120 and we are four")["last_reply"] == "33 each."


def test_activation_belongs_to_one_conversation_and_persists(device, model, skills):
    skills.put("pirate/SKILL.md", "Talk like a pirate.")
    device.tool("skill_activate", name="pirate")
    device.power_cycle()
    assert system_prompt(device, model).endswith("Active skill pirate:\nTalk like a pirate.")
    device.request("chat_session", op="new")
    assert "pirate" not in system_prompt(device, model)
    assert skills.error("skill_deactivate", name="pirate").startswith("not_active:")
    device.request("chat_session", op="open", id=1)
    device.tool("skill_deactivate", name="pirate")
    assert "pirate" not in system_prompt(device, model)


def test_a_ninth_active_skill_pushes_out_the_oldest(device, skills):
    for number in range(9):
        device.tool("skill_save", name=f"s{number}", doc="Do it.")
    assert skills.active() == [f"s{number}" for number in range(1, 9)]


def test_every_skill_is_named_once_and_described_when_it_fits(device, model, skills):
    for name in "abcdef":
        skills.put(f"{name}/SKILL.md", "Use when the level is high")
    skills.put("tides/SKILL.md", "High water in the harbour")
    skills.put("weather/SKILL.md", "Current conditions and forecasts")
    model.always(say("Hello."))

    def offer(text):
        device.ask(text)
        lines = model.requests[-1]["messages"][-1]["content"].splitlines()
        return [line for line in lines if re.match(r"- |\d", line)]

    assert offer("Will it rain in Paris tomorrow?") == [
        "8, which skill_list describes: a, b, c, d, e, f, tides, weather"
    ]
    assert offer("Hello") == []
    assert offer("And the forecast?") == ["- weather: Current conditions and forecasts"]
    assert offer("And the forecast?") == []
    device.request("chat_session", op="new")
    first, *_, last = offer("How high is the water level?")
    assert first.startswith("- tides:") and last.startswith("3 more, ") and "weather" in last


def test_a_few_skills_are_all_described(device, model, skills):
    skills.put("weather/SKILL.md", "Forecasts")
    model.script(say("Hello."))
    device.ask("Will it rain?")
    assert "- weather: Forecasts" in model.requests[-1]["messages"][-1]["content"]


def test_the_model_can_list_fifty_and_search_them(device, model, skills):
    names = [f"skill-{number:02}" for number in range(50)]
    for name in names:
        skills.put(f"{name}/SKILL.md", "Words " * 40 + "tides" * (name == "skill-42"))
    model.script(
        call("skill_list"),
        lambda request: call("skill_list", offset=last_result(request)["next_offset"]),
        call("skill_list", query="tide"),
        say("Found."),
    )
    device.ask("What can you do?")
    first, second, found = map(last_result, model.requests[-3:])
    assert [each["name"] for each in first["skills"] + second["skills"]][-50:] == names
    assert "next_offset" not in second and found["skills"][0]["name"] == "skill-42"


def test_replacing_and_deleting_need_approval(device, model, skills):
    device.tool("skill_save", **TIP)
    for step, summary in [
        (call("skill_save", name="Split-Bill", doc="Other"), "Replace the skill"),
        (call("skill_delete", name="split-bill"), "Delete the skill"),
    ]:
        model.script(step, say("Fine."))
        request = device.submit("Go on")
        approval = device.wait_for_state(state="waiting_user")["approval"]
        assert approval["summary"].startswith(summary)
        device.request("approval", id=approval["id"], allow=False)
        device.finish(request)
    assert skills.own() == {"split-bill": TIP["description"]}
    device.tool("skill_delete", name="split-bill")
    assert skills.own() == {} and skills.active() == []
    assert device.request("fs_list", path="/flash/skills")["entries"] == []


def test_a_bad_save_changes_nothing(device, skills):
    device.tool("skill_save", **TIP)
    assert "no closing" in skills.error("skill_save", name="split-bill", doc="---\nname: x")
    for name in ["../notes", "", "a/b", "é", "x" * 65]:
        assert skills.error("skill_save", name=name, doc="x").startswith("bad_name:")
    assert skills.error("skill_delete", name="..").startswith("not_found:")
    assert skills.own() == {"split-bill": TIP["description"]}


def test_built_in_skills_are_read_only_and_name_only_tools_that_they_unlock(device, model, skills):
    built_in = [each["name"] for each in device.tool("skill_list")["skills"]]
    assert built_in[:3] == ["app_building", "board_hardware", "schedules"]
    tools = set(device.request("hello")["tools"])
    for name in built_in:
        assert skills.error("skill_delete", name=name).startswith("read_only:")
        assert skills.error("skill_save", name=name, doc="x").startswith("read_only:")
        device.request("chat_session", op="new")
        device.tool("skill_activate", name=name)
        named = set(re.findall(r"`(\w+)`", system_prompt(device, model)))
        assert named and named <= tools
        assert named <= set(model.requests[-1].tool_names)
