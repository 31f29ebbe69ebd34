"""What power declares, which safe mode reads too."""

from system.setting import Setting, flag, whole

SLEEP_ON_BATTERY_S = Setting("sleep_on_battery_s", 120, whole(0, 86_400))  # 0 is never.
SLEEP_ON_USB_S = Setting("sleep_on_usb_s", 0, whole(0, 86_400))
LIFT_TO_WAKE = Setting("lift_to_wake", False, flag)
STAY_ON_CHARGING = Setting("stay_on_charging", False, flag)
NIGHT_FROM_HOUR = Setting("night_from_hour", 22, whole(0, 23))
NIGHT_UNTIL_HOUR = Setting("night_until_hour", 7, whole(0, 23))  # The same hour is no night.
