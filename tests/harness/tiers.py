"""Sorts the tests into tiers by the fixtures that they use, so that no list is kept by hand."""

import pytest

from tests.harness import stock

BOOTING = {"boot", "inside", "new_tab5"}
WITHOUT_BOOT = {"micropython", "stock_micropython"}

NOT_ON_STOCK = {"with_display", "figure"}  # LVGL's stand-in is our C, and a figure has one value.


def boots(fixtures):
    """A test that takes the build for anything but those two is taken to start a simulator."""
    fixtures = set(fixtures)
    return bool(fixtures & BOOTING or ("built" in fixtures and not fixtures & WITHOUT_BOOT))


def pytest_generate_tests(metafunc):
    fixtures, test = metafunc.fixturenames, metafunc.definition
    is_tied = NOT_ON_STOCK & set(fixtures) or test.get_closest_marker("simulator_only")
    if "micropython" in fixtures and not boots(fixtures) and not is_tied:
        metafunc.parametrize("micropython", ["sim", stock.VERSION], indirect=True)


@pytest.hookimpl(tryfirst=True)  # Before -m selects.
def pytest_collection_modifyitems(items):
    for item in items:
        if boots(item.fixturenames):
            item.add_marker("boots")
        is_twin = hasattr(item, "callspec") and item.callspec.params.get("micropython")
        if is_twin == stock.VERSION or "stock_micropython" in item.fixturenames:
            item.add_marker("stock")
