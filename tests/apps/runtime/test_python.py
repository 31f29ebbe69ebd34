"""Everyday Python gives an app VM what it gives CPython."""

import subprocess
import sys
from pathlib import Path

from apps.runtime.modules import MODULES
from tabclaw.paths import TREE

EXPRESSIONS = r"""
"5".zfill(3), "-5".zfill(4), "123".zfill(2), "é".ljust(3, "."), "a".rjust(3), "abc".rjust(1)
"é".center(4, "*"), "ab".center(5), "abc".center(2)
"hello wORLD, it's café2go".title(), "aB".capitalize(), "".capitalize()
"a1é".isalnum(), "a 1".isalnum(), "".isalnum(), "12".isnumeric(), "x".isdecimal()
"你好".removeprefix("你"), "ab".removesuffix("b"), "ab".removesuffix(""), "ab".removeprefix("b")
"你好!"[::-1], "abcdef"[1::2], (1, 2, 3)[::-1], "abc"[1:]
(2.0).is_integer(), (2.5).is_integer(), (255).bit_length(), (0).bit_length()
next(iter([]), 7), "a b c".split(maxsplit=1), "a,b,c".rsplit(sep=",", maxsplit=1)
f"{{{1234.5:,.2f}}} {-123456:>12,.1f} {999.0:+,.0f} {'a'!r:{5}} {0.5:.0%}", format(2.5, ".2f")
"{1:*<9,.1f} {n} {0}".format("a", 1000, n=2), math.isqrt(10**30), math.dist((0, 0), (3, 4))
dict(collections.Counter(["ab", "ab"])), dict.fromkeys(collections.Counter("a"), 0)
dict(collections.Counter("aab") - collections.Counter("ab")), collections.Counter("aab").total()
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


def assert_as_in_cpython(device, source):
    expected = subprocess.check_output([sys.executable, "-c", source], text=True)
    result = device.call_tool("script_run", source=source, argv=["as from a shell"])
    assert result["ok"], result["err"]
    assert result["result"]["output"].splitlines() == expected.splitlines()


def test_expressions(device):
    lines = [f"print({line})" for line in EXPRESSIONS.strip().splitlines()]
    assert_as_in_cpython(device, "import collections, math, random, re, time\n" + "\n".join(lines))


def test_programs(device, subtests):
    for path in sorted((Path(__file__).parent / "programs").glob("*.txt")):
        with subtests.test(path.stem):
            assert_as_in_cpython(device, path.read_text())


def test_a_missing_import_names_each_module_that_there_is(device):
    error = device.call_tool("script_run", source="import numpy")["err"]
    named = error.partition("no module named 'numpy'. There are: ")[2].partition(" (")[0].split()
    assert named == list(MODULES)
    written = {path.stem for path in (TREE / "drivers/appvm/interpreter/modules").iterdir()}
    assert {name for name in written if name[0] != "_"} <= {each.split(".")[0] for each in named}
    device.tool("script_run", source="import " + ", ".join(named))


def test_an_enum_keeps_its_order_where_dicts_do_not(device):
    names = [f"N{n * 7 % 20}" for n in range(20)]
    source = "from enum import *\nclass E(Enum):\n" + "".join(f" {n} = auto()\n" for n in names)
    printed = device.tool("script_run", source=source + "print([(e.value, e.name) for e in E])")
    assert printed["output"] == f"{list(enumerate(names, 1))}\n"
    mixed = device.call_tool("script_run", source=source.replace("(Enum)", "(str, Enum)"))
    assert "no other base" in mixed["err"]


def test_local_dates_follow_the_owners_zone(device):
    device.tool("settings", action="set", key="timezone", value="Europe/Paris")
    source = """if True:
        from datetime import *
        import time
        summer = datetime.fromtimestamp(1_815_000_000)
        print(summer, summer.timestamp(), summer.astimezone(), summer.astimezone(UTC))
        print(abs(datetime.now().timestamp() - time.time()) < 60, date.today().year > 2024)
    """
    assert device.tool("script_run", source=source)["output"].splitlines() == [
        "2027-07-08 00:40:00 1815000000 2027-07-08 00:40:00+02:00 2027-07-07 22:40:00+00:00",
        "True True",
    ]


def test_random_numbers_are_even_and_differ_from_run_to_run(device):
    source = """if True:
        import random
        from micropython import const
        SIDES = const(6)
        print(random.getrandbits(64))
        random.seed(1)
        rolls = [random.randint(1, SIDES) for _ in range(6000)]
        assert all(900 < rolls.count(side) < 1100 for side in range(1, 7))
        assert {random.randrange(9, 0, -4) for _ in rolls} == {9, 5, 1}
        assert 0.48 < sum(random.random() for _ in rolls) / 6000 < 0.52
        random.seed(1)
        assert rolls[:9] == [random.randint(1, 6) for _ in range(9)]
    """
    assert len({device.tool("script_run", source=source)["output"] for _ in range(2)}) == 2


def test_mktime_undoes_localtime_in_the_owners_zone(device):
    device.tool("settings", action="set", key="timezone", value="Europe/Paris")
    moments = [1_800_000_000, 1_815_000_000]
    source = f"import time\nprint([time.mktime(time.localtime(each)) for each in {moments}])"
    assert device.tool("script_run", source=source)["output"] == f"{moments}\n"


def test_what_is_still_missing_fails_by_name(device):
    for source, error in [
        ("'a'.nothing()", "'str' object has no attribute 'nothing' (line 1)"),
        ("import re; re.match('(?>a)', 'a')", "re has no (?>"),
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
