import pytest

from tests.harness.feed import Feed, as_version


@pytest.fixture(scope="session")
def new_program(built):
    return as_version(built)


@pytest.fixture
def feed(tmp_path, new_program):
    """Offers the build as its next version."""
    with Feed(tmp_path / "feed") as server:
        server.offer(new_program)
        yield server
