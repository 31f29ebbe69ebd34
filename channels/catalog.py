"""The core's own channels. To add one, write its module and list it here."""

from channels.kind import SECRET, URL, Field, Kind

_QQ = "https://api.bot.qq.com"


def kinds() -> tuple[Kind, ...]:
    """Made afresh at each call, so that only those that are on stay in the heap.

    Those without a module need more than a link, so firmware/core/channels.py makes them.
    """
    app = (Field("app_id", "App ID"), Field("app_secret", "App secret", SECRET))
    return (
        Kind("web", "Web UI", "Chat and manage the device from a browser.", lan_path=""),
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
            app + (Field("api_url", "Server", URL, "https://open.feishu.cn"),),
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
            app
            + (
                Field(
                    "api_url",
                    "Server",
                    URL,
                    _QQ,
                    ("https://api.sgroup.qq.com", "https://sandbox.api.sgroup.qq.com"),
                ),
                Field("token_url", "Token server", URL, _QQ, ("https://bots.qq.com",)),
            ),
            sockets=1,
        ),
        Kind(
            "ntfy",
            "ntfy",
            "Get alerts and reminders on your phone.",
            "channels.services.ntfy",
            (
                Field(
                    "topic", "Topic", SECRET
                ),  # On a public server, whoever knows it can read it.
                Field("token", "Access token", SECRET, ""),
                Field("api_url", "Server", URL, "https://ntfy.sh"),
            ),
            pairs=False,
        ),
    )
