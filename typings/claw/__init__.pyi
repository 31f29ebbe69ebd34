"""The API of a tabclaw app. docs/reference/claw.md explains each call."""

from typing import Any, NoReturn

from . import agent as agent
from . import audio as audio
from . import camera as camera
from . import card as card
from . import files as files
from . import gpio as gpio
from . import http as http
from . import imu as imu
from . import log as log
from . import microphone as microphone
from . import state as state
from . import tools as tools
from . import ui as ui

class PermissionError(OSError): ...

args: dict[str, Any]

def run() -> NoReturn: ...
def exit() -> NoReturn: ...
def notify(text: str) -> bool: ...
