"""Fetches marked, the Web UI's Markdown parser, once."""

import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from tabclaw.errors import UserError
from tabclaw.paths import CACHE
from tabclaw.progress import exclusively, say

VERSION = "18.0.14"  # 13.8 kB in the image, where 18.4 takes 24.5.
SHA256 = "f74bd78902b6e83c4c488d6ea979c15619a11dbd0d8e21f4246bdd357c19c091"
_MODULE = "package/lib/marked.esm.js"


def module() -> bytes:
    """As it is published, less the pointer to a source map that the device does not have."""
    archive = CACHE / f"marked-{VERSION}.tgz"
    with exclusively(CACHE / "marked.lock"):
        if not archive.exists():
            _fetch(archive)
    with tarfile.open(archive) as package:
        file = package.extractfile(_MODULE)
        assert file
        return file.read().partition(b"//# sourceMappingURL=")[0]


def _fetch(archive: Path) -> None:
    if not shutil.which("npm"):
        raise UserError(
            "The Web UI's Markdown parser comes from npm, which was not found. "
            "Install it (on Debian or Ubuntu: sudo apt install npm) and try again."
        )
    say(f"Fetching marked {VERSION}")
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        command = ["npm", "pack", "--ignore-scripts", f"marked@{VERSION}"]
        result = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if result.returncode:
            raise UserError(f"Could not fetch marked:\n{result.stderr.strip()[-2000:]}")
        fetched = Path(scratch, archive.name)
        if hashlib.sha256(fetched.read_bytes()).hexdigest() != SHA256:
            raise UserError(f"npm's {archive.name} is not the pinned package.")
        fetched.rename(archive)
