"""A small building, drawn for tests: three furnished offices along a corridor."""

import numpy as np

from world.maps import FREE, OCCUPIED, FloorMap

CORRIDOR = (1, 1, 13.4, 3)  # left, bottom, right and top, in metres
OFFICES = [(left, 3.2, left + 4, 7.2) for left in (1, 5.2, 9.4)]


def drawn_offices(cell=0.05):
    """White is free. Row 0 is the southernmost."""
    image = np.zeros((round(8 / cell), round(14 / cell)), np.uint8)

    def fill(shade, *corners):
        left, bottom, right, top = (round(metres / cell) for metres in corners)
        image[bottom:top, left:right] = shade

    fill(255, *CORRIDOR)
    for left, bottom, right, top in OFFICES:
        fill(255, left, bottom, right, top)
        fill(255, left + 1, 3, left + 1.9, bottom)  # the door
        fill(0, right - 0.6, top - 1.5, right, top)  # a cupboard
        fill(0, left + 0.8, 5.2, left + 2.2, 6.2)  # a desk
        fill(0, left + 2.6, 4.4, left + 2.7, 4.5)  # a stool's leg
    return image


def floor_of(image, cell=0.05):
    return FloorMap(np.where(image, FREE, OCCUPIED).astype(np.int8), cell)
