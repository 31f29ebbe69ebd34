"""Calendar fields, against CPython's."""

import calendar
import time


def test_every_years_edges_and_leap_day_up_to_2099(micropython):
    def convert(moments):
        from system import dates

        return [[dates.fields(each), dates.seconds(*dates.fields(each)[:6])] for each in moments]

    moments = [
        calendar.timegm((year, month, 1, 0, 0, 0)) - back_s
        for year in range(2001, 2100)
        for month in (1, 3)
        for back_s in (0, 1)
    ]
    assert micropython(convert, moments) == [[[*time.gmtime(each)[:7]], each] for each in moments]
