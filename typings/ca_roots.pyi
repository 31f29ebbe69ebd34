# Written at build time by tabclaw.generate.roots.
NAMES: tuple[int, ...]  # The top 30 bits of the CRC-32 of each one's subject.
ROOTS: tuple[bytes, ...]
COMMON: tuple[int, ...]
