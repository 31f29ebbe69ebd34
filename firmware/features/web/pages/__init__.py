"""The pages of web search."""
