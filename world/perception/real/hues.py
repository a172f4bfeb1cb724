"""Colour words for real pixels, whatever the light in the room."""

from collections.abc import Mapping

import cv2
import numpy as np

from world.perception.frame import Floats, Image

MOST_TINT, MOST_GAIN = 1.5, 1.7  # that a channel is corrected by beside the others, and all of them together
MAJORITY = 0.45
# By lightness. Between them, a darker thing in the light can't be told from a paler one in the shade.
SHADES, SHADE_ENDS = ("black", "", "grey", "", "white"), (26, 34, 58, 74)
# Glare and shadow wash colour out, and daylight adds blue. So those pixels count for less.
WEIGHTS = dict.fromkeys(SHADES, 0.4) | {"blue": 0.6, "purple": 0.6}

Hues = Mapping[str, float]  # shares of the pixels


def white_balance(image: Image) -> Floats:
    """The gain of each channel that makes the light white, taking the brightest pale surfaces to be white."""
    pixels = image[::4, ::4].reshape(-1, 3).astype(np.float32) + 1
    brightest = pixels.max(axis=1)
    usable = pixels[(brightest < 250) & (pixels.min(axis=1) > 0.5 * brightest)]  # clipped ones have lost their tint
    if len(usable) < 0.02 * len(pixels):
        return np.ones(3, np.float32)
    light = np.median(usable[usable.sum(axis=1) >= np.quantile(usable.sum(axis=1), 0.93)], axis=0)
    tint = np.clip(light.max() / light, 1, MOST_TINT)
    gain = np.clip(245 / np.quantile((pixels * tint).min(axis=1), 0.98), 1 / tint.mean(), MOST_GAIN)
    return np.asarray(tint * gain, np.float32)


def hues(pixels: Image, gains: Floats) -> Hues:
    """Of pixels (n, RGB). The plain ones get one word between them, as a white thing is grey wherever it is shaded."""
    pixels = pixels[:: len(pixels) // 1500 + 1]
    balanced = np.where(pixels.min(axis=1, keepdims=True) > 240, 1, np.clip(pixels * gains / 255, 0, 1))
    lightness, a, b = cv2.cvtColor(balanced.astype(np.float32)[None], cv2.COLOR_RGB2Lab)[0].T
    chroma, angle = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    is_bluish = (angle > 215) & (angle < 315)  # as daylight and shade are
    is_plain = chroma < (4 + 0.1 * lightness) * np.where(is_bluish, 1.7, 1)
    lit = np.quantile(lightness[is_plain], 0.65) if is_plain.any() else 0
    is_reddish = (angle < 45) | (angle >= 350)
    first_that_holds = {
        SHADES[np.searchsorted(SHADE_ENDS, lit)]: is_plain,
        "pink": (lightness > 58) & ((angle >= 325) | (angle < 35)),
        "red": is_reddish & (chroma > 32),
        "orange": (angle < 78) & (chroma > 55) & (lightness > 50),
        "brown": is_reddish | (angle < 85) | ((angle < 102) & ((lightness < 55) | (chroma < 30))),
        "yellow": angle < 106,
        "green": angle < 195,
        "blue": angle < 310,
        "purple": angle <= 360,
    }
    counts = np.bincount(np.argmax(list(first_that_holds.values()), axis=0), minlength=len(first_that_holds))
    return {name: count / len(pixels) for name, count in zip(first_that_holds, counts.tolist(), strict=True) if count}


def colour_word(shares: Hues) -> str | None:
    """None for a thing of no one colour, or of a shade that is in doubt."""
    weights = {word: share * WEIGHTS.get(word, 1) for word, share in shares.items()}
    word = max(weights, key=weights.__getitem__, default=None)
    return word if word and weights[word] > MAJORITY * sum(weights.values()) else None
