"""A picture that needs no file, for comparing the models with their reference implementations."""

import numpy as np


def drawn(rows, columns):
    """A red ball and a blue slab on a striped floor, before a wall that fades from left to right."""
    down, across = np.mgrid[:rows, :columns] / np.reshape((rows, columns), (2, 1, 1))
    picture = np.stack([230 - 60 * across, 220 - 40 * across, 200 + 0 * across], axis=-1)
    picture[down > 0.6] = (150, 110, 70)
    picture[(down > 0.6) & (np.floor(across * 16) % 2 == 0)] = (130, 90, 55)
    picture[(abs(across - 0.72) < 0.1) & (abs(down - 0.38) < 0.27)] = (30, 60, 170)
    ball = np.hypot((across - 0.3) * columns / rows, down - 0.68) / 0.14
    picture[ball < 1] = np.outer(1 - 0.5 * ball[ball < 1] ** 2, (240, 40, 30))
    return picture.astype(np.uint8)
