"""The one exception that the network raises."""

from system.errors import Failure


class NetError(Failure):
    """A failure of the network. The message holds no header, path or query. `code` is one of:

    request      the address or a header cannot be sent
    offline      Wi-Fi is down
    dns          the name has no address
    connect      nothing answered there
    clock        HTTPS was asked for before the time was known
    certificate  the server did not prove who it is
    timeout      the deadline passed
    dropped      the connection broke
    protocol     the answer is not HTTP
    too_large    the answer is past a limit
    """
