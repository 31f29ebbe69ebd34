"""What the Time zone page finds for what people type."""

JANUARY = 1_800_000_000
FIRST_FOUND = {
    "Beijing": "Asia/Shanghai",
    "Mumbai": "Asia/Kolkata",
    "San Francisco": "America/Los_Angeles",
    "São Paulo": "America/Sao_Paulo",
    "ZÜRICH": "Europe/Zurich",
    " new  york ": "America/New_York",
    "Xi'an": "Asia/Shanghai",
    "Kraków": "Europe/Warsaw",
    "germany": "Europe/Berlin",
    "uk": "Europe/London",
    "asia/tokyo": "Asia/Tokyo",
    "US/Pacific": "US/Pacific",
    "gmt": "UTC",
    "GMT+8": "Asia/Shanghai",
    "UTC+8": "Asia/Shanghai",
    "utc +08:00": "Asia/Shanghai",
    "+5.5": "Asia/Kolkata",
    "UTC+0545": "Asia/Kathmandu",
    "GMT−8": "America/Los_Angeles",
    "Atlantis": None,
    "UTC+99": None,
    "北": None,
}


def test_a_zone_is_found_by_its_city_its_country_or_its_offset(with_display):
    def script(queries, now):
        from system.zones import Zone
        from ui.settings.zone_search import ZoneSearch

        def find(typed):
            return [each[0] for each in ZoneSearch().find(typed, now) if each]

        offsets = {Zone(name).offset_s(now) for name in find("GMT+8")}
        return {each: (find(each) or [None])[0] for each in queries}, list(offsets), find("etc")

    assert with_display(script, list(FIRST_FOUND), JANUARY) == [FIRST_FOUND, [8 * 3600], []]
