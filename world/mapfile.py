"""Reading and checking the two files of a ROS map. Slow to import, so `world.maps.load_map` does it late."""

from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import yaml
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError

from world.errors import BadInput

LARGEST_YAML = 100_000  # bytes
LARGEST_IMAGE = 256_000_000


class MapSettings(BaseModel, allow_inf_nan=False):
    image: str
    resolution: float = Field(ge=0.001, le=10)
    origin: tuple[float, float, float] = (0, 0, 0)
    negate: bool = False
    occupied_thresh: float = Field(0.65, ge=0, le=1)
    free_thresh: float = Field(0.196, ge=0, le=1)
    mode: Literal["trinary", "scale", "raw"] = "trinary"


def read_map_file(path: Path) -> tuple[MapSettings, NDArray[np.uint8], NDArray[np.bool_]]:
    """The settings, the image's shades of grey, and where it is opaque."""
    settings = _read_settings(path)
    picture = path.parent / settings.image
    data = _read(picture, LARGEST_IMAGE, f"the image of {path.name}")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    except cv2.error:
        image = None
    if image is None:
        raise BadInput(f"{picture}: not a whole PGM, PNG or BMP image")
    layers = np.atleast_3d(image // 256 if image.dtype == np.uint16 else image).astype(np.uint8)
    shades = layers[..., 0] if layers.shape[2] == 1 else layers[..., :3].mean(axis=2).astype(np.uint8)
    return settings, shades, layers[..., 3] == 255 if layers.shape[2] == 4 else np.ones(shades.shape, np.bool_)


def _read_settings(path: Path) -> MapSettings:
    if path.suffix.lower() in {".pgm", ".png", ".bmp"}:
        raise BadInput(f"{path}: this is the map's image; give the YAML file beside it")
    try:
        return MapSettings.model_validate(yaml.safe_load(_read(path, LARGEST_YAML, "the map")))
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise BadInput(f"{path}: not a ROS map file, which has an `image` and a `resolution`") from None
        raise BadInput(f"{path}: `{first['loc'][0]}`: {first['msg'].lower()}") from None


def _read(path: Path, limit: int, role: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: can't read {role}: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise BadInput(f"{path}: {role} is over the limit of {limit:,} bytes")
    return data
