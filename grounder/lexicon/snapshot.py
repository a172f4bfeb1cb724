"""A picture of one object of a kind."""

from typing import NamedTuple

MOST_SNAPSHOTS = 100  # of one kind from one source
LARGEST_IMAGE = 20_000_000  # bytes
PNG, JPEG = b"\x89PNG", b"\xff\xd8"  # how their files begin


class Descriptor(NamedTuple):
    name: str  # of the recogniser, and its version
    vector: bytes  # float32


class StoredSnapshot(NamedTuple):
    image: bytes  # PNG or JPEG
    source: str  # "simulator", "camera" or "photo"
    descriptor: Descriptor | None = None  # only a cache: it can be made again from the image
    kind: str = ""  # the lexicon fills this in
    id: int = 0  # and this
