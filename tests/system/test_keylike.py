"""What counts as a key. The device and the host must agree."""

import base64
import random
import runpy
import string

from tabclaw.paths import TREE

HEX = "9f86d081884c7d659a2feaa0c55ad015"
KEYS = {
    "Use {}.": "sk-proj-abcdefghijklmnop1234",
    "({})": "ghp_" + "MARK" * 5,
    "我的是{}，谢谢": "AIza" + "SyD" * 6,
    "bot: {}": "123456789:AA" + "Hd-qTcv_CH1vGWJx" * 2,
    "API_KEY={}": HEX,
    "https://example.com/v1?appid={}&q=Paris": HEX,
    "https://example.com/hooks/{}/send": "sk_live_abcdefgh12345678",
    "my token is {}": "tok_live_abcdef123456",
    '"{}"': "wJalr4Utn/FEMI7K7MD+ENGbPxRf1CY==",
    "Bearer {}\nthanks": "eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln",
}
NOT_KEYS = [
    "The safe combination is 4471, and the key is under the mat.",
    "Donaudampfschifffahrtsgesellschaft getElementByIdAndClassName",
    "IMG_20240101_123456.jpg at 2024-01-01T10:00:00+01:00",
    "https://docs.example.com/document/d/1aB2cD3eF4gH5iJ6kL7mN8oP9/edit",
    "/sdcard/media/photos/2024/a1b2c3d4e5f6a7b8c9d0.jpg",
    "Call +4915112345678901234 or pay DE89370400440532013000",
    "sk-learn-is-a-library and Qwen2.5-0.5B-Instruct-GGUF",
    "a1" * 5000,
]


def find(texts):
    from system import keylike

    return [keylike.keys_in(text) for text in texts]


def test_keys_are_found_whole_and_other_words_are_not(micropython):
    texts = [frame.format(key) for frame, key in KEYS.items()] + NOT_KEYS
    wanted = [[key] for key in KEYS.values()] + [[]] * len(NOT_KEYS)
    assert micropython(find, texts) == wanted
    assert list(map(runpy.run_path(str(TREE / "system/keylike.py"))["keys_in"], texts)) == wanted


def test_nearly_every_random_token_is_found_without_a_cue(micropython):
    chance = random.Random(0)
    tokens = [
        "".join(chance.choices(string.ascii_letters + string.digits, k=32)) for _ in range(99)
    ]
    tokens += [chance.randbytes(16).hex() for _ in range(99)]
    tokens += [base64.urlsafe_b64encode(chance.randbytes(32)).decode() for _ in range(99)]
    missed = [each for each, found in zip(tokens, micropython(find, tokens)) if found != [each]]
    assert len(missed) <= 3, missed
