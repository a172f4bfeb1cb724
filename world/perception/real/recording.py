"""A folder of frames that a real camera took, listed with their lens and poses in sequence.json."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
from PIL import Image as Picture
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from world.errors import BadInput
from world.files import read_bytes
from world.geometry import Pose
from world.perception.frame import Frame, Intrinsics, camera_angles

INDEX = "sequence.json"
MOST_FRAMES, MOST_PIXELS, MOST_BYTES = 10_000, 25_000_000, 100_000_000
SMALLEST_FRAME = 48  # pixels a side

_Number = Annotated[float, Field(ge=-1e5, le=1e5)]
_Row = tuple[_Number, _Number, _Number, _Number]


class _Lens(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    fx: float = Field(ge=1)
    fy: float = Field(ge=1)
    cx: float
    cy: float


class _Shot(BaseModel):
    colour: str
    depth: str | None = None  # in millimetres
    camera_to_world: tuple[_Row, _Row, _Row, _Row]  # from optical axes, to a world whose floor is at z = 0


class _Index(BaseModel):
    intrinsics: _Lens
    frames: list[_Shot] = Field(min_length=1, max_length=MOST_FRAMES)


class Recording:
    """As a camera, it shows the frame that iterating over it has come to."""

    def __init__(self, folder: Path, *, with_depth: bool = True) -> None:
        self._folder, self._with_depth = folder, with_depth
        self._frame: Frame | None = None
        if not (folder / INDEX).exists():
            raise BadInput(f"{folder} has no {INDEX}, so it is not a recording. For photos, name the files.")
        try:
            self._index = _Index.model_validate_json(read_bytes(folder / INDEX, MOST_BYTES))
        except ValidationError as error:
            first = error.errors()[0]
            raise BadInput(f"{folder / INDEX}: {'.'.join(map(str, first['loc'])) or 'all'}: {first['msg']}") from error

    def __len__(self) -> int:
        return len(self._index.frames)

    def __iter__(self) -> Iterator[Frame]:
        for shot in self._index.frames:
            self._frame = self._read(shot)
            yield self._frame

    def capture(self) -> Frame | None:
        return self._frame

    def _read(self, shot: _Shot) -> Frame:
        colour, depth, placed = self._pixels(shot.colour, "RGB"), None, np.array(shot.camera_to_world)
        if not np.allclose(placed[:3, :3] @ placed[:3, :3].T, np.eye(3), atol=0.02) or placed[2, 3] <= 0:
            raise BadInput(f"{self._folder / INDEX}: {shot.colour}'s camera_to_world is not a pose above the floor")
        if shot.depth and self._with_depth:
            millimetres = self._pixels(shot.depth, "I")
            if millimetres.shape != colour.shape[:2]:
                raise BadInput(f"{self._folder / shot.depth} is not of the size of {shot.colour}")
            depth = np.where(millimetres > 0, millimetres / 1000, np.nan).astype(np.float32)
        (x, y, height), (yaw, pitch, roll) = placed[:3, 3].tolist(), camera_angles(placed[:3, 0], placed[:3, 2])
        lens = Intrinsics(**self._index.intrinsics.model_dump())
        return Frame(colour, depth, lens, Pose(x, y, yaw), height, pitch, roll=roll)

    def _pixels(self, name: str, mode: str) -> np.ndarray:
        path = self._folder / name
        try:
            with Picture.open(io.BytesIO(read_bytes(path, MOST_BYTES)), formats=["JPEG", "PNG"]) as picture:
                if picture.width * picture.height > MOST_PIXELS or min(picture.size) < SMALLEST_FRAME:
                    raise BadInput(f"{path}: a frame must be {SMALLEST_FRAME} pixels a side, up to 25 megapixels")
                return np.asarray(picture.convert(mode))
        except (OSError, SyntaxError, ValueError, Picture.DecompressionBombError) as error:
            raise BadInput(f"{path}: not a whole JPEG or PNG picture") from error
