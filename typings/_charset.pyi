"""Text in a character set, turned into valid UTF-8 (drivers/charset)."""

def decode(kind: int, table: bytes, data: bytes, is_last: bool, /) -> tuple[bytes, int, int]:
    """The UTF-8, how many bytes of `data` it took, and how many times U+FFFD was put in.

    `kind` and `table` are those of a set in `charset_tables`.
    """
