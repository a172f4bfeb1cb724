"""The plain prompt, and what it shares with the screen."""
