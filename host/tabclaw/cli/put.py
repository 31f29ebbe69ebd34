"""Copy a file or a folder to the device, byte for byte.

A path without a leading slash is under /flash, and one that ends in a slash is the folder to put it
in. The card's folders are /sdcard/agent and /sdcard/media. Folders are made as needed. An old file
stays until the whole of the new one has arrived. Hidden files in a folder are left out.

The agent searches the documents under /sdcard/agent/. The text of a PDF that goes there is taken
out on this computer, and stored beside it. A photo that the device cannot show, such as a
phone's, is named: --shrink sends a smaller copy in its place.
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery, packing, pdf_text, photos, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import report, say
from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link, Message

MAX_FILES = 10_000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=transfer.device_path, help="where it goes on the device")
    parser.add_argument("file", type=Path, help="the file or folder on this computer")
    parser.add_argument(
        "--shrink", action="store_true", help="shrink each JPEG that the device cannot show"
    )
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    path, local = options.path, options.file
    if path.endswith("/") or path in transfer.CARD_FOLDERS:
        path = f"{path.rstrip('/')}/{Path(os.path.abspath(local)).name}"
    if local.is_dir():
        files = {f"{path}/{inner}": file for inner, file in packing.walk(local, MAX_FILES).items()}
    else:
        files = {path: local}
    size = _checked_size(path, local, list(files.values()), options.shrink)
    with discovery.connect(options.port) as link, transfer.progress("Writing", size) as advance:
        if local.is_dir():
            _put_folder(link, path, files, advance, options)
            return
        facts = _put(link, path, local, advance, options.shrink)
    summary = f"Wrote {facts['path']} ({facts['size']:,} bytes)"
    if facts.get("pages_with_text"):
        summary += f", with the text of {facts['pages_with_text']} of its {facts['pages']} pages"
    report(options, facts, summary)
    if "warning" in facts:
        say(facts["warning"])


def _checked_size(path: str, local: Path, files: list[Path], shrinks: bool) -> int:
    sizes = {file: file.stat().st_size for file in files}
    whole = [sizes[file] for file in files if not (shrinks and photos.is_jpeg_name(file.name))]
    if not transfer.is_on_card(path) and sum(whole) > transfer.FLASH_BYTES:
        raise UserError(f"{local} is larger than the device's whole flash.")
    for file, size in sizes.items():
        if size > transfer.CARD_FILE_BYTES:
            raise UserError(f"{file} is larger than {transfer.CARD_FILE_BYTES >> 20} MB.")
    return sum(sizes.values())


def _put_folder(
    link: Link, path: str, files: dict[str, Path], advance: transfer.Advance, options: Namespace
) -> None:
    folder = link.request("fs_mkdir", path=path, card=True)["path"]
    done: list[Message] = []
    for place, file in files.items():
        try:
            done.append(_put(link, place, file, advance, options.shrink))
        except DeviceError as error:
            written = f"{len(done):,} of {len(files):,} files were written."
            raise UserError(f"{file}: {error} {written}") from error
        if "warning" in done[-1]:
            say(f"{file}: {done[-1]['warning']}")
    is_app = folder.rpartition("/")[0] == transfer.ROOT + "/apps"
    if is_app and link.request("fs_stat", path=f"{folder}/{packing.MAIN}")["size"] is None:
        say(f"It will not appear as an app until it has a {packing.MAIN}.")
    size = sum(each["size"] for each in done)
    facts = {"path": folder, "size": size, "files": len(done)}
    report(options, facts, f"Wrote {folder} ({len(done):,} files, {size:,} bytes)")


def _put(link: Link, path: str, file: Path, advance: transfer.Advance, shrinks: bool) -> Message:
    with file.open("rb") as opened:
        data = opened.read(transfer.CARD_FILE_BYTES + 1)  # A pipe tells no size beforehand.
    if len(data) > transfer.CARD_FILE_BYTES:
        raise UserError(f"{file} is larger than {transfer.CARD_FILE_BYTES >> 20} MB.")
    facts: Message = {"size": len(data)}
    if path.lower().endswith(".pdf") and path.lower().startswith(transfer.CARD + "agent/"):
        text = pdf_text.extract(data)
        # The text goes first, so that the device never finds the PDF without it.
        transfer.write(link, path + pdf_text.SUFFIX, text.stored)
        facts |= {"pages": text.pages, "pages_with_text": text.pages_with_text}
        if text.problem:
            facts["warning"] = f"The agent cannot read it: {text.problem}"
    elif path.lower().endswith((".pdf", ".docx")):
        facts["warning"] = "The agent reads only the documents that are put in /sdcard/agent/."
    elif photos.is_jpeg_name(path) and (flaw := photos.flaw(data)):
        if shrinks:
            data = _shrunk(file, data)
            advance(facts["size"] - len(data))
            facts |= {"size": len(data), "shrunk": True}
        else:
            facts["warning"] = f"The device cannot show it, as {flaw}. Put it with --shrink."
    return {"path": transfer.write(link, path, data, advance)} | facts


def _shrunk(file: Path, jpeg: bytes) -> bytes:
    try:
        return photos.shrunk(jpeg)
    except OSError as error:
        raise UserError(f"{file} cannot be shrunk: {error}.") from error
