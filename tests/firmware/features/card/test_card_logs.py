"""Adding to files on the card, logs of named values, and their way into a spreadsheet."""

import csv
import io
import itertools
import json
import math
import random
from datetime import UTC, datetime

import pytest

from tabclaw.paths import TREE
from tests.harness.card import Computer
from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.harness.time_travel import jump_to

BOTH = ["tool:sd_agent_append", "tool:sd_agent_log"]
SAMPLE = TREE / "tests/formats/log-1"
MIDNIGHT = int(datetime(2026, 12, 30, tzinfo=UTC).timestamp())


def attempt(device, source, permissions=BOTH):
    source = "import claw, json\nfrom claw import log\n" + source
    return device.call_tool("script_run", source=source, permissions=permissions)


def value_of(device, expression):
    reply = attempt(device, f"print(json.dumps({expression}))")
    assert reply["ok"], reply
    return json.loads(reply["result"]["output"])


def table(body, **options):
    assert body.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""), **options))


def downloaded(device, name):
    reply = Lan(device).request("GET", "/api/files/csv?path=/sdcard/agent/" + name)
    assert reply.status == 200, reply
    return table(reply.body)


def a_day(samples):
    def row(minute, sample):
        moment = MIDNIGHT + 60 * minute
        return f"{datetime.fromtimestamp(moment, UTC):%F %T},{moment},{sample}\r\n"

    return {
        "agent/logs/meter/columns.jsonl": b'{"columns":["kw"],"version":1}\n',
        "agent/logs/meter/2026-12/30.csv": "".join(
            itertools.starmap(row, enumerate(samples))
        ).encode(),
    }


def test_text_is_added_as_it_is_and_a_table_gets_whole_rows(device, model, card_files):
    device.configure_model(model.url)
    model.script(call("sd_agent_append", path="new/a.txt", text="温"), say("Saved"))
    receipts = device.ask("Note it")["receipts"]
    assert [each["text"] for each in receipts] == ["Added to /sdcard/agent/new/a.txt"]
    assert device.tool("sd_agent_append", path="new/a.txt", text="度\n")["bytes"] == 7
    for row in ("a,b", "1,2\n", "3,4\n"):
        device.tool("sd_agent_append", path="t.csv", text=row)
    for path, text, code in (("a.py", "", "bad_path"), ("t.csv", "é" * 2049, "too_large")):
        assert device.call_tool("sd_agent_append", path=path, text=text)["err"].startswith(code)
    device.power_off()
    assert card_files(device) == {
        "/sdcard/agent/new/a.txt": "温度\n".encode(),
        "/sdcard/agent/t.csv": b"a,b\n1,2\n3,4\n",
    }


def test_a_cut_at_any_write_leaves_all_of_the_text_or_none(boot_with_card):
    device, kept = boot_with_card({"agent/a.txt": b""}, size=128 * 1024), []
    for writes in itertools.count():
        line = str(writes % 10) * 700 + "\n"
        device.hardware.card.pull_after(writes)
        reply = device.call_tool("sd_agent_append", path="a.txt", text=line)
        device.hardware.card.set_in(True)
        assert reply["ok"] or reply["err"].startswith("card_removed:")
        kept += [line] * reply["ok"]
        assert device.tool("sd_agent_read", path="a.txt")["text"] == "".join(kept)
        if len(kept) == 3:
            break
    assert writes > 5


def test_a_log_goes_on_after_a_cut_at_any_write_of_its_first_row(device):
    for writes in itertools.count():
        device.hardware.card.pull_after(writes)
        reply = attempt(device, f"log.append('{writes}', {{'b': 1}})")
        device.hardware.card.set_in(True)
        value_of(device, f"log.append('{writes}', {{'a': -16777217, 'b': 2}})")
        rows = [(row.get("a"), row["b"]) for row in value_of(device, f"log.last('{writes}', 9)")]
        assert rows == [(None, 1)] * reply["ok"] + [(-16777217, 2)]
        if reply["ok"]:
            break
    assert writes > 10


def test_a_full_card_takes_no_part_of_a_line(boot_with_card, card_files):
    device, line = boot_with_card({}, size=128 * 1024), "x" * 2999 + "\n"
    count = 0
    while (reply := device.call_tool("sd_agent_append", path="a.txt", text=line))["ok"]:
        count += 1
    assert reply["err"].startswith("card_full:")
    assert card_files(device) == {"/sdcard/agent/a.txt": line.encode() * count}


def test_a_card_that_overstates_its_room_takes_no_part_either(boot):
    device = boot(on=False)
    computer = Computer(device)
    computer.format({"agent/a.txt": b"kept\n", "media/b": b""})
    computer.put("fill", bytes(computer.free_bytes() - 1024))
    with open(device.simulator.state.card, "r+b") as image:
        image.seek(512 + 488)  # FAT32's count of free clusters.
        image.write((1000).to_bytes(4, "little"))
    device.power_on()
    reply = device.call_tool("sd_agent_append", path="a.txt", text="x" * 4000)
    assert reply["err"].startswith("card_full:")
    device.tool("get_status")  # It collects.
    device.tool("sd_agent_append", path="a.txt", text="next\n")
    assert device.tool("sd_agent_read", path="a.txt")["text"] == "kept\nnext\n"


def test_the_end_of_a_large_file_starts_at_a_whole_line(boot_with_card):
    lines = "".join(f"{n},温度\n" for n in range(9000))
    device = boot_with_card({"agent/a.csv": lines.encode(), "agent/b.txt": "温".encode() * 50})

    def end(path, size):
        return device.tool("sd_agent_read", path=path, offset=-size)["text"]

    assert end("a.csv", 24) == end("a.csv", 35) == "8998,温度\n8999,温度\n"
    assert {end("b.txt", size) for size in (9, 10, 11)} == {"温" * 3}
    assert end("b.txt", 150) == end("b.txt", 5000) == "温" * 50


def test_rows_gain_columns_and_text_stays_text(device):
    device.request("settings", set={"timezone": "Asia/Tokyo"})
    texts = ["=1+1", "+49 30", "-5", "@x", "\tx", " =1", "'=1", "'tis", 'a,"b"', "温度"]
    jump_to(device, "2027-01-31T08:30:00+09:00")
    value_of(device, "log.append('mètre', {'kw': -1.5})")
    jump_to(device, "2027-02-01T09:30:00+09:00")
    value_of(device, f"[log.append('mètre', {{'=a': t, 'kw': 16777217}}) for t in {texts}]")
    value_of(device, "log.append('mètre', {'on': True, 'kw': None, '=a': 'a\\r\\nb'})")
    device.power_cycle()

    rows = value_of(device, "log.last('mètre', 100)")
    assert [row.get("=a") for row in rows] == [None, *texts, "a b"]
    assert [row.get("kw") for row in rows] == [-1.5, *[16777217] * len(texts), None]
    heading, first, *rest = downloaded(device, "logs/m%C3%A8tre")
    assert heading == ["time", "unix", "kw", "'=a", "on"]
    assert first[0].startswith("2027-01-31 08:3") and first[2:] == ["-1.5"]
    assert [row[3] for row in rest[:-1]] == ["'" + each for each in texts[:7]] + texts[7:]
    assert rest[-1][2:] == ["", "a b", "1"]


def test_a_day_is_thinned_for_a_chart_and_summed_up_for_the_model(boot_with_card):
    samples = [round(2 + math.sin(minute / 99), 2) for minute in range(1440)]
    samples[777] = 9.5
    device = boot_with_card(a_day(samples))
    device.request("settings", set={"timezone": "UTC"})
    jump_to(device, "2026-12-30T23:59:30+00:00")

    day = value_of(device, "log.series('meter', 'kw')")
    means = [sum(samples[at : at + 8]) / 8 for at in range(0, 1440, 8)]
    assert day["values"] == pytest.approx(means, abs=1e-4)
    assert day["times"] == list(range(MIDNIGHT, MIDNIGHT + 86400, 480))
    assert (day["count"], day["min"], day["max"]) == (1440, 1, 9.5)
    for points in (1, 7):
        peaks = value_of(
            device, f"log.series('meter', 'kw', points={points}, pick='max')['values']"
        )
        assert points / 2 < len(peaks) <= points and max(peaks) == 9.5
    span = f"{MIDNIGHT + 60}, {MIDNIGHT + 180}"
    assert value_of(device, f"log.series('meter', 'kw', {span})['values']") == samples[1:4]
    assert value_of(device, "log.series('new', 'kw')['values'] + log.last('new')") == []

    summed = device.tool("sd_agent_log", name="meter", start="2026-12-30", end="2026-12-30")
    assert summed["rows"] == 1440 and summed["columns"]["kw"]["max_at"] == "2026-12-30T12:57:00"
    assert summed["columns"]["kw"]["mean"] == pytest.approx(sum(samples) / 1440, abs=1e-4)
    assert [row["kw"] for row in summed["last"]] == samples[-5:]
    hour = {"start": "2026-12-30T13:00+01:00", "end": "2026-12-30 12:59"}
    course = device.tool("sd_agent_log", name="meter", column="kw", points=2, **hour)["course"]
    assert [(step["count"], step["max"] == 9.5) for step in course] == [(32, False), (28, True)]
    for arguments, told in (
        ({"name": "other"}, "not_found"),
        ({"name": "../meter"}, "bad_path"),
        ({"column": "kW"}, "columns are kw"),
        ({"start": "2026-02-30"}, "give a time as"),
        ({"start": "2025-01-01"}, "within 366 days"),
    ):
        assert told in device.call_tool("sd_agent_log", **{"name": "meter"} | arguments)["err"]


def test_the_stored_format_opens(boot_with_card):
    stored = [path for path in SAMPLE.rglob("*") if path.is_file()]
    device = boot_with_card(
        {f"agent/logs/m/{p.relative_to(SAMPLE)}": p.read_bytes() for p in stored}
    )
    assert value_of(device, "log.last('m', 5)") == [
        {"time": "2026-12-30 09:00:00", "unix": 1798617600, "kw": -1.5},
        {"time": "2026-12-30 09:01:00", "unix": 1798617660, "kw": 3, "mode": "=éco"},
    ]


def test_logging_needs_its_permission_and_leaves_the_flash_alone(device):
    add = "log.append('m', {'kw': 1})"

    def refusal(source, permissions=BOTH):
        return attempt(device, source, permissions)["err"]

    assert "permission tool:sd_agent_append" in refusal(add, BOTH[1:])
    assert "permission tool:sd_agent_log" in refusal("log.last('m')", BOTH[:1])
    before = len(device.request("audit")["entries"])
    value_of(device, f"[{add} for _ in range(9)]")
    assert len(device.request("audit")["entries"]) == before + 2  # The script, and one append.
    for values, told in (
        ("{}", "must be a dict"),
        ("{'time': 1}", "choose another name"),
        ("{'a\\n': 1}", "one line"),
        ("{'a': [1]}", "must be a number"),
        ("{'a': 'x' * 257}", "at most 256"),
        ("{str(n): n for n in range(32)}", "at most 32 columns"),
    ):
        assert told in refusal(f"log.append('m', {values})")
    device.hardware.card.set_in(False)
    assert "no_card" in refusal(add) and "no_card" in refusal("log.series('m', 'kw')")
    device.hardware.card.set_in(True)
    device.request("settings", set={"autonomy": "read_only"})
    assert "claw.log.append: the device is read-only" in refusal(add, [])
    assert [row["kw"] for row in value_of(device, "log.last('m', 99)")] == [1] * 9
    device.request("settings", set={"autonomy": "full", "tool_groups_off": "card"})
    assert "the tools that claw.log belongs to" in refusal(add, [])


def test_a_table_that_the_agent_wrote_is_safe_too(device):
    device.tool("sd_agent_append", path="t.csv", text='név,n\n=cmd|x,-3.5\n"@a,b",-1e3,-1+1\n')
    assert downloaded(device, "t.csv") == [
        ["név", "n"],
        ["'=cmd|x", "-3.5"],
        ["'@a,b", "-1e3", "'-1+1"],
    ]


def defused(samples, size):
    from system.card_csv import for_spreadsheets

    def blocks(data):
        return iter([data[at : at + size] for at in range(0, len(data), size)])

    return [b"".join(for_spreadsheets(blocks(bytes.fromhex(each)))).hex() for each in samples]


@pytest.fixture
def for_spreadsheets(micropython):
    def convert(*samples, size=2048):
        return map(bytes.fromhex, micropython(defused, [each.hex() for each in samples], size))

    return convert


def test_any_table_keeps_its_cells_and_loses_its_formulas(for_spreadsheets):
    rng, written = random.Random(1), io.StringIO()
    rows = [["a", "b", "c"]] + [
        ["".join(rng.choices('=+-@\t\r"\n,;é xx', k=rng.randrange(5))) + "y" for _ in range(3)]
        for _ in range(300)
    ]
    rows = [[cell.replace("\r\n", "\n") for cell in row] for row in rows]
    rows = [[cell for cell in row if "\r\n" not in cell] for row in rows]
    csv.writer(written).writerows(rows)
    (body,) = for_spreadsheets(written.getvalue().encode(), size=61)
    assert table(body) == [
        ["'" * (cell.lstrip(' "')[0] in "=+-@\t\r\n") + cell for cell in row] for row in rows
    ]


def test_tables_as_other_programs_save_them(for_spreadsheets):
    bom, wide = b"\xef\xbb\xbf", "a,é\n".encode("utf-16")
    saved = {
        b"": bom,
        bom + b"=a,b\r\n1,2": bom + b'"\'=a",b\r\n1,2\r\n',
        b"a;b\n-1,5;=x\n": bom + b'a;b\r\n-1,5;"\'=x"\r\n',
        b"a;b\n1;x,=2\n": bom + b'a;b\r\n1;"x,\'=2"\r\n',
        b"a\tb\n-1,200.5\t=x\n": bom + b'a\tb\r\n-1,200.5\t"\'=x"\r\n',
        b"a,b\r1,-x\r": bom + b'a,b\r\n1,"\'-x"\r\n',
        b'a,b\n"open,1\n2,=3\n': bom + b'a,b\r\n"""open",1\r\n2,"\'=3"\r\n',
        b'a,b\n""=1,"x"y\n': bom + b'a,b\r\n"\'""""=1","""x""y"\r\n',
        b"caf\xe9,=1\n": b'caf\xe9,"\'=1"\r\n',
        wide: wide,
    }
    assert list(for_spreadsheets(*saved)) == list(saved.values())
