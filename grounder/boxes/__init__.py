"""The factors for furnished rooms, where things are boxes and people choose their own point of view."""
