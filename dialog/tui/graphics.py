"""The terminal's own graphics, Sixel or Kitty's, by way of textual-image."""

import logging
import os
from collections.abc import Callable
from functools import cache

from PIL import Image as Picture
from textual.widget import Widget

Painter = Callable[[Picture.Image], Widget]

SIXEL_COLOURS = 64  # the encoding runs on the thread that draws, and takes longer with each


@cache
def find_painter() -> Painter | None:
    """Asks the terminal, which must be done before the app starts to read keys. None if it has no graphics."""
    if "NO_COLOR" in os.environ or os.environ.get("WAYWORD_GRAPHICS") == "off":
        return None
    logging.getLogger("textual_image").addHandler(logging.NullHandler())  # it warns of a terminal that doesn't answer
    try:
        from textual_image import renderable, widget  # importing it is what asks
    except (OSError, ValueError, ZeroDivisionError):  # a terminal that gives no size, or a garbled one
        return None
    if renderable.Image is renderable.SixelImage:
        return lambda picture: widget.SixelImage(picture, sixel_options=widget.SixelOptions(colors=SIXEL_COLOURS))
    return widget.TGPImage if renderable.Image is renderable.TGPImage else None
