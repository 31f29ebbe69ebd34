"""Copy a file to the device, byte for byte.

A path without a leading slash is under /flash, and one that ends in a slash is a folder. Folders
are made as needed. The old file stays until the whole of the new one has arrived.

The agent searches the documents under /sdcard/agent/. The text of a PDF that goes there is taken
out on this computer, and stored beside it.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery, pdf_text, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import report, say
from tabclaw.errors import UserError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=transfer.device_path, help="where it goes on the device")
    parser.add_argument("file", type=Path, help="the file on this computer")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    path = options.path + options.file.name if options.path.endswith("/") else options.path
    is_for_card = path.startswith(transfer.CARD)
    most = transfer.CARD_FILE_BYTES if is_for_card else transfer.FLASH_BYTES
    with options.file.open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        limit = f"{most >> 20} MB" if is_for_card else "the device's whole flash"
        raise UserError(f"{options.file} is larger than {limit}.")
    contents = {path: data}
    facts: dict[str, object] = {"path": path, "size": len(data)}
    summary, warning = f"Wrote {path} ({len(data):,} bytes)", ""
    if path.lower().endswith(".pdf") and path.lower().startswith(transfer.CARD + "agent/"):
        text = pdf_text.extract(data)
        # The text goes first, so that the device never finds the PDF without it.
        contents = {path + pdf_text.SUFFIX: text.stored, path: data}
        facts |= {"pages": text.pages, "pages_with_text": text.pages_with_text}
        summary += f", with the text of {text.pages_with_text} of its {text.pages} pages" * bool(
            text.pages_with_text
        )
        warning = text.problem and f"The agent cannot read it: {text.problem}"
    elif path.lower().endswith((".pdf", ".docx")):
        warning = "The agent reads only the documents that are put in /sdcard/agent/."
    with (
        discovery.connect(options.port) as link,
        transfer.progress("Writing", sum(map(len, contents.values()))) as advance,
    ):
        for place, content in contents.items():
            transfer.write(link, place, content, advance)
    report(options, facts | ({"warning": warning} if warning else {}), summary)
    if warning:
        say(warning)
