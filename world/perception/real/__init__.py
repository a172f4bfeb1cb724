"""Perception through a real camera: pretrained detectors first, and lessons on top of them."""
