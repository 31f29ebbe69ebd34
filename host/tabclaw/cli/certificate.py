"""Save the certificate by which other programs can trust the device's HTTPS.

Give the file to a desktop agent in NODE_EXTRA_CA_CERTS, or to curl with --cacert.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, default=Path("tabclaw.pem"))
    flags.add_port(parser)


def run(options: Namespace) -> None:
    with discovery.connect(options.port) as link:
        options.file.write_text(link.request("certificate")["pem"])
    write(f"Wrote {options.file}")
