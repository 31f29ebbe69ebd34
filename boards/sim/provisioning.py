"""Takes Wi-Fi, a model and status text from the simulator, leaving the serial line to its user."""

import asyncio
import binascii
import hashlib
import json
from typing import TYPE_CHECKING

from boards.sim import interrupts
from system import files, keys
from system.events import CLOCK_SET, ERROR, SETTINGS_CHANGED, STATUS, WIFI
from system.setting import SettingError

if TYPE_CHECKING:
    from boards.sim.hardware_link import HardwareLink
    from system.clock import Clock
    from system.events import Events
    from system.settings import Settings
    from system.wifi import Wifi

_MODEL_KEYS = ("llm_base_url", "llm_model", "llm_api_key", "llm_provider", "llm_context_tokens")


def prepare_flash(link: "HardwareLink") -> None:
    if not link.call("provisioner.wants_examples"):
        files.make_folders("/flash/apps")  # The examples come only where this is missing.


async def follow(
    link: "HardwareLink", settings: "Settings", events: "Events", wifi: "Wifi", clock: "Clock"
) -> None:
    """Reports how the device stands, and carries out the orders that come back."""
    news = asyncio.ThreadSafeFlag()
    interrupts.on(interrupts.PROVISIONER, news.set)
    events.after((WIFI, CLOCK_SET, SETTINGS_CHANGED), news.set)
    link.call("provisioner.begin")
    while True:
        orders = link.call("provisioner.sync", wifi.state, clock.is_set, _has_own_model(settings))
        try:
            if "wifi" in orders:
                wifi.store(orders["wifi"], "")
                settings.set(keys.SETUP_DONE.key, True)
            if "model" in orders:
                model = {
                    key: settings.named(key).checked(value)
                    for key, value in orders["model"].items()
                }
                settings.update(model | {"llm_supplied": _mark(model)})
        except (SettingError, OSError) as error:
            events.emit(ERROR, {"text": f"The simulator's settings were not stored: {error}"})
        if "status" in orders:
            events.emit(STATUS, {"text": orders["status"]})
        await news.wait()


def _has_own_model(settings: "Settings") -> bool:
    """Whether the stored model is any other than the last one that the simulator supplied."""
    model = {key: settings.get(key) for key in _MODEL_KEYS}
    return any(model.values()) and settings[keys.LLM_SUPPLIED] != _mark(model)


def _mark(model: dict[str, object]) -> str:
    digest = hashlib.sha256(json.dumps([model[key] for key in _MODEL_KEYS]).encode()).digest()
    return binascii.hexlify(digest[:8]).decode()
