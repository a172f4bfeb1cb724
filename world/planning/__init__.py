"""Where a round robot can stand, and how it gets there."""
