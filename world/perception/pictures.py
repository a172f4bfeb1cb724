"""Photos as people save them, brought to upright RGB of a snapshot's size."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageOps

from world.errors import BadInput
from world.files import read_bytes
from world.perception.frame import Image

SIDE = 256  # pixels, the most that a snapshot has each way
MOST_PIXELS = 150_000_000
MOST_BYTES = 200_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM"]


def read_photo(path: Path) -> Image:
    return decode(read_bytes(path, MOST_BYTES), str(path))


def decode(content: bytes, name: str) -> Image:
    too_large = BadInput(f"{name}: the picture is over the limit of {MOST_PIXELS // 10**6} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Picture.open(io.BytesIO(content), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            opened.draft("RGB", (2 * SIDE, 2 * SIDE))
            picture = ImageOps.exif_transpose(opened)
            if picture.mode.startswith("I"):  # 16-bit grey, which a plain conversion would clip to white
                picture = Picture.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
    except Picture.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInput(f"{name}: not a whole picture in any of these formats: {', '.join(FORMATS)}") from error
    picture.thumbnail((SIDE, SIDE))
    return np.asarray(Picture.alpha_composite(Picture.new("RGBA", picture.size, "white"), picture).convert("RGB"))


def shrink(image: Image) -> Image:
    """A copy that fits a snapshot."""
    scale = SIDE / max(image.shape[:2])
    if scale >= 1:
        return image.copy()
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
