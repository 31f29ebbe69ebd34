import shutil
from pathlib import Path

import pytest

from tabclaw.paths import TREE
from tests.channels.remote.post_office import TOKEN, PostOffice
from tests.harness.lan import Lan, turn_on

POST_KINDS = """
real_kinds = kinds
kinds = lambda: real_kinds() + tuple(
    Kind(f"post{n}", f"Post {n}", "A chat service.", "channels.post",
         (Field("token", "Bot token", SECRET), Field("url", "Server", URL)), sockets=1)
    for n in range(1, 10)
)
"""


@pytest.fixture(scope="session")
def source_with_post(tmp_path_factory):
    """The package `channels`, with the test's own channel added as any other would be."""
    folder = tmp_path_factory.mktemp("source") / "channels"
    shutil.copytree(TREE / "channels", folder)
    shutil.copy(Path(__file__).with_name("post_channel.py"), folder / "post.py")
    with open(folder / "catalog.py", "a") as catalog:
        catalog.write(POST_KINDS)
    return folder.parent


@pytest.fixture
def office():
    with PostOffice() as office:
        yield office
        office.hang_up()


@pytest.fixture
def device(office, model, boot, source_with_post):
    device = boot(source=source_with_post)
    device.configure_model(model.url)
    return device


@pytest.fixture
def pair(device, office):
    """Turns a box on, and pairs someone through it."""

    def pair(name, role="owner", box="post1"):
        if not any(polled == box for polled, _ in office.polls):
            turn_on(device, box, token=TOKEN, url=office.origin)
        office.write(name, device.request("pairing", op="code", role=role)["code"], box=box)
        office.wait_for_text(name, "You are paired")

    return pair


@pytest.fixture
def lan(device):
    return Lan(device)
