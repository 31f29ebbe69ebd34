from contextlib import ExitStack

import pytest
import trustme

from tests.channels.services.broker import Broker
from tests.channels.services.chat_server import last_said
from tests.harness.lan import turn_on
from tests.harness.model_server import say


@pytest.fixture
def device(boot, model):
    """Its model says back the last line that the user wrote, unless it has a script."""

    def echo(request):
        asked = last_said(request)
        return say("Heard: " + asked.partition("\n\n")[0] if isinstance(asked, str) else "A photo.")

    device = boot()
    device.configure_model(model.url)
    model.always(echo)
    return device


@pytest.fixture
def certificate(device):
    """For a loopback server, from an authority that the device trusts."""
    authority = trustme.CA()
    pem = authority.cert_pem.bytes().decode()
    assert device.request("fs_write", path="/flash/ca.pem", text=pem)["type"] != "error"
    return authority.issue_cert("127.0.0.1")


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def pair(device):
    def pair(server, user, role="owner"):
        server.write(user, device.request("pairing", op="code", role=role)["code"])
        server.wait_for_text(user, "You are paired")
        server.sent[user].clear()

    return pair


@pytest.fixture
def connect(stack, device, pair):
    """Starts a service, turns its channel on, and pairs "ana" as the owner."""

    def connect(kind, certificate=False, **settings):
        server = stack.enter_context(kind(certificate))
        vars(server).update(settings)
        turn_on(device, server.name, **server.values)
        pair(server, "ana")
        return server

    return connect


@pytest.fixture
def start_broker(stack, tmp_path):
    def start(certificate=None):
        broker = Broker(tmp_path, certificate)
        stack.callback(broker.stop)
        return broker

    return start
