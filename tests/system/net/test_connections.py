"""Keeping, bounding, timing out and cancelling connections."""

import pytest

from tests.harness.raw_server import CLOSE, HANG, OK, MuteServer

HALF = b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"


def test_a_kept_connection_that_dies_is_retried_once(fetch, serve):
    server = serve(OK, [CLOSE], OK, [CLOSE], [CLOSE])

    results = fetch(*[server.origin] * 3)

    assert [each.get("body") or each["error"] for each in results] == ["ok", "ok", "dropped"]
    assert (len(server.requests), server.connections) == (5, 3)


@pytest.mark.parametrize(
    ("options", "second", "outcome", "requests"),
    [
        ({"method": "POST"}, [CLOSE], "dropped", 2),
        ({"method": "POST", "repeatable": True}, [CLOSE], None, 3),
        ({}, [b"HTTP/1.1 2", CLOSE], "dropped", 2),
    ],
)
def test_what_may_have_run_is_not_sent_again(fetch, serve, options, second, outcome, requests):
    server = serve(OK, second)

    assert fetch(server.origin, server.origin, **options)[1].get("error") == outcome
    assert len(server.requests) == requests


@pytest.mark.parametrize("tls", [False, True])
def test_a_connection_closed_while_idle_is_not_used(run, store, serve, tls):
    async def post_twice(url):
        import asyncio

        import net_rig

        http = net_rig.client()
        await net_rig.fetch(http, url, "POST")
        while http.pool._idle[0][0].is_quiet():
            await asyncio.sleep_ms(1)
        return await net_rig.fetch(http, url, "POST")

    server = serve([OK, CLOSE], tls=tls)
    if tls:
        store("/flash/ca.pem", server.ca_pem.encode())

    assert run(post_twice, server.origin)["body"] == "ok"


def test_bytes_after_an_answer_never_answer_the_next_request(fetch, serve):
    server = serve(OK + OK.replace(b"ok", b"no"))

    assert [each["body"] for each in fetch(server.origin, server.origin)] == ["ok", "ok"]


def test_idle_connections_are_few_and_expire(run, serve):
    async def visit(urls):
        import asyncio

        import net_rig

        from system.net import pool

        http = net_rig.client()
        for url in urls:
            await net_rig.fetch(http, url)
        kept = 10 - net_rig.free_sockets()

        pool.IDLE_MS = 20
        await net_rig.fetch(net_rig.client(), urls[0])
        while 10 - net_rig.free_sockets() > kept:
            await asyncio.sleep_ms(5)
        return kept

    assert run(visit, [serve().origin for _ in range(5)]) == 2


def test_many_requests_at_once_take_turns_and_keep_their_own_bodies(run, serve):
    async def crowd(url):
        import asyncio

        import net_rig

        http = net_rig.client()
        posts = [net_rig.fetch(http, url, "POST", body=bytes([n]) * 50_000) for n in range(15)]
        return [result.get("body") for result in await asyncio.gather(*posts)]

    server = serve()

    assert run(crowd, server.origin) == ["ok"] * 15
    assert sorted(each.body for each in server.requests) == [bytes([n]) * 50_000 for n in range(15)]


def test_leaving_a_body_unread_closes_the_connection(run, serve):
    async def glance(url):
        import net_rig

        async with net_rig.client().request("GET", url) as response:
            await response.read()
        return net_rig.free_sockets()

    assert run(glance, serve([HALF, HANG]).origin) == 10


def test_every_stage_has_a_deadline(fetch, serve, closed_port):
    mute = serve(kind=MuteServer)
    drip = [b"HTTP/1.1 200 OK\r\n\r\n", *[b"."] * 100_000]
    urls = [f"https://127.0.0.1:{mute.port}", mute.origin, serve([HALF, HANG]).origin]

    results = fetch(*urls, serve(drip).origin, f"http://127.0.0.1:{closed_port}", timeout_ms=400)

    assert [each["error"] for each in results] == ["connect", *["timeout"] * 3, "connect"]
    assert results[1]["message"] == f"127.0.0.1:{mute.port} did not answer within 1 s."
    assert results[4]["message"] == f"Could not connect to 127.0.0.1:{closed_port}."


def test_a_cancel_at_any_moment_closes_the_socket_and_arrives_once(run, store, serve):
    async def cancel_ever_later(urls):
        import asyncio

        import net_rig

        http = net_rig.client()
        outcomes = set()

        async def request(url):
            try:
                outcomes.add(str(await net_rig.fetch(http, url, "POST", body=b"x" * 100_000)))
            except asyncio.CancelledError:
                await asyncio.sleep_ms(1)  # A second cancel would land here.
                outcomes.add(f"cancelled with {net_rig.free_sockets()} free")

        for url in urls:
            for passes, pause_ms in [(n, 0) for n in range(1, 12)] + [(1, 5), (1, 20), (1, 80)]:
                task = asyncio.create_task(request(url))
                for _ in range(passes):
                    await asyncio.sleep_ms(pause_ms)
                task.cancel()
                await task
        return sorted(outcomes)

    secure = serve(*[[HALF, HANG]] * 20, tls=True)
    store("/flash/ca.pem", secure.ca_pem.encode())
    mute = serve(kind=MuteServer)
    urls = [mute.origin, f"https://127.0.0.1:{mute.port}", secure.origin]

    assert run(cancel_ever_later, urls) == ["cancelled with 10 free"]
    assert "Traceback" not in run.output


@pytest.mark.simulator_only  # Stock MicroPython runs out with another errno than lwIP's.
def test_running_out_of_sockets_is_said_and_passes(run, serve):
    async def starve(url):
        import socket

        import net_rig

        http = net_rig.client()
        taken = [socket.socket() for _ in range(10)]
        starved = await net_rig.fetch(http, url)
        taken.pop().close()
        return starved, await net_rig.fetch(http, url)

    starved, later = run(starve, serve().origin)

    assert "no socket free" in starved["message"]
    assert later["body"] == "ok"


def test_losing_wifi_is_said_and_drops_kept_connections(run, serve):
    async def go_offline(url):
        import net_rig

        http = net_rig.client()
        await net_rig.fetch(http, url)
        http.is_online = lambda: False
        return (await net_rig.fetch(http, url))["error"], net_rig.free_sockets()

    assert run(go_offline, serve().origin) == ["offline", 10]


def test_losing_wifi_ends_a_wait(run, serve):
    async def lose_it_mid_answer(url):
        import net_rig

        from system.net import NetError

        http = net_rig.client()
        link = [True]
        http.is_online = lambda: link[0]
        try:
            async with http.request("GET", url, timeout_ms=600_000) as response:
                link[0] = False
                await response.read_all(100)
        except NetError as error:
            return error.code, net_rig.free_sockets()

    assert run(lose_it_mid_answer, serve([HALF, HANG]).origin) == ["offline", 10]
