"""Reading and checking the two files of a ROS map. Slow to import, so `world.maps.load_map` does it late."""

import os
import re
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from world.errors import BadInput
from world.files import parse_yaml, read_bytes
from world.geometry import Pose
from world.maps import FREE, MOST_CELLS, OCCUPIED, UNKNOWN, FloorMap
from world.schema import Record, Yaw, validate
from world.text import normalise

LARGEST_YAML = 100_000  # bytes
LARGEST_IMAGE = 256_000_000
MISSPELT = 0.75  # the likeness to a missing key, from which an unknown one is taken for a slip
_NETPBM_HEADER = re.compile(rb"P([2356])(?:(?:\s|#[^\r\n]*+)++(\d++)){3}")  # width, height, and the level of white

Mode = Literal["trinary", "scale", "raw"]


def _zero_if_nan(yaw: Any) -> Any:
    """map_saver writes -nan for a map that was published with no orientation."""
    return 0 if str(yaw).lower().lstrip("+-.") == "nan" else yaw


class MapSettings(Record):
    keeps_blanks: ClassVar = True  # or an `origin:` with nothing after it would pass for the default

    image: str
    resolution: float = Field(ge=0.001, le=10)
    origin: tuple[float, float, Annotated[Yaw, BeforeValidator(_zero_if_nan)]] = (0, 0, 0)
    negate: bool = False
    occupied_thresh: float = Field(0.65, ge=0, le=1)
    free_thresh: float = Field(0.196, ge=0, le=1)
    mode: Annotated[Mode, BeforeValidator(lambda mode: normalise(str(mode)))] = "trinary"

    @model_validator(mode="after")
    def _thresholds_in_order(self) -> Self:
        if self.free_thresh > self.occupied_thresh:
            raise ValueError(f"free_thresh, {self.free_thresh:g}, is over occupied_thresh, {self.occupied_thresh:g}")
        return self


def read_map(path: Path) -> FloorMap:
    settings = _read_settings(path)
    shades, opaque = _read_image(_find_image(path.parent, settings.image))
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


def _find_image(folder: Path, written: str) -> Path:
    """map_saver writes the path that the image had on the robot, so a copy's is looked for beside the YAML file."""
    named, beside = folder / written, folder / PureWindowsPath(written).name
    return beside if not os.path.isfile(named) and os.path.isfile(beside) else named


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
    layers = np.atleast_3d(_in_eight_bits(image, data))
    shades = layers[..., 0] if layers.shape[2] == 1 else layers[..., :3].mean(axis=2).astype(np.uint8)
    return shades, layers[..., 3] == 255 if layers.shape[2] == 4 else np.ones(shades.shape, np.bool_)


def _in_eight_bits(image: NDArray[Any], data: bytes) -> NDArray[np.uint8]:
    """A PGM says which level is white, but OpenCV heeds that only in a text one of up to 255 levels."""
    header = _NETPBM_HEADER.match(data)
    if header and (white := int(header[2])) not in (255, 65535) and (header[1] in b"56" or white > 255):
        return np.asarray(cv2.convertScaleAbs(image, alpha=255 / white), np.uint8)
    return (image // 256 if image.dtype == np.uint16 else image).astype(np.uint8)


def _read_settings(path: Path) -> MapSettings:
    if path.suffix.lower() in {".pgm", ".png", ".bmp"}:
        raise BadInput(f"{path}: this is the map's image; give the YAML file beside it")
    data = parse_yaml(read_bytes(path, LARGEST_YAML), str(path))
    return validate(MapSettings, _without_extras(data, path) if isinstance(data, dict) else data, str(path))


def _without_extras(data: dict[Any, Any], path: Path) -> dict[Any, Any]:
    """Tools add keys of their own, which ROS passes over. One that may stand for a missing key is refused."""
    keys = {given: normalise(str(given)).replace(" ", "_") for given in data}
    extras = [given for given, key in keys.items() if key not in MapSettings.model_fields]
    missing = MapSettings.model_fields.keys() - keys.values()
    for given in extras:
        for meant in get_close_matches(keys[given], missing, 1, MISSPELT):
            if meant != "mode" or normalise(str(data[given])) in get_args(Mode):  # "model" is no slip
                raise BadInput(f'{path}: "{given}" is not a key of a map. Did you mean "{meant}"?')
    if extras and "origin" in missing:
        raise BadInput(f'{path}, origin: it is missing, and "{extras[0]}" is not a key of a map.')
    return {given: value for given, value in data.items() if given not in extras}
