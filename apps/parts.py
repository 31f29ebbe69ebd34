"""The parts that a page in this layer may see. Import it under TYPE_CHECKING only."""

from typing import Protocol

from apps.runtime.supervisor import Supervisor
from drivers.audio.path import Audio
from drivers.camera.broker import Camera
from drivers.imu.motion import Motion
from system.card import Card
from ui.parts import ScreenParts


class MediaParts(Protocol):
    """What it takes to browse the card, and to show or play its files."""

    audio: Audio
    camera: Camera
    card: Card


class AppParts(ScreenParts, MediaParts, Protocol):
    apps: Supervisor
    imu: Motion
