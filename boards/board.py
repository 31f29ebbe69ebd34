"""What a board hands to the firmware."""

from typing import TYPE_CHECKING, Any, Awaitable, Callable

if TYPE_CHECKING:
    from drivers.devices import Devices
    from system.clock import Rtc
    from system.net.resolver import LookUp
    from ui.devices import DisplayDevice, KeyboardDevice, TouchDevice


class Board:
    """A board's devices, ready for use."""

    def __init__(
        self,
        *,
        name: str,
        mac: str,
        wlan: Any,
        getaddrinfo: LookUp,
        rtc: Rtc,
        time_server: str,
        reset: Callable[[], None],
        display: DisplayDevice,
        touch: TouchDevice,
        devices: Devices,
        keyboard: KeyboardDevice | None = None,
        listen_at: Callable[[int], tuple[str, int]] = lambda port: ("0.0.0.0", port),
        provision: Callable[..., Awaitable[None]] | None = None,
    ) -> None:
        self.name = name
        self.mac = mac
        self.wlan = wlan  # As the ESP32's network.WLAN.
        self.getaddrinfo = getaddrinfo  # Blocks, so only the resolver's thread calls it.
        self.rtc = rtc
        self.time_server = time_server  # host:port, unless the owner names another.
        self.reset = reset
        self.display = display
        self.touch = touch
        self.devices = devices  # All the others, named as in boards/tab5/devices.
        self.keyboard = keyboard
        self.listen_at = listen_at  # The address to bind, for a server on that port.
        # The simulator's: provision(settings, events, wifi, clock) is a task to run from boot.
        self.provision = provision
