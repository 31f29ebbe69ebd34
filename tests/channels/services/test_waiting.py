"""What waits for the owner: an approval, an app's plan, WeChat's number and its ration."""

from tests.channels.services.feishu_server import Feishu
from tests.channels.services.qq_server import Qq
from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.harness.app_making import plan
from tests.harness.at import terminal
from tests.harness.lan import channel
from tests.harness.model_server import call, say


def test_an_approval_in_one_chat_holds_up_no_other(model, connect):
    telegram, feishu = connect(Telegram), connect(Feishu)
    model.script(call("camera_capture"))
    telegram.write("ana", "Look")
    telegram.wait_for_text("ana", "Allow this?")
    telegram.write("ana", "@claw_bot Hello", group="club", topic=5)
    feishu.write("ana", "/allow")
    feishu.write("ana", "Hello")
    telegram.wait_for_text("club/5", "Heard: Hello")
    feishu.wait_for_text("ana", "Heard: Hello")
    assert feishu.sent["ana"][0] == "No request for approval is waiting here."
    telegram.allow("ana")
    telegram.wait_for(lambda: telegram.files["ana"])


def test_a_plan_is_confirmed_in_the_chat_that_asked(device, model, connect, pair):
    telegram = connect(Telegram)
    pair(telegram, "bo", "guest")
    model.script(call("app_plan_request", **plan("game")), say("Building."))
    telegram.write("ana", "Make 2048")
    telegram.wait_for_text("ana", "How do you move?\n2a: Swipe\n2b: Arrow buttons\n2c: Both")
    telegram.write("bo", "/confirm")
    telegram.wait_for_text("bo", "Only the owner can answer a plan")
    telegram.write("ana", "/confirm 1c")
    telegram.wait_for_text("ana", "That is not one of the choices.")
    device.power_cycle()
    telegram.write("ana", "/Confirm 1B, 2c\n3. Dark green")
    telegram.wait_for_text("ana", "Building.")
    answers = [line.partition("? ")[2] for line in model.requests[-1].asked[-1].split("\n")[1:5]]
    assert answers == ["5 by 5", "Both", "Dark green", "Yes"]
    telegram.write("ana", "/confirm")
    telegram.wait_for_text("ana", "No plan is waiting.")


def test_any_of_the_owner_s_chats_answers_a_plan_once_it_has_seen_it(device, model, connect):
    telegram, qq = connect(Telegram), connect(Qq)
    model.script(
        *[call("app_plan_request", **plan(name)) for name in ("game", "dice")], say("On it.")
    )
    device.ask("Make 2048")
    qq.write("ana", "/cancel")
    qq.wait_for_text("ana", "game: Slide the tiles")
    qq.write("ana", "/cancel")
    qq.wait_for_text("ana", "The plan for game is dropped.")
    telegram.write("ana", "Make dice")
    telegram.wait_for_text("ana", "/confirm")
    qq.write("ana", "/plan")
    qq.wait_for_text("ana", "dice: Slide the tiles")
    qq.write("ana", "/confirm")
    qq.wait_for_text("ana", "On it.")
    assert b"Make dice" in model.requests[-1].raw


def test_wechat_s_login_asks_for_the_number_on_the_phone(device, stack, screen):
    wechat = stack.enter_context(WeChat())
    wechat.number = "4821"
    device.request("channel_config", name="wechat", values=wechat.values)
    screen.open("Settings")
    for target in ("Channels", "WeChat"):
        screen.scroll_to(target)
        screen.tap(target)
    for number, then in (("1111", "That number was wrong"), ("48 21", "Pair")):
        screen.tap("Enter the number")
        screen.keys(number)
        screen.tap("Send")
        screen.wait_for_text(then)
    assert channel(device, "wechat")["state"] == "online"
    assert "not asking" in device.request("channel_config", name="wechat", code="1")["detail"]


def test_wechat_stops_when_the_number_was_wrong_too_often(device, stack):
    wechat = stack.enter_context(WeChat())
    wechat.number = "4821"
    device.request("channel_config", name="wechat", values=wechat.values)
    with terminal(device) as at:
        for tries in range(3):
            wechat.wait_for(lambda tries=tries: wechat.wrong_numbers == tries)
            device.wait_for(lambda: at("im,wechat,code,1111")[-1] == "OK")
    device.wait_for(lambda: "too many wrong numbers" in channel(device, "wechat")["detail"])
    assert wechat.codes == 1


def test_wechat_is_not_tried_again_until_its_person_writes(device, model, connect):
    wechat = connect(WeChat)
    model.script(
        call("schedule", action="add", in_sec=9000, do="remind", prompt="Tea"), say("Set.")
    )
    wechat.write("ana", "Remind me")
    wechat.wait_for_text("ana", "Set.")
    wechat.left["ana@im.wechat"] = 0
    device.subscribe()
    device.tool("schedule", action="run", id=1)
    assert "A message is waiting. WeChat rations" in device.next_event("error")["text"]
    device.tool("sd_agent_write", path="a.txt", text="A")
    assert "WeChat rations" in device.call_tool("send_file", path="a.txt")["err"]
    device.power_cycle()
    wechat.write("ana", "Hello")
    wechat.wait_for_text("ana", "Heard: Hello")
    assert wechat.sent["ana"][1:] == ["Reminder: Tea", "Heard: Hello"] and wechat.refused == 1


def test_an_approval_that_wechat_held_comes_when_its_person_writes(device, model, connect):
    wechat = connect(WeChat)
    device.tool("notes", action="append", name="list", text="eggs")
    model.script(call("notes", action="delete", name="list"), say("Cleared."))
    device.subscribe()
    with wechat.changing():
        wechat.write("ana", "Clear the list")
        wechat.left["ana@im.wechat"] = 0
    assert "A message is waiting" in device.next_event("error")["text"]
    wechat.write("ana", "Hello?")
    wechat.wait_for_text("ana", "Allow this?")
    wechat.allow("ana")
    wechat.wait_for_text("ana", "Cleared.")


def test_wechat_s_last_message_says_so_and_the_rest_are_joined(micropython):
    async def spend():
        from channels.services.wechat_ration import Ration

        async def send(text):
            sent.append(text)
            return "id"

        ration, sent = Ration(100, []), []
        for number in range(13):
            await ration.send_or_hold(str(number), send)
        ration.left = 10
        await ration.release_one(send)
        await ration.send_or_hold("next", send)
        return sent[8:]

    last = "9\n\n(WeChat lets me send no more until you write again.)"
    assert micropython(spend) == ["8", last, "10\n\n11\n\n12", "next"]


def test_qq_s_old_servers_give_way_to_the_new_one(device):
    old = {"api_url": "https://sandbox.api.sgroup.qq.com", "token_url": "https://bots.qq.com"}
    values = {"app_id": "1", "app_secret": "s"} | old
    reply = device.request("channel_config", name="qq", values=values, enabled=False)
    fields = reply["channel"]["fields"]
    assert [each["value"] for each in fields[2:]] == ["https://api.bot.qq.com"] * 2
    assert fields[1]["is_set"]
