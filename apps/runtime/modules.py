"""The modules that an app VM has. drivers/appvm/interpreter/modules/_files.py names the same."""

MODULES = (  # noqa: SIM905
    "abc argparse array base64 binascii bisect claw collections copy csv dataclasses datetime "
    "enum functools gc hashlib heapq html io itertools json math micropython operator os pathlib "
    "random re statistics string struct sys textwrap time typing urllib.parse __future__"
).split()
