"""One view of one object, holding all that any descriptor needs, and its form as bytes."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from world.errors import BadInput
from world.perception.frame import Floats, Image, Mask
from world.perception.pictures import decode

CHUNK, AFTER_HEADER = b"waYw", 33  # the private chunk's name, and its place in the PNG
MOST_BYTES = 2_000_000  # unpacked; ten times what a snapshot needs


@dataclass(frozen=True, eq=False)
class Snapshot:
    image: Image
    # Away from the camera, to its left, and up, in metres from the middle of the object's base. A photo has none.
    points: Floats = field(default_factory=lambda: np.zeros((0, 3), np.float32))
    cut: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))  # where the object may go on out of sight
    blur: float = 0.0  # metres that a point may be off
    from_above: bool = False  # the camera looked down on its top
    simulated: bool = False
    identity: int = 0  # the true kind's code, under ideal perception only
    embeddings: dict[str, Floats] = field(default_factory=dict)  # by model; saves computing them again

    @cached_property
    def fingerprint(self) -> int:
        """The same after it has been stored and read back."""
        return zlib.crc32(self.image.tobytes())

    def to_bytes(self) -> bytes:
        """A PNG that any viewer opens. The depth and the rest travel in a private chunk; embeddings are left out."""
        packed = io.BytesIO()
        facts = np.array([self.blur, self.from_above, self.simulated, self.identity], np.float64)
        np.savez_compressed(packed, points=self.points.astype(np.float16), cut=self.cut, facts=facts)
        chunk, png = CHUNK + packed.getvalue(), cv2.imencode(".png", self.image[..., ::-1])[1].tobytes()
        framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        return png[:AFTER_HEADER] + framed + png[AFTER_HEADER:]

    @classmethod
    def from_bytes(cls, png: bytes) -> "Snapshot":
        """Any other picture reads as a photo."""
        image = decode(png, "a snapshot")
        if png[AFTER_HEADER + 4 : AFTER_HEADER + 8] != CHUNK:
            return cls(image)
        length = int.from_bytes(png[AFTER_HEADER : AFTER_HEADER + 4])
        try:
            with zipfile.ZipFile(io.BytesIO(png[AFTER_HEADER + 8 :][:length])) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise ValueError("too large")
                points, cut, facts = (np.load(archive.open(f"{name}.npy")) for name in ("points", "cut", "facts"))
            blur, from_above, simulated, identity = facts.tolist()
            if points.shape != (len(cut), 3) or cut.ndim != 1 or not np.isfinite(np.append(points, facts)).all():
                raise ValueError("misshapen")
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, MemoryError, TypeError, ValueError) as error:
            raise BadInput("a snapshot is damaged") from error
        points, cut = points.astype(np.float32), cut.astype(np.bool_)
        return cls(image, points, cut, blur, bool(from_above), bool(simulated), int(identity))
