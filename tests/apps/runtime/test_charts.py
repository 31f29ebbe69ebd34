"""Charts: their scales, and what they put on the screen."""

from tests.apps.runtime.test_media import ATTEMPTS
from tests.apps.runtime.test_ui import on_screen

MIDNIGHT = 1_798_675_200  # 31 December 2026, UTC.


def axes(ranges):
    from apps.runtime.view import scales

    return [" ".join(scales.value_words(scales.value_ticks(*each))) for each in ranges]


def test_ticks_are_round_and_hold_every_value(micropython):
    wanted = {
        (18.2, 27, False, False): "18 20 22 24 26 28",
        (-3, 4.1, False, False): "-4 -2 0 2 4 6",
        (0, 0.37, False, False): "0 0.1 0.2 0.3 0.4",
        (0, 100, True, True): "0 20 40 60 80 100",
        (0, 7, True, True): "0 1.4 2.8 4.2 5.6 7.0",
        (0, 48_000, False, False): "0 10k 20k 30k 40k 50k",
        (1013.1, 1013.9, False, False): "1013.0 1013.2 1013.4 1013.6 1013.8 1014.0",
        (50, 50, False, False): "45 50 55",
        (0, 0, False, False): "0 0.2 0.4 0.6 0.8 1.0",
        (-1e30, 1e30, False, False): "-1e+30 -5e+29 0 5e+29 1e+30",
    }
    assert dict(zip(wanted, micropython(axes, list(wanted)))) == wanted


def test_times_are_round_in_the_owners_zone(micropython):
    def words(first, spans, offset_s):
        from apps.runtime.view.scales import time_ticks

        return [[word for _, word in time_ticks(first, first + s, offset_s, 5)] for s in spans]

    assert micropython(words, MIDNIGHT, [0, 40, 86_400, 4 * 86_400], 19_800) == [
        ["05:30:00"],
        ["05:30:00", "05:30:15", "05:30:30"],
        ["06:00", "12:00", "18:00", "1 Jan"],
        ["1 Jan", "2 Jan", "3 Jan", "4 Jan"],
    ]


def test_a_day_of_minutes_keeps_its_peak_and_its_gap(apps, screen, device):
    device.tool("settings", action="set", key="timezone", value="UTC")
    apps.show(f"""
        solar = [1.0] * 1440
        solar[720] = 9.5
        house = [None if 300 < n < 420 else 4 for n in range(1440)]
        chart = ui.chart(names=["Solar", "House"], colors=[0xFF0000, 0x00FF00], unit="kW", h=500)
        ui.plot(chart, [solar, house], times=[{MIDNIGHT} + 60 * n for n in range(1440)])
        ui.chart([3, 5, 4], kind="bar", labels=["Mon", "Tue", "Wed"], name="week")
        ui.set_value("week", [30, 50, 40])
    """)
    texts = screen.texts()
    assert {"Solar", "House", "10 kW", "0 kW", "31 Dec", "06:00", "Tue", "50"} <= set(texts)
    image = screen.image().convert("RGB")

    def shows(color, x_of, y_of):
        x, y = (screen.find(text) for text in (x_of, y_of))
        x, y = x["x"] + x["w"] // 2, y["y"] + y["h"] // 2
        near = [image.getpixel((x + dx, y + dy)) for dx in range(-4, 5) for dy in range(-4, 5)]
        return any(pixel[color] > 200 and sum(pixel) < 400 for pixel in near)

    assert shows(0, "12:00", "8 kW") and not shows(0, "18:00", "8 kW")
    assert shows(1, "18:00", "4 kW") and not shows(1, "06:00", "4 kW")
    assert image.getpixel(on_screen(10, 250)) != image.getpixel(on_screen(-10, 250))
    assert device.tool("ui_inspect", action="check")["findings"] == []
    assert device.tool("ui_inspect", action="element", target=1)["widget"]["value_total"] == 1440


def test_a_chart_refuses_what_it_cannot_hold(apps):
    attempts = {
        "ui.chart([0] * 1501)": "at most 1500 items",
        "ui.chart([0] * 201, kind='bar')": "at most 200 items",
        "ui.chart([[1]] * 5)": "at most 4 items",
        "ui.chart([1, 'a'])": "must be a number",
        "ui.chart([[1], 2])": "must be a list",
        "ui.chart([1, 2], times=[1798675200])": "2 values, and 1 times",
        "ui.chart([1, 2], times=[1798675200, 5])": "oldest first",
        "ui.chart([1], min=5, max=5)": "above min",
        "[ui.chart(each, min=3, labels=['a']) for each in ([], [None], [1], [[], [9]])]": "gave",
        "[ui.chart([[0] * 1500] * 4) for _ in range(3)]": "at most 12000 values",
    }
    printed = apps.output(ATTEMPTS.format(list(attempts)))
    assert len(printed) == len(attempts)
    for line, expected in zip(printed, attempts.values()):
        assert expected in line
