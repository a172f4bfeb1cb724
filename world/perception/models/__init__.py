"""The pretrained networks that real images need, run in NumPy from their published weights."""
