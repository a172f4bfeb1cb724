"""The eleven basic colours: how the simulator paints them, and how pixels get their names."""

import numpy as np
from numpy.typing import NDArray

from world.perception.frame import Image

PAINTS = {
    "red": (210, 30, 35),
    "orange": (250, 135, 20),
    "yellow": (245, 220, 40),
    "green": (40, 165, 60),
    "blue": (40, 80, 215),
    "purple": (130, 50, 175),
    "pink": (250, 140, 190),
    "brown": (120, 72, 35),
    "black": (28, 28, 30),
    "grey": (135, 135, 138),
    "white": (250, 250, 248),
}
SHADES = {
    "red": "crimson scarlet maroon ruby",
    "orange": "amber",
    "yellow": "gold golden",
    "green": "lime olive emerald",
    "blue": "navy azure cobalt teal cyan turquoise",
    "purple": "violet lilac lavender mauve",
    "pink": "magenta fuchsia",
    "brown": "tan beige",
    "grey": "gray silver charcoal",
    "white": "cream ivory",
}
BASIC = {name: name for name in PAINTS} | {word: name for name, words in SHADES.items() for word in words.split()}


def paint(label: str | None) -> tuple[int, int, int]:
    """Grey, unless the label has a colour word in it."""
    return PAINTS[next((BASIC[word] for word in reversed((label or "").split()) if word in BASIC), "grey")]


def name_colour(pixels: Image) -> str:
    """The name that most of the pixels (n, RGB) have."""
    return list(PAINTS)[np.bincount(colour_numbers(pixels[:: len(pixels) // 400 + 1])).argmax()]


def colour_numbers(pixels: Image) -> NDArray[np.intp]:
    """Each pixel's place in PAINTS."""
    red, green, blue = (pixels / 255).T
    value = np.max([red, green, blue], axis=0)
    chroma = value - np.min([red, green, blue], axis=0)
    saturation = chroma / np.maximum(value, 0.01)
    hue = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360
    plain, reddish = (saturation < 0.2) | (chroma < 0.09), (hue < 13) | (hue >= 338)
    plain |= (saturation < 0.33) & (hue > 190) & (hue < 250)  # cameras tint what is white or grey towards blue
    first_that_holds = {
        "black": (value < 0.13) | plain & (value < 0.25),
        "white": plain & (value > 0.68),
        "grey": plain,
        "pink": (value > 0.55) & (reddish & (saturation < 0.5) | (hue >= 305) & ~reddish),
        "red": reddish,
        "brown": (hue < 42) & ((value < 0.6) | (saturation < 0.45)) | (hue < 60) & (value < 0.4),
        "orange": hue < 42,
        "yellow": hue < 70,
        "green": hue < 188,
        "blue": hue < 258,
        "purple": hue <= 360,
    }
    places = np.array([list(PAINTS).index(name) for name in first_that_holds])
    return np.asarray(places[np.argmax(list(first_that_holds.values()), axis=0)])
