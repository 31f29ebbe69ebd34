"""Pinyin input. None of it is imported until its key is tapped."""
