"""The modules that an app VM has. drivers/appvm/interpreter/modules/_files.py names the same."""

MODULES = (  # noqa: SIM905
    "argparse array base64 binascii bisect claw collections copy csv dataclasses datetime "
    "functools gc hashlib heapq html io itertools json math micropython operator os pathlib "
    "random re statistics string struct sys textwrap time typing __future__"
).split()
