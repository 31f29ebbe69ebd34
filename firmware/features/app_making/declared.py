"""What app making declares, which safe mode reads too."""

from system.stored import Stored

NEEDS = ("scripts",)

PLANS = Stored("/flash/data/app_plans", version=1, ending=".json")  # Of the apps that were built.
PREVIOUS_SOURCES = Stored("/flash/data/app_previous", ending=".py")
