"""Carries out what was decided: steps on the robot, and lessons in the lexicon."""
