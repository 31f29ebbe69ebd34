"""AT+CLAW, as typed at a terminal."""

import json

from tests.channels.remote.post_office import TOKEN
from tests.harness.at import terminal
from tests.harness.model_server import call, fail, say


def test_a_new_device_is_set_up_and_asked(boot, model):
    model.api_key = "sk-at-0123456789"
    model.script(say('Two lines:\nOK\n{"type":"hello"}'), say("Second"), say("Third"), fail("auth"))
    device = boot(fresh=True)
    with terminal(device) as at:
        assert at('cfg,wifi,"Workshop",tabclaw123') == ["OK"]
        device.wait_for(lambda: "state=online" in at("wifi"))
        at("cfg,key," + model.api_key)
        at("cfg,model,small")
        shown = at("CFG,url," + model.url)
        assert shown == ["url=" + model.url, "model=small", "provider=generic", "key=set", "OK"]

        at.send("ask,Hello, 世界")
        assert at.read() == ["Two lines:", "OK", '{"type":"hello"}', "OK"]
        assert model.requests[0].asked[-1].startswith("Hello, 世界")
        assert at("ask,Apart,sid,bench") == ["Second", "OK"]
        assert "世界" not in str(model.requests[1])
        assert at("ask_buf,In two") == ["buffered=6", "OK"]
        at("ask_buf, pieces")
        assert at("ask_buf") == ["Third", "OK"]
        assert "In two pieces" in str(model.requests[2]) and "世界" in str(model.requests[2])
        assert at("ask,Again")[-1] == "ERROR:2"

        assert any(line.endswith(",at:bench,Apart") for line in at("session,list"))
        assert at("session,clear") == ["cleared=1", "OK"]
        assert "key=not set" in at("cfg,url,http://127.0.0.1:1/v1")
        assert "provider=anthropic" in at("cfg,backend,1")
        assert "state=unconfigured" in at("wifi,clear")
    assert model.api_key not in str(device.log)
    assert device.request("ping")["type"] == "pong"


def test_an_approval_is_asked_and_answered(device, model):
    device.tool("notes", action="append", name="shopping", text="eggs")
    model.script(call("notes", action="delete", name="shopping"), say("Deleted"))
    with terminal(device) as at:
        assert at("allow")[-1] == "ERROR:2"
        at.send("ask,Delete it")
        assert "shopping" in at.read(until="Send AT+CLAW=allow")[0]
        assert at("allow") == ["OK"]
        assert at.read() == ["Deleted", "OK"]
        assert at.receipts == [
            "done,Deleted the note “shopping”",
            "caveat,Nothing was scheduled on the device",
        ]
        assert "shopping" not in at('cap,notes,{"action":"list"}')[0]


def test_channels_tools_memory_and_files(device, office):
    with terminal(device) as at:
        assert "web=off" in at("im")
        assert at(f"im,post1,{TOKEN},{office.origin}")[-1] == "OK"
        office.write("ana", at("im,pair")[0].removeprefix("code="))
        office.wait_for_text("ana", "You are paired")
        assert at("im,post1,status") == ["post1=online", "OK"]
        assert at("im,post1,clear") == ["post1=off", "OK"]

        assert any(line.startswith("get_status: ") for line in at("cap"))
        assert "load_tools" in at("tools") and "web_fetch" not in at("tools,bench")
        at('cap,memory,{"action":"add","text":"The cat is Miso, 3"},sid,bench')
        assert at('cap,load_tools,{"group":"web"},sid,bench')[-1] == "OK"
        assert "web_fetch" in at("tools,bench") and "web_fetch" not in at("tools")
        assert at('cap,skill_activate,{"name":"schedules"},sid,bench')[-1] == "OK"
        assert json.loads(at("cap,skill_list,sid,bench")[0])["active"] == ["schedules"]
        assert json.loads(at("cap,skill_list")[0])["active"] == []
        at('cap,notes,{"action":"append","name":"old","text":"x"}')
        assert at('cap,notes,{"action":"delete","name":"old"},sid,bench')[-1] == "OK"
        assert at("memory,list") == ["The cat is Miso, 3", "OK"]
        assert at("memory,clear") == at("memory,list") == ["OK"]

        at('fs,write,/flash/a.txt,"one, \\"two\\""')
        assert at("fs,read,/flash/a.txt") == ['one, "two"', "OK"]
        assert "a.txt,10" in at("fs,list")
        assert at("fs,delete,/flash/a.txt") == ["OK"]
        assert at("fs,test")[-1] == "OK"

        for command, ending in (
            ("dance", "ERROR:99"),
            ("lua_execute_sync,a.lua", "ERROR:99"),
            ("cfg,search,a-key,30", "ERROR:1"),
            ("ask", "ERROR:1"),
            ("ask,Hi,sid,", "ERROR:1"),
            ("cap,notes,{", "ERROR:1"),
            ("cap,nothing", "ERROR:2"),
            ("cap,nothing,sid,bench", "ERROR:2"),
            ('cap,notes,{"action":"read","name":"old"},sid,bench', "ERROR:2"),
            ('cfg,key,"open', "ERROR:1"),
            ("cfg,url,nonsense://", "ERROR:1"),
            ("im,post1,a,b,c", "ERROR:1"),
            ("fs,read,/flash/system/settings.json", "ERROR:2"),
        ):
            hint, end = at(command)
            assert hint and end == ending, command
