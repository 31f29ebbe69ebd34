"""Puts files on the device over the serial line."""

import textwrap

from tabclaw import transfer


def put(device, folder, contents):
    """`contents` has each file by its path. Text is dedented."""
    for path, data in contents.items():
        data = data if isinstance(data, bytes) else textwrap.dedent(data).encode()
        transfer.write(device.link, f"{folder}/{path}", data)
