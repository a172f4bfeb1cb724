"""Reads descriptions that are too long or loose for the grammar: word by word, keeping what each phrase says."""
