"""Chat: the conversation with the agent."""
