"""The core's own channels. To add one, write its module and list it here."""

from channels.kind import SECRET, URL, Field, Kind

_APP_FIELDS = (Field("app_id", "App ID"), Field("app_secret", "App secret", SECRET))

# Those without a module need more than a link, so firmware/core/channels.py makes them.
KINDS = (
    Kind("web", "Web UI", "Chat and manage the device from a browser.", lan_path=""),
    Kind(
        "telegram",
        "Telegram",
        "Chat with a bot that you make with @BotFather.",
        fields=(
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
)
