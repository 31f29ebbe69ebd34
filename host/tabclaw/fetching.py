"""Brings pinned packages from PyPI, and source packages from Debian."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tabclaw import paths
from tabclaw.errors import UserError
from tabclaw.progress import exclusively, say

DEBIAN_RELEASE = "trixie"
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def from_pypi(requirement: str, options: str, digest: str) -> Path:
    """The one file with this SHA-256, which is cached. `options` are pip's."""
    folder = paths.CACHE / "pypi" / digest[:16]
    with exclusively(folder.parent / "lock"):
        if not folder.is_dir():
            say(f"Fetching {requirement}")
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                wanted, fetched = Path(scratch, "wanted.txt"), Path(scratch, "fetched")
                wanted.write_text(f"{requirement} --hash=sha256:{digest}\n")
                command = [sys.executable, "-m", "pip", "download", "--no-deps", *options.split()]
                command += ["--requirement", str(wanted), "--dest", str(fetched)]
                result = subprocess.run(command, capture_output=True, text=True)
                if result.returncode:
                    raise UserError(f"Could not fetch {requirement}:\n{result.stderr[-2000:]}")
                fetched.rename(folder)
    return next(folder.iterdir())


def debian_mirror() -> str | None:
    if not shutil.which("apt-get"):
        return None
    query = ["--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    found = subprocess.run(["apt-get", "indextargets", *query], capture_output=True, text=True)
    return next(iter(found.stdout.split()), None)


def from_debian(mirror: str, work: Path, *packages: str, hint: str = "") -> None:
    """Leaves the packages' source archives in `work`.

    It uses apt with folders of its own, so that no system setting changes and no root is needed.
    """
    (work / "lists/partial").mkdir(parents=True)
    (work / "none").mkdir()
    source = f"deb-src [signed-by={DEBIAN_KEYRING}] {mirror} {DEBIAN_RELEASE} main\n"
    (work / "sources.list").write_text(source)
    folders = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "none",
        "State::Lists": "lists",
        "Cache": "none",
    }
    apt = ["apt-get", *(f"-oDir::{name}={work / path}" for name, path in folders.items())]
    for action in (["update"], ["source", "--download-only", *packages]):
        result = subprocess.run([*apt, *action], cwd=work, capture_output=True, text=True)
        if result.returncode:
            raise UserError(f"apt could not fetch the source:\n{result.stderr}{hint}")
