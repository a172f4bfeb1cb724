"""Scores Wayword on corpora of sentences and of whole conversations."""
