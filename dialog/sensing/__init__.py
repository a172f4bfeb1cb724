"""Turns the robot's senses into snapshots."""
