"""Rooms, and the doors that join them: listed in a world file, or found in a map."""
