"""Every channel that can be set up. To add one, write its module and list it here."""

from channels.kind import HOST, PORT, SECRET, TEXT, URL, Field, Kind

_APP_FIELDS = (Field("app_id", "App ID"), Field("app_secret", "App secret", SECRET))

KINDS = (
    Kind("web", "Web UI", "Chat and manage the device from a browser.", "channels.web.channel"),
    Kind(
        "mcp",
        "MCP server",
        "Let a desktop agent use these tools.",
        "firmware.features.mcp_server.channel",
    ),
    Kind(
        "telegram",
        "Telegram",
        "Chat with a bot that you make with @BotFather.",
        "channels.services.telegram",
        (
            Field("token", "Bot token", SECRET),
            Field("api_url", "Server", URL, "https://api.telegram.org"),
        ),
        sockets=1,
    ),
    Kind(
        "feishu",
        "Feishu",
        "Chat with a Feishu or Lark app of your own.",
        "channels.services.feishu",
        _APP_FIELDS + (Field("api_url", "Server", URL, "https://open.feishu.cn"),),
        sockets=1,
    ),
    Kind(
        "wechat",
        "WeChat",
        "Scan a code, then chat in WeChat.",
        "channels.services.wechat",
        (Field("api_url", "Server", URL, "https://ilinkai.weixin.qq.com"),),
        sockets=1,
    ),
    Kind(
        "qq",
        "QQ",
        "Chat with a bot that you make at q.qq.com.",
        "channels.services.qq",
        _APP_FIELDS
        + (
            Field("api_url", "Server", URL, "https://api.sgroup.qq.com"),
            Field("token_url", "Token server", URL, "https://bots.qq.com"),
        ),
        sockets=1,
    ),
    Kind(
        "mqtt",
        "MQTT",
        "Appear in Home Assistant, and take signed apps.",
        "firmware.features.mqtt.channel",
        (
            Field("broker", "Broker", HOST),
            Field("username", "User name", TEXT, ""),
            Field("password", "Password", SECRET, ""),
            Field("prefix", "Topic prefix", TEXT, "tabclaw"),
        ),
        sockets=1,
        has_owners=False,
    ),
    Kind(
        "maixcam",
        "MaixCAM",
        "Act on what a camera on your network detects.",
        "firmware.features.maixcam.channel",
        (Field("allowed", "Allowed addresses"), Field("port", "Port", PORT, 18790)),
        sockets=1,
        pairs=False,
    ),
)
