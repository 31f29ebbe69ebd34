"""The channels' pages in Settings, and their banners."""
