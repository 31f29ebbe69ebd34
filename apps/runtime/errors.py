"""What can go wrong with an app."""


class Denied(Exception):
    """Raised in the app, as claw.PermissionError."""
