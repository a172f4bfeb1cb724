"""Hold the conversation."""
