"""DNS, with stand-ins for `getaddrinfo` that never leave the machine."""


def test_a_slow_lookup_leaves_the_loop_free_and_is_shared(micropython):
    async def ask():
        import _thread
        import asyncio

        from system.net import NetError, Resolver

        gate = _thread.allocate_lock()
        gate.acquire()
        asked = []

        def getaddrinfo(host, *rest):
            asked.append(host)
            with gate:
                return [(0, 0, 0, "", "address")]

        resolver = Resolver(getaddrinfo)
        tasks = [asyncio.create_task(resolver.resolve("slow.test", 80)) for _ in range(3)]
        try:
            await resolver.resolve("slow.test", 80, timeout_ms=30)
        except NetError as error:
            message = str(error)
        tasks.pop().cancel()
        gate.release()
        found = await asyncio.gather(*tasks)
        return message, found + [await resolver.resolve("slow.test", 80)], asked

    assert micropython(ask) == [
        "Looking up slow.test took too long.",
        ["address"] * 3,
        ["slow.test"],
    ]


def test_threads_and_the_cache_are_bounded(micropython):
    async def ask():
        import _thread
        import asyncio
        import time

        from system.net import Resolver

        running, peaks = [], []
        lock = _thread.allocate_lock()  # Stock MicroPython on Unix has no GIL.

        def getaddrinfo(host, *rest):
            with lock:
                running.append(host)
                peaks.append(len(running))
            time.sleep_ms(2)
            with lock:
                running.remove(host)
            return [(0, 0, 0, "", host)]

        resolver = Resolver(getaddrinfo)
        names = [f"{number}.test" for number in range(24)]
        found = await asyncio.gather(*[resolver.resolve(name, 80) for name in names])
        return found == names, max(peaks), len(resolver._lookups)

    is_right, threads, cached = micropython(ask)

    assert is_right and threads <= 3 and cached <= 16


def test_failures_are_not_cached_and_answers_expire(micropython):
    async def ask():
        from system.net import NetError, Resolver, resolver

        answers = [None, "first", "second"]

        def getaddrinfo(*arguments):
            if answer := answers.pop(0):
                return [(0, 0, 0, "", answer)]
            raise OSError(-202)

        dns = Resolver(getaddrinfo)
        results = []
        for cache_ms in (60_000, 60_000, 60_000, -1):
            resolver.CACHE_MS = cache_ms
            try:
                results.append(await dns.resolve("a.test", 80))
            except NetError as error:
                results.append(str(error))
        return results

    assert micropython(ask) == ["The name a.test could not be found.", "first", "first", "second"]


def test_a_dead_address_gives_way_to_the_next(run, serve, closed_port):
    async def fetch_twice(ports):
        import socket

        import net_rig

        http = net_rig.client(lambda *_: [socket.getaddrinfo("127.0.0.1", n)[0] for n in ports])
        return await net_rig.fetch_each(http, ["http://two.test"] * 2)

    first, second = run(fetch_twice, [closed_port, serve().port])

    assert (first["error"], second["body"]) == ("connect", "ok")
