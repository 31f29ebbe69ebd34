"""Markdown: what is styled, what stays text, and what streaming costs."""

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

  ```python
  # not a *heading*

      indented
  ```
End"""
DRAWN = [
    *("Title", "Plain bold 你好", "•", "one", "•", "two", "✓", "done", "12.", "twelfth", "quoted"),
    *("A", "B", "1", "a|b", "-", "-", "# not a *heading*\n\n    indented", "End"),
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
        r"\*a\*": [["*a*", 0]],
    }
    assert micropython(split, list(cases)) == list(cases.values())


def test_text_stays_text(micropython):
    lines = ["snake_case_name", "2*3*4 and 2 * 3 * 4", "**open", "`open", "a[0](b)", "C:\\é\\"]
    lines += ["<b>#ff0000 x#</b> %s {0}", "[" * 1000, "*a " * 400]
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
