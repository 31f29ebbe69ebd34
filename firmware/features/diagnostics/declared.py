"""What diagnostics needs."""

NEEDS = ("gpio",)
