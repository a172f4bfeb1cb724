"""From camera frames to things in the map."""
