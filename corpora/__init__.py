"""Annotated examples, and the scenes that they are said in."""
