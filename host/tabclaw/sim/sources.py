"""Fetches the pinned MicroPython source, once."""

import hashlib
import os
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from tabclaw import fetching
from tabclaw.errors import UserError
from tabclaw.paths import CACHE
from tabclaw.progress import exclusively, say

VERSION = "1.25.0"
DEBIAN_SHA256 = "7b25be99a502f070b2de81dafc08da7051d992325d6e67daa9045a918fffdbea"
RELEASE_URL = (
    f"https://github.com/micropython/micropython/releases/download/v{VERSION}"
    f"/micropython-{VERSION}.tar.xz"
)
OVERRIDE_HINT = f"Or set MICROPYTHON_DIR to a MicroPython {VERSION} tree that has lib/mbedtls."


def micropython() -> Path:
    if override := os.environ.get("MICROPYTHON_DIR"):
        if not Path(override, "lib/mbedtls/library").is_dir():
            raise UserError(
                f"MICROPYTHON_DIR={override} has no lib/mbedtls/library. "
                "Run `git submodule update --init lib/mbedtls` there."
            )
        return Path(override).resolve()
    tree = CACHE / f"micropython-{VERSION}"
    with exclusively(CACHE / "sources.lock"):
        if not tree.exists():
            say(f"Fetching MicroPython {VERSION}")
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                mirror = fetching.debian_mirror()
                work = Path(scratch)
                (_from_debian(mirror, work) if mirror else _from_release(work)).rename(tree)
    return tree


def _from_debian(mirror: str, work: Path) -> Path:
    fetching.from_debian(mirror, work, "micropython", "mbedtls", hint=OVERRIDE_HINT)
    archive = next(work.glob("micropython_*.orig.tar.*"))
    if hashlib.sha256(archive.read_bytes()).hexdigest() != DEBIAN_SHA256:
        raise UserError(f"Debian's {archive.name} is not the pinned source. {OVERRIDE_HINT}")
    tree = _unpack(archive, work / "micropython")
    # mbedtls 3.6 follows Debian's security updates, so the archive's signature vouches for it.
    _unpack(next(work.glob("mbedtls_*.orig.tar.*")), work / "mbedtls").replace(tree / "lib/mbedtls")
    return tree


def _from_release(work: Path) -> Path:
    try:
        archive, _ = urllib.request.urlretrieve(RELEASE_URL, work / "release.tar.xz")
    except OSError as error:
        raise UserError(
            f"Could not download {RELEASE_URL}: {error}. Check the network. {OVERRIDE_HINT}"
        ) from error
    return _unpack(Path(archive), work / "micropython")


def _unpack(archive: Path, folder: Path) -> Path:
    folder.mkdir()
    subprocess.run(["tar", "-xf", archive, "-C", folder, "--strip-components=1"], check=True)
    return folder
