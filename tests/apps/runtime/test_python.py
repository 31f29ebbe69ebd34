"""Everyday Python gives an app VM what it gives CPython."""

import contextlib
import io

EXPRESSIONS = r"""
"5".zfill(3), "-5".zfill(4), "123".zfill(2), "é".ljust(3, "."), "a".rjust(3), "abc".rjust(1)
"é".center(4, "*"), "ab".center(5), "abc".center(2)
"hello wORLD, it's café2go".title(), "aB".capitalize(), "".capitalize()
"a1é".isalnum(), "a 1".isalnum(), "".isalnum(), "12".isnumeric(), "x".isdecimal()
"你好".removeprefix("你"), "ab".removesuffix("b"), "ab".removesuffix(""), "ab".removeprefix("b")
"你好!"[::-1], "abcdef"[1::2], (1, 2, 3)[::-1], "abc"[1:]
(2.0).is_integer(), (2.5).is_integer(), (255).bit_length(), (0).bit_length()
next(iter([]), 7)
sorted("bB aA cC Aa".split() * 3, key=len), sorted([3, 1, 2], reverse=True)
sorted(["b", "aa", "c", "bb", "a"], key=len, reverse=True)
(lambda rows: [rows.sort(key=lambda row: row["n"] % 2), rows])([{"n": n} for n in range(9)])
math.hypot(3, 4), math.gcd(12, -18), math.lcm(4, 6), math.comb(50, 25), math.prod([2, 3])
math.comb(2, 5), math.floor(math.pi)
collections.Counter("abbccc").most_common(2), collections.Counter("a")["z"]
(lambda d: [d["a"].append(1), d["a"], list(d), len(d)])(collections.defaultdict(list))
list(collections.deque([1, 2])), list(collections.deque(range(5), maxlen=2))
re.findall(r"\d+", "é1 b22"), re.findall(r"(\w)=(\d)", "a=1 b=2"), re.findall("(a)b", "abab")
re.split(", *", "a, b,c"), re.sub("a", "b", "aaa", count=2), re.match(r"[{1}]\{2}", "1{2}").group(0)
random.choices("ab", [0, 1], k=3), random.choices([7], k=2), random.gauss(5.0, 0)
time.strftime("%Y-%m-%d %H:%M:%S %a %A %b %B %I %p %j %y 100%%", time.gmtime(1_800_000_000))
0 <= -time.monotonic() + time.monotonic() < 60
"""


def test_expressions(device):
    lines = [f"print({line})" for line in EXPRESSIONS.strip().splitlines()]
    source = "import collections, math, random, re, time\n" + "\n".join(lines)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, {})
    output = device.tool("script_run", source=source)["output"]
    assert output.splitlines() == printed.getvalue().splitlines()


def test_mktime_undoes_localtime_in_the_owners_zone(device):
    device.tool("settings", action="set", key="timezone", value="Europe/Paris")
    moments = [1_800_000_000, 1_815_000_000]
    source = f"import time\nprint([time.mktime(time.localtime(each)) for each in {moments}])"
    assert device.tool("script_run", source=source)["output"] == f"{moments}\n"


def test_what_is_still_missing_fails_by_name(device):
    for source, error in [
        ("'a'.nothing()", "'str' object has no attribute 'nothing' (line 1)"),
        (r"import re; re.match(r'\d{2}', '12')", "re has no {2}"),
        (r"import re; re.findall(r'\bx', 'x')", r"re has no \b"),
        ("import time; time.strftime('%Q')", "strftime has no %Q"),
        ("import collections; collections.deque(range(99999))", "IndexError"),
    ]:
        assert error in device.call_tool("script_run", source=source)["err"]


def test_a_number_too_large_for_the_firmware_comes_back_as_its_largest(device):
    source = """if True:
        import _host, claw
        _host.call(b'["state", "set", ["far", [1e300, -1e300]], {}, []]')
        print([round(each / 1e37) for each in claw.state.get("far")])
    """
    assert device.tool("script_run", source=source)["output"].strip() == "[34, -34]"
