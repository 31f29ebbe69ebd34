"""This feature's pages, each imported when it is first shown."""
