"""`dir` and `hasattr` tell the truth about `claw`, and so do its stubs."""

import ast

from tabclaw.paths import TREE

STUBS = TREE / "typings" / "claw"
PUBLIC = "lambda thing: sorted(name for name in dir(thing) if name[0] != '_')"


def names_in(stub):
    names = []
    for node in ast.parse(stub.read_text()).body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.append(name)
            case ast.AnnAssign(target=ast.Name(id=name)):
                names.append(name)
            case ast.ImportFrom(level=1, names=[ast.alias(name=name)]):
                names.append(name)
    return sorted({name for name in names if name[0] != "_"})


def test_dir_lists_what_the_stubs_have_and_asks_for_nothing(device):
    stubs = {stub.stem: names_in(stub) for stub in STUBS.glob("*.pyi")}
    source = f"""
import claw
public = {PUBLIC}
def run(args):
    parts = {{name: getattr(claw, name, claw) for name in {list(stubs)}}}
    return {{name: public(claw if name == "__init__" else parts[name]) for name in parts}}
"""
    assert device.tool("script_run", source=source)["result"] == stubs


def test_hasattr_knows_what_is_missing(apps):
    printed = apps.output("""
        import claw.audio
        print([hasattr(claw, name) for name in ("ui", "microphone", "sound", "json", "_x")])
        print([hasattr(ui, name) for name in ("label", "WIDTH", "toast", "DEPTH")])
        print(hasattr(claw.agent, "ask"), hasattr(claw.agent, "tell"), "ui" in dir())
        for source in ("claw.sound.beep()", "claw.imu.shake()"):
            try:
                eval(source)
            except AttributeError as error:
                print(error)
    """)
    assert printed[:3] == [
        "[True, True, False, False, False]",
        "[True, True, False, False]",
        "True False True",
    ]
    assert printed[3].startswith("claw has no sound. It has: PermissionError, agent, audio")
    assert printed[4] == "claw.imu has no shake. It has: read, tilt, on_gesture"
