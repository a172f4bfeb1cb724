"""Reading and checking the two files of a ROS map. Slow to import, so `world.maps.load_map` does it late."""

from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import yaml
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from world.errors import BadInput
from world.files import read_bytes
from world.geometry import Pose
from world.maps import FREE, MOST_CELLS, OCCUPIED, UNKNOWN, FloorMap
from world.schema import validate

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


def read_map(path: Path) -> FloorMap:
    settings = _read_settings(path)
    shades, opaque = _read_image(path.parent / settings.image)
    if shades.size > MOST_CELLS:
        raise BadInput(f"{path}: the map has {shades.size:,} cells, and the limit is {MOST_CELLS:,}")
    occupancy = np.where(opaque, _occupancy_by_shade(settings).astype(np.int8)[shades], np.int8(UNKNOWN))
    return FloorMap.from_occupancy(occupancy[::-1], settings.resolution, Pose(*settings.origin))


def _occupancy_by_shade(settings: MapSettings) -> NDArray[np.intp]:
    levels = np.arange(256)
    if settings.mode == "raw":
        return np.where(levels > 100, UNKNOWN, levels)
    darkness = levels / 255 if settings.negate else 1 - levels / 255
    between = UNKNOWN if settings.mode == "trinary" else FREE
    return np.select([darkness > settings.occupied_thresh, darkness < settings.free_thresh], [OCCUPIED, FREE], between)


def _read_image(picture: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Its shades of grey, and where it is opaque."""
    data = read_bytes(picture, LARGEST_IMAGE)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    except cv2.error:
        image = None
    if image is None:
        raise BadInput(f"{picture}: not a whole PGM, PNG or BMP image")
    layers = np.atleast_3d(image // 256 if image.dtype == np.uint16 else image).astype(np.uint8)
    shades = layers[..., 0] if layers.shape[2] == 1 else layers[..., :3].mean(axis=2).astype(np.uint8)
    return shades, layers[..., 3] == 255 if layers.shape[2] == 4 else np.ones(shades.shape, np.bool_)


def _read_settings(path: Path) -> MapSettings:
    if path.suffix.lower() in {".pgm", ".png", ".bmp"}:
        raise BadInput(f"{path}: this is the map's image; give the YAML file beside it")
    try:
        return validate(MapSettings, yaml.safe_load(read_bytes(path, LARGEST_YAML)), str(path))
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
