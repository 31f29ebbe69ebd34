"""The Wi-Fi radio: an ESP32-C6, which takes seconds to start and can be dead."""

import errno
from typing import Any, Callable

import _radio


class Radio:
    """As `network.WLAN`. Call `active` first, and on a thread."""

    def __init__(self, make_wlan: Callable[[], Any]) -> None:
        self._make_wlan = make_wlan
        self._was_tried = False
        self._wlan: Any = None

    def active(self, is_active: bool) -> None:
        if not self._was_tried:
            _radio.link_up()
            self._was_tried = True  # After a failure, a second WLAN() would get a null netif.
            self._wlan = self._make_wlan()
        if self._wlan is None:
            raise OSError(errno.ENODEV)
        self._wlan.active(is_active)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._wlan, name)
