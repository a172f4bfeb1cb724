"""The record of past conversations."""
