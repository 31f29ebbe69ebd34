"""What the build makes to freeze: the modules, and data from pinned packages."""
