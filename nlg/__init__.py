"""Meaning to words."""
