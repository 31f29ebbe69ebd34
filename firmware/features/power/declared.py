"""What power declares, which safe mode reads too."""

from system.setting import Setting, flag, whole

SLEEP_ON_BATTERY_S = Setting("sleep_on_battery_s", 120, whole(0, 86_400))  # 0 is never.
SLEEP_ON_USB_S = Setting("sleep_on_usb_s", 0, whole(0, 86_400))
LIFT_TO_WAKE = Setting("lift_to_wake", False, flag)
