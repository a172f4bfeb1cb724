"""Saving what the camera sees."""

import os
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path

from dialog.paths import photos_folder
from world.perception.frame import Frame
from world.privacy import file_mode, make_folder


def save_photo(frame: Frame) -> Path:
    """Named by the time, and never over an earlier photo."""
    import cv2

    folder = photos_folder()
    make_folder(folder.parent)
    make_folder(folder)
    stamp = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (folder / (f"{stamp}-{n}.png" if n > 1 else f"{stamp}.png") for n in count(1))
    path = next(name for name in names if not name.exists())
    with open(path, "xb", opener=partial(os.open, mode=file_mode(folder))) as file:
        file.write(cv2.imencode(".png", cv2.cvtColor(frame.colour, cv2.COLOR_RGB2BGR))[1].tobytes())
    return path
