"""The one reader of Markdown. The screen draws what it finds, and the chat services rewrite it."""
