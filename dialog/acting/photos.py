"""Saving what the camera sees."""

from datetime import datetime
from itertools import count
from pathlib import Path

from dialog.paths import data_folder
from world.perception.frame import Frame


def save_photo(frame: Frame) -> Path:
    """Named by the time, and never over an earlier photo."""
    import cv2

    folder = data_folder() / "photos"
    folder.mkdir(parents=True, exist_ok=True)
    stamp = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (folder / (f"{stamp}-{n}.png" if n > 1 else f"{stamp}.png") for n in count(1))
    path = next(name for name in names if not name.exists())
    with path.open("xb") as file:
        file.write(cv2.imencode(".png", cv2.cvtColor(frame.colour, cv2.COLOR_RGB2BGR))[1].tobytes())
    return path
