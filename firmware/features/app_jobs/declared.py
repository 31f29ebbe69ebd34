"""What app_jobs needs."""

NEEDS = ("schedule", "scripts")
