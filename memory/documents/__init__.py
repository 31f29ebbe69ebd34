"""The documents in the agent's folder on the card: their text, their index, and its search."""
