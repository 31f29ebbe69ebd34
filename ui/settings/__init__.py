"""Settings, and the pages that the first run shares with it."""
