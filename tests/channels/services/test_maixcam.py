from tests.channels.services.camera import PERSON, Camera
from tests.channels.services.telegram_server import Telegram
from tests.harness.lan import channel, turn_on
from tests.harness.model_server import call, say


def test_a_detection_runs_a_job_whose_result_reaches_the_chat(device, model, connect):
    telegram = connect(Telegram)
    turn_on(device, "maixcam", allowed="127.0.0.1")
    job = {"kind": "on_event", "trigger_event": "person_detected", "prompt": "Say who came"}
    model.script(call("schedule", action="add", **job), say("I will."), say("Someone is here."))
    telegram.write("ana", "Tell me when someone comes")
    telegram.wait_for_text("ana", "I will.")
    with Camera(device) as camera:
        camera.send("heartbeat")
        for _ in range(30):
            camera.send("person_detected", **PERSON)
        telegram.wait_for_text("ana", "Someone is here.")
    assert b"person, camera 127.0.0.1, h 40, score 0.93" in model.requests[-1].raw
    seen = device.tool("maixcam_detections")["detections"]
    assert (seen[0]["camera"], seen[0]["w"]) == ("127.0.0.1", 30) and len(seen) < 30


def test_only_allowed_addresses_are_heard(device, model):
    turn_on(device, "maixcam", allowed="127.0.0.2; 127.0.0.03")
    with Camera(device) as stranger:
        assert stranger.is_cut_off()
    assert "Turned away 127.0.0.1" in channel(device, "maixcam")["detail"]
    for garbage in (b"GET / HTTP/1.1\r\n", b'{"type": nope}', b'{"tips": "' + b"x" * 9000):
        with Camera(device, "127.0.0.2") as broken:
            broken.socket.sendall(garbage)
            assert broken.is_cut_off()

    with Camera(device, "127.0.0.3") as old, Camera(device, "127.0.0.3") as camera:
        assert old.is_cut_off()
        camera.send("person_detected", score="high", x=None, class_name=["?"] * 99)
        camera.send("ask", text="Hello")
        reply = {"type": "command", "timestamp": 0, "message": "Heard: Hello", "chat_id": "default"}
        assert camera.command() == reply
        device.request("channel_config", name="maixcam", values={"allowed": "camera.local"})
        assert camera.is_cut_off()
    device.wait_for(lambda: "is not an address" in channel(device, "maixcam")["detail"])
    assert not device.call_tool("maixcam_detections")["ok"]
