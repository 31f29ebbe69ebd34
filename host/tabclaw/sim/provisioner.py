"""Gives the device Wi-Fi, a model and status text. `boards/sim/provisioning.py` is its far end."""

from typing import Any

from tabclaw.sim.hardware.interrupts import PROVISIONER, Interrupts
from tabclaw.sim.hardware.network import DEFAULT_NETWORK
from tabclaw.sim.hardware.part import Part, call


class Provisioner(Part):
    """Orders travel on the hardware link, so a client of the serial port never meets them."""

    def __init__(
        self, interrupts: Interrupts, supplies_wifi: bool, expects_time: bool, examples: bool
    ) -> None:
        super().__init__()
        self.has_own_model = False
        self.status = ""
        self._interrupts = interrupts
        self._owes_wifi = supplies_wifi
        self._expects_time = expects_time
        self._examples = examples
        self._model: dict[str, Any] | None = None
        self.reset()

    def reset(self) -> None:
        self.is_ready = False
        self._has_ordered_wifi = False
        self._orders: dict[str, Any] = {}

    def supply_model(self, settings: dict[str, Any]) -> None:
        """Stores these settings on the device, unless its owner has chosen a model."""
        with self.lock:
            self._model = self._orders["model"] = settings
        self._interrupts.fire(PROVISIONER)

    def show(self, status: str) -> None:
        with self.lock:
            self.status = self._orders["status"] = status
        self._interrupts.fire(PROVISIONER)

    @call
    def wants_examples(self) -> bool:
        return self._examples

    @call
    def begin(self) -> None:
        """The firmware has started, and may have lost any order that it was given before."""
        self._orders = {"status": self.status} if self.status else {}
        if self._model:
            self._orders["model"] = self._model

    @call
    def sync(self, wifi_state: str, clock_is_set: bool, has_own_model: bool) -> dict[str, Any]:
        orders, self._orders = self._orders, {}
        self.has_own_model = has_own_model
        if has_own_model:
            orders.pop("model", None)
        if wifi_state == "online":
            self._owes_wifi = False  # From here on, the network is the owner's to change.
            self.is_ready |= clock_is_set or not self._expects_time
        elif wifi_state != "connecting" and self._owes_wifi and not self._has_ordered_wifi:
            self._has_ordered_wifi = True
            orders["wifi"] = DEFAULT_NETWORK.ssid
        elif wifi_state != "connecting":
            self.is_ready = True
        self.lock.notify_all()
        return orders
