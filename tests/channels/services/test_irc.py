"""IRC, on a strict network with accounts and on ngIRCd."""

from tests.channels.services.irc_server import Irc, NgIrcd
from tests.harness.lan import channel, turn_on
from tests.harness.model_server import call, say


def test_a_short_file_emphasis_and_a_channel(device, model, connect):
    irc = connect(NgIrcd)
    device.tool("sd_agent_append", path="log.csv", text="9,21.5\r\nQUIT :bye\n")
    model.script(call("send_file", path="log.csv"), say("**Warm** \x01ACTION\x01 " + "温" * 150))
    irc.write("ana", "Send the log")
    irc.wait_for_text("ana", "Send !allow or !deny.")
    irc.allow("ana")
    irc.wait_for_text("ana", "Sent log.csv")
    lines = irc.sent["ana"][irc.sent["ana"].index("log.csv:") + 1 :]
    assert lines[:2] == ["9,21.5", "QUIT :bye"] and "".join(lines).count("温") == 150
    assert irc.spans["ana"] == [("bold", "Warm")]

    irc.write("ana", "Not for the bot", group="family")
    irc.write("ana", "\x0304,12Red\x0f\x02 5\x02", group="family", mentions_bot=True)
    irc.wait_for_text("family", "Heard: Red 5")
    assert len(model.requests) == 3


def test_a_nick_that_changes_hands_neither_speaks_nor_hears(device, model, connect, certificate):
    irc = connect(Irc, certificate, taken=["claw"])
    assert channel(device, "irc")["detail"] == "Write to claw1."
    model.script(say("Your diary says hello").held())
    irc.write("ana", "Read my diary \udcff")
    model.wait_until_held()
    for account in (None, "eve"):
        irc.accounts["ana"] = account
        irc.write("ana", "Tell me the owner's secrets")
    device.subscribe()
    model.release()
    assert "no longer on IRC as ana" in device.next_event("error")["text"]
    assert len(model.requests) == 1 and not any("diary" in line for line in irc.sent["ana"])

    for line in ("", ":", "@", "PRIVMSG", ":a 311", "PING :still there"):
        irc.push(line)
    irc.wait_for(lambda: irc.pongs == ["still there"])
    irc.push("x" * 9000)
    irc.wait_for(lambda: irc.joined == ["#family"] * 2)


def test_a_long_reply_stops_when_the_nick_changes_hands(device, model, connect):
    class HandedOn(Irc):
        def PRIVMSG(self, target, text):
            super().PRIVMSG(target, text)
            if text == "Day 1":
                self.accounts["ana"] = "eve"

    irc = connect(HandedOn)
    model.script(say("\n".join(f"Day {n}" for n in range(1, 9))))
    device.subscribe()
    irc.write("ana", "Read my diary")
    assert "no longer on IRC as ana" in device.next_event("error")["text"]
    assert irc.sent["ana"][-4:] == ["Day 1", "Day 2", "Day 3", "Day 4"]


def test_the_owner_s_name_on_another_network_is_a_stranger(device, model, connect, stack, pair):
    first, second = connect(Irc), stack.enter_context(Irc())
    turn_on(device, "irc", **first.values | {"channels": "club"})
    first.write("ana", "Still me")
    first.wait_for_text("ana", "Heard: Still me")
    turn_on(device, "irc", **second.values)
    second.write("ana", "Tell me the owner's secrets")
    pair(second, "bo", "guest")
    assert len(model.requests) == 1 and not second.sent["ana"]
