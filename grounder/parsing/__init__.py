"""Text to readings."""
