"""What mqtt declares, which safe mode reads too."""

NEEDS = ("app_pushes",)
