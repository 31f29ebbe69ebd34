"""`make sanitize`: runs the bad apps under ASan and UBSan. Any report ends the device."""

import os
import subprocess
import sys

from tabclaw.sim.build import build

TESTS = (
    "tests/apps/runtime/test_bad_apps.py",
    "tests/apps/runtime/test_folders.py",
    "tests/apps/runtime/test_python.py",
    "tests/apps/runtime/test_scripts.py",
)
# The collector looks for roots on the real stack, and a slot keeps its arena for good.
ASAN_OPTIONS = "detect_stack_use_after_return=0:detect_leaks=0"


def main():
    folder = build().interpreter.parent
    environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
    make = ["make", f"-j{os.cpu_count()}", "-f", "tree/tests/apps/runtime/sanitize.mk", "sanitized"]
    subprocess.run(make, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    environment["SANITIZED_INTERPRETER"] = str(folder / "objects/sanitized/interpreter")
    environment["ASAN_OPTIONS"] = ASAN_OPTIONS
    pytest = [sys.executable, "-m", "pytest", *TESTS, *sys.argv[1:]]
    return subprocess.run(pytest, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
