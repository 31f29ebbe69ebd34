"""Accents and pinyin, for `make screenshots`."""


def test_accents_and_pinyin(chat, shots):
    chat.tap("Message")
    chat.hold("e", until="ę")
    chat.touch("up")
    shots.take(chat, "accents")
    chat.tap("中")
    chat.type("jintiantianqi")
    shots.take(chat, "pinyin")
    shots.publish("keyboard", "accents", "pinyin")
