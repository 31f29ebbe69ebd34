import socket

import pytest

from tests.harness.raw_server import RawServer

# Put on the device's flash, so that the tests' functions can share it.
RIG = """
import socket
from system.net import HttpClient, NetError, Resolver

class Clock:
    is_set = True

def client(getaddrinfo=socket.getaddrinfo):
    return HttpClient(Resolver(getaddrinfo), Clock(), lambda: True)

async def fetch(http, url, method="GET", **options):
    try:
        async with http.request(method, url, **options) as response:
            body = await response.read_all(1 << 20)
            return {"status": response.status, "headers": response.headers, "body": body.decode()}
    except NetError as error:
        return {"error": error.code, "message": str(error)}

async def fetch_each(http, urls, *arguments, **options):
    results = []
    for url in urls:
        results.append(await fetch(http, url, *arguments, **options))
    return results

def free_sockets():
    taken = []
    try:
        while True:
            taken.append(socket.socket())
    except OSError:
        for each in taken:
            each.close()
    return len(taken)
"""


def _store(path, data):
    with open(path, "wb") as file:
        file.write(bytes.fromhex(data))


async def _fetch_each(urls, options):
    import net_rig

    http = net_rig.client()
    results = await net_rig.fetch_each(http, urls, **options)
    http.close()
    assert net_rig.free_sockets() == 10
    return results


@pytest.fixture
def store(micropython):
    return lambda path, data: micropython(_store, path, data.hex())


@pytest.fixture
def run(micropython, store):
    """Like `micropython`, for functions that import `net_rig`."""
    store("/flash/net_rig.py", RIG.encode())
    return micropython


@pytest.fixture
def fetch(run):
    """Requests each URL in turn with one client, and checks that no socket is left open."""
    return lambda *urls, **options: run(_fetch_each, urls, options)


@pytest.fixture
def serve():
    servers = []

    def start(*answers, kind=RawServer, **options):
        servers.append(kind(*answers, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def closed_port():
    """Bound, so that nothing else can take it, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
