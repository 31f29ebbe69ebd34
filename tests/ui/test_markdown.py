"""Markdown: what is styled, what stays text, and what streaming costs."""

import pytest

from tests.harness.model_server import say

BOLD, ITALIC, STRUCK, CODE, LINK, ADDRESS = 1, 2, 4, 8, 16, 32

DOCUMENT = """# Title
Plain **bold** 你好

- one
    - two
- [x] done
12. twelfth
> quoted
---
| A | B |
|:-|--:|
| 1 | a\\|b |
| - | - |

C | D
--- | :-:
3 | 4

this | that
  ```python
  # not a *heading*

      indented
  ```
End"""
DRAWN = [
    *("Title", "Plain bold 你好", "•", "one", "•", "two", "✓", "done", "12.", "twelfth", "quoted"),
    *("A", "B", "1", "a|b", "-", "-", "C", "D", "3", "4", "this | that"),
    *("# not a *heading*\n\n    indented", "End"),
]


def split(lines):
    from system.markdown.inline import runs

    return [runs(line.encode()) for line in lines]


def stream(text, piece_chars):
    """The texts that end up drawn, how many widgets they take, and the bytes sent to LVGL."""
    import lvgl as lv

    from boards.sim.display import SimDisplay
    from ui import theme

    display = SimDisplay()
    theme.install(display)
    from ui import inspection
    from ui.markdown.view import MarkdownView

    sent = [0]

    def counted(set_text):
        def count(label, value):
            sent[0] += len(value)
            set_text(label, value)

        return count

    lv.label(lv.layer_top()).set_text("")
    lv.label.set_text = counted(lv.label.set_text)
    view, piece = MarkdownView(lv.screen_active()), []
    for character in text + "\n":
        piece.append(character)
        if len(piece) == piece_chars:
            view.feed("".join(piece))
            piece = []
            view.draw()
    view.feed("".join(piece))
    while view.draw():
        pass
    roots = [lv.screen_active()]
    texts = [node["text"] for node in inspection.describe(roots, True) if "text" in node]
    return texts, inspection.count(roots), sent[0]


def test_inline_styles(micropython):
    cases = {
        "a **b** _c_ ~~d~~": [
            ["a ", 0],
            ["b", BOLD],
            [" ", 0],
            ["c", ITALIC],
            [" ", 0],
            ["d", STRUCK],
        ],
        "**a `*b*`**": [["a ", BOLD], ["*b*", BOLD | CODE]],
        "***é***": [["é", BOLD | ITALIC]],
        "这是**重点**。": [["这是", 0], ["重点", BOLD], ["。", 0]],
        "[bank](http://x.test)": [["bank", LINK], [" (http://x.test)", ADDRESS]],
        "a<br>b<BR/>R&amp;D &lt;br&gt; `&amp;`": [["a\nb\nR&D <br> ", 0], ["&amp;", CODE]],
        r"\*a\*": [["*a*", 0]],
    }
    assert micropython(split, list(cases)) == list(cases.values())


def test_text_stays_text(micropython):
    lines = ["snake_case_name", "2*3*4 and 2 * 3 * 4", "**open", "`open", "a[0](b)", "C:\\é\\"]
    lines += ["<b>#ff0000 x#</b> %s {0}", "a?b=1&copy=2; AT&T;", "[" * 1000, "*a " * 400]
    assert micropython(split, lines) == [[[line, 0]] for line in lines]


def test_any_way_of_cutting_the_stream_draws_the_same(with_display):
    for text, piece_chars in (
        (DOCUMENT, 1),
        (DOCUMENT, 10_000),
        (DOCUMENT.replace("\n", "\r\n"), 7),
    ):
        assert with_display(stream, text, piece_chars)[0] == DRAWN


def test_a_longer_reply_redraws_no_more_for_each_byte(with_display):
    for start, unit in (("", "word "), ("", "你好"), ("```\n", "code()\n")):
        short, long = (with_display(stream, start + unit * n, 200)[2] for n in (1500, 15_000))
        assert long <= 12 * short


def test_a_huge_reply_takes_few_widgets_and_loses_nothing(with_display):
    texts, widgets, _ = with_display(stream, "".join(f"- item{n}\n" for n in range(3000)), 500)
    assert widgets < 700
    words = [word for word in " ".join(texts).split() if word.startswith("item")]
    assert words == [f"item{n}" for n in range(3000)]


def test_a_list_nests_by_any_indent(micropython):
    def levels(text):
        from system.markdown.lines import classify

        indents = []
        return [classify(line.encode(), indents)[2] for line in text.split("\n")]

    for step in ("  ", "   ", "    ", "\t"):
        text = "\n".join(step * level + "- item" for level in (0, 1, 2, 3, 1, 2, 0))
        assert micropython(levels, text) == [0, 1, 2, 3, 1, 2, 0]
    assert micropython(levels, "1. a\n   more\n - b\ntext\n  - c") == [0, 1, 0, 0, 0]


@pytest.mark.parametrize("piece_chars", [5, 5000])
def test_a_table_breaks_no_word_and_no_number(chat, model, piece_chars):
    table = "| Model | Price | Year | Notes |\n|-|-|-|-|\n| A | $5 | 2024 | Fine |\n"
    table += "| B | $5 | 2024 | Fine |\n" * 8 + "| Workstation | from $1,299,999.00 | 2025 | Big |"
    model.script(say(table, piece_chars=piece_chars))
    chat.device.ask("Compare them")
    one_line = chat.find("Big")["h"]
    assert chat.find("Workstation")["h"] == one_line
    price = next(each for each in chat.tree()["widgets"] if "$1,299,999.00" in each.get("text", ""))
    assert price["h"] // one_line == len(price["text"].split("\n"))
    assert chat.find("Price")["x"] == price["x"] and chat.findings() == []


@pytest.mark.parametrize("style", ["", "~~"])
@pytest.mark.parametrize("number", ["$1,299,999.00", "2026-12-31", "10:30:59", "ftp://router"])
def test_a_paragraph_breaks_no_number(with_display, number, style):
    def draw(number, style):
        import lvgl as lv

        from boards.sim.display import SimDisplay
        from ui import inspection, theme
        from ui.markdown import blocks, wrapping

        theme.install(SimDisplay())
        block = blocks.text(lv.screen_active(), f"It is {style}{number}{style} today".encode())
        block.set_width(wrapping.width("It is " + number, "body") - 5)
        (found,) = inspection.describe([lv.screen_active()])
        return found["text"], found["h"] // theme.line_height("body")

    # Broken, its end would share the second line with the last word.
    assert with_display(draw, number, style) == [f"It is {number} today", 3]


def test_a_table_whose_words_cannot_stand_side_by_side_is_a_list(with_display):
    header = "| Manufacturer | Classification | Recommendation | Availability | Specification |"
    texts = with_display(stream, header + "\n|-|-|-|-|-|\n| a | b | c | d | e |", 9)[0]
    assert texts[1].startswith("Manufacturer: a\nClassification: b\n")


def test_a_long_line_of_code_goes_on_under_its_indent(chat, model):
    lines = ["    total = " + " + ".join(f"price_{n}" for n in range(12)), "# " + "长" * 40]
    model.script(say("```\n" + "\n".join(lines) + "\n```\n```\nx\n```"))
    chat.device.ask("Add them up")
    one_line = chat.find("x")["h"]
    code = next(each for each in chat.tree()["widgets"] if "total" in each.get("text", ""))
    shown = code["text"].split("\n")
    assert shown[0].startswith("    total") and shown[1].startswith("      ↳ ")
    assert code["h"] == len(shown) * (one_line + 5) - 5
    assert "".join(code["text"].replace("↳", "").split()) == "".join("".join(lines).split())
    assert chat.findings() == []
    chat.turn("landscape")
    chat.wait_for_text(lines[0][:60])
