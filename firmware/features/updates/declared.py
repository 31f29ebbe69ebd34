"""What updates declares, which safe mode reads too."""

from system.setting import Setting, address, whole

IN_SAFE_MODE = True

UPDATE_FEED = Setting("update_feed", "", address)
UPDATE_TRIAL_S = Setting("update_trial_s", 30, whole(1, 3600))
UPDATE_WIFI_WAIT_S = Setting("update_wifi_wait_s", 180, whole(1, 3600))
