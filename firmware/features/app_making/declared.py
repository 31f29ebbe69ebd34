"""What app making declares, which safe mode reads too."""

NEEDS = ("scripts",)
