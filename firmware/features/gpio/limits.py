"""The ranges and defaults of a pin's settings."""

PULLS = ("up", "down", "none")
WATCH_PULL = "up"  # A contact is usually wired to ground.
DEBOUNCE_MS, DEFAULT_DEBOUNCE_MS = (1, 10_000), 50
HERTZ, DEFAULT_HERTZ = (2, 100_000), 1000  # The PWM's divider cannot reach 1 Hz.
