"""The notes' setting."""

from system.setting import Setting, text

PINNED_NOTE = Setting("pinned_note", "", text(255))  # The file that the home screen shows.
