"""Images in a terminal, two pixels to a cell."""

from functools import lru_cache
from itertools import groupby

import numpy as np
from PIL import Image as Picture
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

COARSEST = 4  # levels of a channel that count as one, so that a camera's grain does not break up runs of cells
_SHADES = " .:-=+*#%@"


@lru_cache(maxsize=4096)
def _style(*channels: int) -> Style:
    return Style.from_color(Color.from_rgb(*channels[:3]), Color.from_rgb(*channels[3:]))


def half_blocks(picture: Picture.Image, columns: int, rows: int, *, coloured: bool) -> list[list[Segment]]:
    """As large as fits. Without colour it is drawn in characters of rising weight."""
    scale = min(columns / picture.width, 2 * rows / picture.height)
    width, height = max(round(picture.width * scale), 1), max(round(picture.height * scale / 2), 1)
    if not coloured:
        grey = np.asarray(picture.convert("L").resize((width, height), Picture.Resampling.BOX), float)
        levels = ((grey.max() - grey) / max(np.ptp(grey), 1) * (len(_SHADES) - 1)).astype(int)
        return [[Segment("".join(_SHADES[level] for level in row))] for row in levels.tolist()]
    pixels = np.asarray(picture.convert("RGB").resize((width, 2 * height), Picture.Resampling.BOX))
    lines = (pixels // COARSEST * COARSEST + COARSEST // 2).tolist()
    return [
        [
            Segment("▀" * len(list(run)), _style(*upper, *lower))
            for (upper, lower), run in groupby(zip(*pair, strict=True))
        ]
        for pair in zip(lines[::2], lines[1::2], strict=True)
    ]
