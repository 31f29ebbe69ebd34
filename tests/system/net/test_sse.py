import pytest

STREAM = (
    '\ufeffdata: {"a":"你好😀"}\n\n'
    ": comment\n\n"
    "event: named\nid: 1\ndata:tight\ndata:  two\n\n"
    "\n\ndata: last\n\n"
    "data: unfinished\n"
)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_events_are_the_same_wherever_the_stream_is_split(micropython, ending):
    def parse_every_way(text):
        from system.net.sse import EventParser

        data = text.encode()
        ways = [[data[:at], data[at:]] for at in range(1, len(data))]
        ways.append([data[at : at + 1] for at in range(len(data))])
        results = set()
        for pieces in ways:
            parser = EventParser()
            results.add(tuple(event.decode() for piece in pieces for event in parser.feed(piece)))
        return list(results)

    results = micropython(parse_every_way, STREAM.replace("\n", ending))

    assert results == [['{"a":"你好😀"}', "tight\n two", "last"]]


def test_one_event_is_bounded_and_a_stream_is_not(micropython):
    def feed(pieces):
        from system.net import NetError
        from system.net.sse import EventParser

        outcomes = []
        for piece in pieces:
            parser = EventParser()
            try:
                outcomes.append(sum(len(parser.feed(piece.encode() * 100)) for _ in range(1000)))
            except NetError as error:
                outcomes.append(error.code)
        return outcomes

    pieces = ["endless", "data:\n", "data: x\n\n", ": hello\n"]

    assert micropython(feed, pieces) == ["too_large", "too_large", 100_000, 0]
