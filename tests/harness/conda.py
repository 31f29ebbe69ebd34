"""Programs from conda-forge, installed into the cache at their first use."""

import shutil
import subprocess
import tempfile

from tabclaw.models.server import INSTALLER
from tabclaw.paths import CACHE
from tabclaw.progress import exclusively


def installed(name, version):
    """The path of the program that has its package's name."""
    prefix = CACHE / f"stock-{name}-{version}"
    with exclusively(CACHE / "stock.lock"):
        if not (prefix / ".finished").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                subprocess.run([*INSTALLER, f"{name} =={version}", prefix, scratch], check=True)
            (prefix / ".finished").touch()
    return prefix / "bin" / name
