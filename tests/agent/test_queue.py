"""The order and the bounds of what waits for the agent."""


def serve(lines, dropped_at_once, dropped_later):
    """Each request joins its line. Gives what happened, and how many tickets are left."""
    import asyncio

    from agent.queue import RequestQueue
    from system.errors import Failure

    queue, story, tickets = RequestQueue(), [], []

    async def work(number, ticket, gate):
        async with ticket:
            story.append(f"start {number}")
            await gate.wait()
            story.append(f"end {number}")

    async def main():
        gate = asyncio.Event()
        for number, line in enumerate(lines):
            try:
                tickets.append(queue.join(tuple(line)))
                tickets[-1].task = asyncio.create_task(work(number, tickets[-1], gate))
            except Failure as refusal:
                story.append(refusal.coded)
        for number in dropped_at_once:
            queue.drop(tickets[number])
        await asyncio.sleep_ms(0)
        for number in dropped_later:
            queue.drop(tickets[number])
        gate.set()
        await asyncio.gather(*[ticket.task for ticket in tickets], return_exceptions=True)

    asyncio.run(main())
    return story, sum(len(queue.waiting_in(tuple(line))) for line in lines)


ANA, BO, LANE = ("chat", "ana"), ("chat", "bo"), ("lane", "")


def test_a_line_is_served_in_order_and_holds_up_no_other(micropython):
    story, left = micropython(serve, [ANA, ANA, BO], [], [])
    assert story[:2] == ["start 0", "start 2"]
    assert story.index("end 0") < story.index("start 1")
    assert (len(story), left) == (6, 0)


def test_a_full_line_refuses_in_its_own_words(micropython):
    story, left = micropython(serve, [ANA] * 6 + [LANE] * 17 + [BO], [], [])
    assert story[:2] == [
        "chat_busy: Too many of your messages are waiting. Send that one again shortly.",
        "chat_busy: Too many requests are waiting. Try again shortly.",
    ]
    assert (len(story), left) == (2 + 2 * (5 + 16 + 1), 0)


def test_only_so_many_stand_aside_and_one_that_is_not_ready_is_passed(micropython):
    def script():
        from agent.queue import LANE, RequestQueue

        queue, line = RequestQueue(), (LANE, "")
        tickets = [queue.join(line, is_ready=lambda: False)]
        tickets += [queue.join(line) for _ in range(10)]
        for ticket in tickets[1:10]:
            queue.step_aside(ticket)
        return [ticket.called.is_set() for ticket in tickets]

    assert micropython(script) == [False] + [True] * 9 + [False]


def test_a_dropped_request_gives_way_whether_unstarted_served_or_waiting(micropython):
    assert micropython(serve, [ANA] * 4, [0], [1, 2]) == [["start 1", "start 3", "end 3"], 0]
