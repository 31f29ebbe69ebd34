"""Pictures of the chat services' pages in Settings: `make screenshots`."""

from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.harness.lan import turn_on

ON = ("Telegram", "WeChat", "MaixCAM")
OFF = ("Feishu", "QQ", "Discord", "Slack", "Matrix", "DingTalk", "WeCom", "IRC", "ntfy", "MQTT")


def test_services(screen, shots):
    device = screen.device
    with Telegram() as telegram, WeChat() as wechat:
        wechat.login = None
        turn_on(device, "telegram", **telegram.values)
        turn_on(device, "maixcam", allowed="192.168.1.50")
        device.request("channel_config", name="wechat", values=wechat.values)
        screen.open("Settings")
        screen.scroll_to("Channels")
        screen.tap("Channels")
        for title in ON + OFF:
            screen.scroll_to(title)
            screen.tap(title)
            screen.find("Turn on" if title in OFF else "Turn off")
            assert screen.findings() == []
            shots.take(screen, title.lower())
            screen.tap("back")
        with wechat.changing():
            wechat.number, wechat.scans = "4821", ["wait"]
        screen.scroll_to("WeChat")
        screen.tap("WeChat")
        screen.find("Enter the number")
        shots.take(screen, "wechat-asks")
        screen.tap("Enter the number")
        screen.keys("4821")
        assert screen.findings() == []
        shots.take(screen, "wechat-number")
    shots.publish("chat-services", "telegram", "wechat", "qq")
    shots.publish("home-network", "mqtt", "maixcam")
    shots.publish("more-services", "slack", "matrix", "irc")
