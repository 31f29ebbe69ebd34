"""The core's own channels. To add one, write its module and list it here."""

from channels.kind import HOST, SECRET, URL, Field, Kind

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
        _service(
            "Discord",
            "Chat with a bot from Discord's Developer Portal.",
            Field("token", "Bot token", SECRET),
            Field("api_url", "Server", URL, "https://discord.com/api/v10"),
        ),
        _service(
            "Slack",
            "Chat with a Slack app in Socket Mode.",
            Field("bot_token", "Bot token (xoxb-)", SECRET),
            Field("app_token", "App token (xapp-)", SECRET),
            Field("api_url", "Server", URL, "https://slack.com/api"),
        ),
        _service(
            "Matrix",
            "Chat in a Matrix room without encryption.",
            Field("user", "Bot's user name"),
            Field("password", "Password", SECRET, ""),
            Field("api_url", "Homeserver", URL, "https://matrix.org"),
            Field("token", "Access token, in place of a password", SECRET, ""),
        ),
        _service(
            "DingTalk",
            "Chat with a DingTalk robot in stream mode.",
            Field("app_id", "Client ID"),
            Field("app_secret", "Client secret", SECRET),
            Field("api_url", "Server", URL, "https://api.dingtalk.com"),
            Field("media_url", "Upload server", URL, "https://oapi.dingtalk.com"),
            realm="app_id",
        ),
        _service(
            "WeCom",
            "Chat with a WeCom smart robot.",
            Field("bot_id", "Bot ID"),
            Field("secret", "Secret", SECRET),
            Field("api_url", "Server", URL, "https://openws.work.weixin.qq.com"),
            realm="bot_id",
        ),
        _service(
            "IRC",
            "Chat on an IRC network.",
            Field("server", "Server", HOST),
            Field("nick", "Bot's nick"),
            Field("password", "Password", SECRET, ""),
            Field("channels", "Channels to join", default=""),
            realm="server",
        ),
        Kind(
            "ntfy",
            "ntfy",
            "Get alerts and reminders on your phone.",
            "channels.services.ntfy",
            (
                # On a public server, whoever knows the topic can read it.
                Field("topic", "Topic", SECRET),
                Field("token", "Access token", SECRET, ""),
                Field("api_url", "Server", URL, "https://ntfy.sh"),
            ),
            pairs=False,
        ),
    )


def _service(title: str, summary: str, *fields: Field, realm: str = "") -> Kind:
    name = title.lower()
    return Kind(name, title, summary, "channels.services." + name, fields, sockets=1, realm=realm)
