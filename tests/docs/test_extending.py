"""Adds each example in extending.md to the firmware as the page says, and uses it.

Programs rely on these as they were released, so an example changes only with the changelog.
"""

import shutil
import textwrap

import pytest

from tabclaw.paths import TREE
from tests.docs.test_examples import examples
from tests.harness.app_making import push
from tests.harness.model_server import call, say
from tests.harness.screen import Screen

LIGHT_SENSOR = """
class Sensor:
    def lux(self):
        return 321


def create(board):
    return Sensor()
"""


def example(language, pattern):
    (text,) = [text for page, text in examples(language, pattern) if page == "extending.md"]
    return text


@pytest.fixture
def device(boot, model, tmp_path):
    for package in ("firmware", "apps", "boards"):
        shutil.copytree(TREE / package, tmp_path / package)
    service = textwrap.indent(example("python", "add_service"), "    ")
    features = {
        "dice": example("python", "Roll a die"),
        "no_camera": example("python", "NoCameraFromAfar"),
        "light": f"from apps.runtime.service import Service\ndef attach(parts):\n{service}",
    }
    for name, source in features.items():
        (tmp_path / f"firmware/features/{name}.py").write_text(source)
    with open(tmp_path / "firmware/boot.py", "a") as boot_file:
        boot_file.write(f"FEATURES += {tuple(features)}\n")
    (tmp_path / "boards/tab5/devices/light.py").write_text(LIGHT_SENSOR)
    (tmp_path / "apps/uptime.py").write_text(example("python", "Uptime"))
    catalog = tmp_path / "apps/catalog.py"
    catalog.write_text(
        catalog.read_text().replace("return [", "return [" + example("text", "^App"))
    )
    device = boot(source=tmp_path)
    device.configure_model(model.url)
    return device


def test_the_tool(device, model):
    model.script(call("roll", sides=2), say("Done"))
    device.ask("Roll")
    assert model.requests[-1]["messages"][-1]["content"] in ('{"rolled":1}', '{"rolled":2}')


def test_the_hook(device, model):
    model.script(call("camera_capture"), say("I may not."))
    device.tool("schedule", action="add", kind="once", in_sec=1, prompt="Take a photo")
    device.wait_for(lambda: len(model.requests) == 2)
    refusal = model.requests[-1]["messages"][-1]["content"]
    assert refusal == "denied: the camera works only from the screen."


def test_the_system_app(device):
    screen = Screen(device)
    screen.open("Uptime")
    device.wait_for(lambda: any(text.endswith(" s") for text in screen.texts()))


def test_the_service_for_apps(device):
    screen = Screen(device)
    push(device, "meter", 'import claw\nclaw.ui.label(f"{claw.light.lux()} lux")\n')
    device.request("app_run", name="meter")
    screen.wait_for_text("ead the light sensor")
    screen.tap("Allow")
    screen.wait_for_text("321 lux")
