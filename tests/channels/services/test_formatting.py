"""Markdown in each dialect, read back by parsers that are not ours."""

import random

import pytest

from tests.channels.services.markup import from_html, from_markdown
from tests.channels.services.slack_server import from_mrkdwn
from tests.channels.services.telegram_server import TAGS

SAMPLE = """\
## Plan <1>
Some **bold *and* more**, ~~gone~~ and `a < b`. See [the docs](https://a.test/x_y?a=1&b=2)!

- one
    - [x] two
> wise
> words

```python
if a < b:
    print("*")
```
| City | 人口 |
|---|---:|
| Oslo | **7** |
"""
READERS = {"Html": lambda marked: from_html(marked, TAGS), "Markdown": from_markdown}


async def rewrite(name, cases, max_bytes=4096):
    from channels.services import dialect, formatting

    found = []
    for markdown, verbatim in cases:
        texts = await formatting.messages(markdown, verbatim, getattr(dialect, name)(), max_bytes)
        found.append([(text.marked, text.plain) for text in texts])
    return found


def test_each_kind_of_formatting_in_html_and_as_plain_text(micropython):
    [[[marked, plain]]] = micropython(rewrite, "Html", [(SAMPLE, "")])
    assert marked == (
        "<b>Plan &lt;1&gt;</b>\n"
        "Some <b>bold</b> <b><i>and</i></b> <b>more</b>, <del>gone</del> and "
        "<code>a &lt; b</code>. "
        'See <a href="https://a.test/x_y?a=1&amp;b=2">the docs</a>!\n\n'
        "• one\n    ✓ two\n<blockquote>wise\nwords</blockquote>\n\n"
        '<pre><code class="language-python">if a &lt; b:\n    print("*")</code></pre>\n'
        '<pre><code class="language-text">City  人口\n----  ----\nOslo  7</code></pre>'
    )
    assert plain == (
        "Plan <1>\nSome bold and more, gone and a < b. See the docs (https://a.test/x_y?a=1&b=2)!"
        '\n\n• one\n    ✓ two\n> wise\n> words\n\nif a < b:\n    print("*")\n'
        "City  人口\n----  ----\nOslo  7"
    )


def test_a_wide_table_becomes_a_list(micropython):
    table = f"| Name | Note |\n|-|-|\n| **Bo** | {'long ' * 9}|\n| Al | |"
    [[[marked, _]]] = micropython(rewrite, "Html", [(table, "")])
    assert marked == f"• Name: <b>Bo</b>, Note: {'long ' * 8}long\n• Name: Al"


def test_entities_breaks_and_loose_tables_read_as_on_the_screen(micropython):
    cases = [
        "&#x1F9FE; Sent &lt;b&gt;&#13;<br>**two**",
        "a | b\n-|-\n1<br>2 | 3\nend",
        "- a\n  - b",
    ]
    found = micropython(rewrite, "Html", [(case, "") for case in cases])
    assert [plain for [[_, plain]] in found] == [
        " Sent <b>\ntwo",
        "a    b\n---  -\n1 2  3\nend",
        "• a\n    • b",
    ]


@pytest.mark.parametrize("name", READERS)
def test_text_stays_text(micropython, name):
    texts = [
        "**not bold** `nor code` <i>nor this</i> &lt; &#x1F9FE; [a](https://a.test) \\",
        *("# no heading", "1. no list", "- nor this", "> no quote", "```", "    no code", "==="),
        "a_b _c_ d__e f * g *h* < i > & j",
        "https://a.test/snake_case_name?a=1&b=2",
    ]
    for text, [[marked, plain]] in zip(texts, micropython(rewrite, name, [("", t) for t in texts])):
        shown, spans = READERS[name](marked)
        assert (shown.replace("\u200b", ""), spans, plain) == (text, [], text)


@pytest.mark.parametrize("name", READERS)
def test_a_reply_fetches_no_picture_and_cannot_swallow_its_receipts(micropython, name):
    cases = [
        ("![secret](https://a.test/p.png) [call](tg://user?id=1)", ""),
        ('[x](https://a.test/"onclick=)', ""),
        ("```\nnever closed ``` here", "🧾 Saved a_b_c"),
    ]
    found = [READERS[name](marked) for [[marked, _]] in micropython(rewrite, name, cases)]
    assert found[0] == ("secret call (tg://user?id=1)", [("link", "https://a.test/p.png")])
    assert found[1] == ('x (https://a.test/"onclick=)', [])
    shown, [(style, code)] = found[2]
    assert shown.endswith("\n🧾 Saved a_b_c") and style == "code" and "🧾" not in code


@pytest.mark.parametrize("name", READERS)
def test_an_address_may_hold_brackets_and_an_at_sign(micropython, name):
    markdown = "[Hg](https://a.test/Hg_(metal)) ([map](https://a.test/@1,2)) [x](https://a@b.test)"
    [[[marked, _]]] = micropython(rewrite, name, [(markdown, "")])
    assert READERS[name](marked) == (
        "Hg (map) x (https://a@b.test)",
        [("link", "https://a.test/Hg_%28metal%29"), ("link", "https://a.test/@1,2")],
    )


def test_emphasis_goes_once_round_a_link_and_its_words(micropython):
    markdown = "**See [x](https://a.test).** Or *[y](https://b.test)*."
    assert micropython(rewrite, "Markdown", [(markdown, "")])[0][0][0] == markdown


def test_no_mark_that_vanishes_makes_a_picture_of_a_link(micropython):
    starts = ("!*!*", "!*&#x1F9FE;*", "!**&#13;**", "!~~!~~!")
    cases = [(start + "[x](https://a.test/?secret)", "") for start in starts]
    for [[marked, _]] in micropython(rewrite, "Markdown", cases):
        assert marked == "[x](https://a.test/?secret)"


def test_emphasis_holds_amid_chinese_and_within_a_word(micropython):
    async def for_slack(markdown):
        from channels.services import formatting, slack_messages

        return (await formatting.messages(markdown, "", slack_messages.Mrkdwn(), 3000))[0].marked

    markdown = "**注意：**这是**“热”**的`a`。Two **cat**s, **dogs**."
    [[[marked, plain]]] = micropython(rewrite, "Markdown", [(markdown, "")])
    for shown, spans in (from_markdown(marked), from_mrkdwn(micropython(for_slack, markdown))):
        assert shown.replace("\u200b", "") == plain == "注意：这是“热”的a。Two cats, dogs."
        assert [text.strip("\u200b") for _, text in spans] == ["注意：", "“热”", "a", "cat", "dogs"]
    assert marked.endswith("Two **cat**s, **dogs**.")


@pytest.mark.parametrize("name", READERS)
def test_every_piece_of_a_split_reply_fits_and_stands_alone(micropython, name):
    seeded = random.Random(1)
    words = ["word", "<&>", "你好🦀", "x" * 300, "a_b"]

    def prose(most):
        return " ".join(seeded.choices(words, [9, 3, 3, 0.2, 1], k=seeded.randint(1, most)))

    def block():
        code = "\n".join(prose(20) for _ in range(9))
        kinds = [f"**{prose(90)}**", f"> {prose(90)}", f"```c\n{code}\n```", f"- `{prose(60)}`"]
        return seeded.choice(kinds)

    cases = [("\n\n".join(block() for _ in range(4)), "") for _ in range(12)]
    whole, split = (micropython(rewrite, name, cases, size) for size in (100_000, 200))

    def letters(pieces):
        """All that is formatted, by style. Here that is all there is."""
        spans = [span for marked, _ in pieces for span in READERS[name](marked)[1]]
        styles = ("bold", "quote", "code")
        return ["".join(["".join(t.split()) for s, t in spans if s == style]) for style in styles]

    for one, pieces in zip(whole, split):
        assert all(0 < len(text.encode()) <= 200 for piece in pieces for text in piece)
        assert len(pieces) > 1 and letters(pieces) == letters(one)


def test_a_reply_is_split_at_a_paragraph(micropython):
    first, second = "a" * 60, "b" * 20 + "\n" + "c" * 30
    [pieces] = micropython(rewrite, "Dialect", [(f"\r\n{first}\r\n\r\n{second}\r\n", "")], 100)
    assert pieces == [[first, first], [second, second]]


def test_empty_lines_of_a_quotation_make_no_empty_message(micropython):
    [texts] = micropython(rewrite, "Html", [["> a\n" + ">\n> \x1e\u3000\n" * 100 + "> b", ""]], 120)
    assert [from_html(marked, TAGS)[0].strip() for marked, _ in texts] == ["a", "b"]
