"""A skill's scripts run as from a shell, and its install says which cannot."""

import textwrap

from tests.harness.clawhub import zipped
from tests.harness.folders import put

CONVERT = """\
    #!/usr/bin/env python3
    '''Converts lengths.

    import this line from no module
    '''
    import argparse, json, sys
    from pathlib import Path
    from rounding import rounded
    try:
        import rich
    except ImportError:
        rich = None

    def run(values):
        return [rounded(value * UNITS[options.unit]) for value in values]

    if __name__ == "__main__":
        UNITS = json.loads((Path(__file__).resolve().parent.parent / "units.json").read_text())
        parser = argparse.ArgumentParser()
        parser.add_argument("input")
        parser.add_argument("--unit", choices=list(UNITS), required=True)
        parser.add_argument("-o")
        options = parser.parse_args()
        lines = sys.stdin if options.input == "-" else open(options.input)
        result = json.dumps({"unit": options.unit, "metres": run(map(float, lines)), "a": 1})
        Path(options.o).write_text(result) if options.o else print(result)
"""
SKILL = {
    "SKILL.md": "Run python scripts/convert.py",
    "units.json": '\ufeff{"mile": 1609.344, "foot": 0.3048}',
    "scripts/convert.py": textwrap.dedent(CONVERT).replace("\n", "\r\n"),
    "scripts/rounding.py": "import os.path\nrounded = round",
    "scripts/__init__.py": "",
    "scripts/plot.py": "from scripts.drawing import line",
    "scripts/drawing.py": "import numpy as np, math\ndef line():\n    from PIL import Image",
    "scripts/modern.py": "first = [1]\nmatch first:\n    case _: pass",
    "scripts/setup.sh": "echo",
    "templates/page.js": "",
}
PATH = "/flash/skills/lengths/scripts/convert.py"


def install(device):
    put(device, "/flash/tmp", {"a.zip": zipped(SKILL)})
    return device.request("skill_install", path="/flash/tmp/a.zip", name="lengths")


def test_the_install_says_which_scripts_cannot_run_and_why(device):
    installed = install(device)
    assert installed["scripts"] == "2 of 6 can run here"
    assert installed["scripts_that_run"] == "scripts/convert.py, scripts/rounding.py"
    needs, modern, shell = installed["scripts_that_cannot_run"].splitlines()
    assert needs == "scripts/drawing.py, scripts/plot.py: needs PIL, numpy"
    assert modern.startswith("scripts/modern.py: has Python that MicroPython lacks, at line 2")
    assert shell == "scripts/setup.sh: is a shell script, and only Python runs here"
    activated = device.tool("skill_activate", name="lengths")
    assert activated["scripts_that_cannot_run"] == installed["scripts_that_cannot_run"]
    assert device.request("skills")["skills"][0]["cannot_run"] == 4


def test_a_script_takes_arguments_and_input_and_prints(device, skills):
    install(device)

    def run(line, **more):
        return device.tool("script_run", path=PATH, argv=line.split(), **more)["output"]

    expected = '{"unit": "foot", "metres": [3, 30], "a": 1}'
    assert run("- --unit foot", stdin="10\n100") == expected + "\n"
    given = {"in/a.txt": "\ufeff10\r\n100\r\n"}
    assert run("./in/a.txt --unit=foot -o units.json", files=given) == (
        f"--- units.json, which is not saved ---\n{expected}\n---\n"
    )
    assert "mile" in device.tool("skill_read", name="lengths", file="units.json")["text"]
    error = skills.error("script_run", path=PATH, argv=["-", "--unit", "yard"])
    assert "exited with: 2" in error and "choose from mile, foot" in error
    assert "required: --unit, input" in skills.error("script_run", path=PATH)
    assert "script_run's files" in skills.error("script_run", path=PATH, argv=["x", "--unit=foot"])
    assert "as a string" in skills.error("script_run", path=PATH, files={"x": {"a": 1}})


def test_a_script_reads_no_other_skill_and_a_loose_one_nothing(device, skills):
    put(device, "/flash/skills", {"a/SKILL.md": "A", "ab/key.txt": "x"})
    put(device, "/flash/scripts", {"helper.py": "", "loose.py": "import helper"})
    for path in ("../ab/key.txt", "/flash/skills/ab/key.txt", "b/key.txt", ".skill-origin.json"):
        put(device, "/flash/skills/a", {"peek.py": f"open({path!r})", ".skill-origin.json": "{}"})
        assert "can read no other" in skills.error("script_run", path="/flash/skills/a/peek.py")
    assert "no module named 'helper'" in skills.error("script_run", path="/flash/scripts/loose.py")
    assert "bad_path" in skills.error("script_run", path="/sdcard/skill_files/a/..\\..\\b/c.py")
