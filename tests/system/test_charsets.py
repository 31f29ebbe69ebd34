"""Which character set a text is read in, and that it reads as in Python's codecs."""

import unicodedata
from itertools import product

SINGLE_BYTE = [f"windows-{n}" for n in range(1250, 1259)] + ["KOI8-R", "KOI8-U", "cp874"]
SINGLE_BYTE += [f"ISO-8859-{n}" for n in (2, 5, 7, 15)]


def read(cases, size):
    from system.charsets import decoder_for
    from system.errors import Failure

    def text(content_type, data):
        try:
            decoder = decoder_for(content_type, data)
        except Failure as failure:
            return failure.coded
        pieces = [decoder.feed(data[at : at + size], False) for at in range(0, len(data), size)]
        return b"".join(pieces + [decoder.feed(b"", True)]).decode()

    return [text(kind, bytes.fromhex(data)) for kind, data in cases]


def decoded(micropython, cases, size=4095):
    return micropython(read, [(kind, data.hex()) for kind, data in cases], size)


def test_every_byte_of_the_single_byte_sets(micropython):
    data = bytes(range(0x20, 0x100))
    codecs = {label.replace("cp", "windows-"): label for label in SINGLE_BYTE}
    codecs |= dict.fromkeys(("ISO-8859-1", "latin1", "us-ascii"), "cp1252")
    found = decoded(micropython, [("text/plain; charset=" + label, data) for label in codecs])
    assert found == [data.decode(codec, "replace") for codec in codecs.values()]


def test_every_character_of_gb18030(micropython):
    pairs = map(bytes, product(range(0x81, 0xFF), [*range(0x40, 0x7F), *range(0x80, 0xFF)]))
    text = [pair.decode("gb18030") for pair in pairs] + [*map(chr, range(0x80, 0xD800, 3))]
    text = (
        "".join(each for each in text if unicodedata.category(each) != "Co") + "\uffe6😀\U0010ffff"
    )
    assert decoded(micropython, [("text/html;charset=GBK", text.encode("gb18030"))]) == [text]


def test_the_mark_wins_then_the_header_then_the_page(micropython):
    word, html = "Café 温度", "text/html"
    meta = '<META content="text/html; charset=gb2312" http-equiv=Content-Type>'
    cases = [
        ("text/html; charset=gbk", "utf-8-sig", ""),
        ("text/html; charset=gbk", "utf-16", ""),
        ('text/html;Charset="UTF-16BE"', "utf-16-be", ""),
        ("text/html; charset=gbk, text/html", "gbk", "<meta charset=utf-8>"),
        ("text/html; charset=", "gbk", "<meta charset = 'GBK' />"),
        (html, "gbk", "<meta charset=gbk/>"),
        ("", "gbk", "<!-- <meta charset=koi8-r> -->" + " " * 3000 + meta),
        ("application/rss+xml", "gbk", "\n<?xml version='1.0' encoding='GB18030'?>"),
        (html, "utf-8", '<meta name="description" content="charset=gbk">'),
        (html, "utf-8", "<meta charset=utf-16>"),
        ("text/plain", "utf-8", "<meta charset=gbk>"),
        ("text/xml", "utf-8", '<?xml version="1.0"?><a encoding="gbk">'),
    ]
    given = [(kind, (start + word).encode(codec)) for kind, codec, start in cases]
    for size in (3, 4096):
        assert decoded(micropython, given, size) == [start + word for _, _, start in cases]


def test_a_set_that_it_lacks_is_named_and_bad_bytes_spare_the_markup(micropython):
    cases = [
        ("text/html; charset=Big5", b"a"),
        ("text/html", b"<meta charset=EUC-KR>"),
        ("text/html; charset=gbk", b"\x80\xb0<p>\x81\x30<p>\xff"),
    ]
    big5, korean, damaged = decoded(micropython, cases)
    assert big5.startswith("unknown_charset") and "“big5”" in big5 and "“euc-kr”" in korean
    assert damaged == "€\ufffd<p>\ufffd0<p>\ufffd"
