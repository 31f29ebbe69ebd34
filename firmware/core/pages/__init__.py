"""The pages of the core that need more than ui/ may see."""
