"""What the simulator's objects look like: a few solids each, standing on z = 0, with a largest extent of 1."""

import random
import zlib
from functools import lru_cache
from typing import Literal, NamedTuple

Triple = tuple[float, float, float]


class Solid(NamedTuple):
    form: Literal["box", "ball", "rod"]
    centre: Triple
    extent: Triple
    axis: int = 2  # that a rod lies along
    taper: float = 1.0  # a rod's radius at its far end, as a share of that at its near end


def _legs(x: float, y: float, height: float) -> list[Solid]:
    return [Solid("box", (i * x, j * y, height / 2), (0.07, 0.07, height)) for i in (-1, 1) for j in (-1, 1)]


SHAPES: dict[str, list[Solid]] = {
    "cube": [Solid("box", (0, 0, 0.5), (1, 1, 1))],
    "sphere": [Solid("ball", (0, 0, 0.5), (1, 1, 1))],
    "cylinder": [Solid("rod", (0, 0, 0.5), (0.66, 0.66, 1))],
    "cone": [Solid("rod", (0, 0, 0.5), (0.8, 0.8, 1), taper=0.08)],
    "hydrant": [
        Solid("rod", (0, 0, 0.05), (0.5, 0.5, 0.1)),
        Solid("rod", (0, 0, 0.4), (0.32, 0.32, 0.72)),
        Solid("rod", (0, 0, 0.52), (0.18, 0.6, 0.18), axis=1),
        Solid("rod", (0, 0, 0.73), (0.5, 0.5, 0.08)),
        Solid("rod", (0.1, 0, 0.48), (0.32, 0.2, 0.2), axis=0),
        Solid("ball", (0, 0, 0.77), (0.4, 0.4, 0.34)),
        Solid("rod", (0, 0, 0.94), (0.1, 0.1, 0.12)),
    ],
    "handle": [
        Solid("rod", (0, 0, 0.37), (0.18, 1, 0.18), axis=1),
        *(Solid("rod", (0, y, 0.19), (0.16, 0.16, 0.38)) for y in (-0.36, 0.36)),
        Solid("box", (0, 0, 0.045), (0.3, 1, 0.09)),
    ],
    "mailbox": [
        Solid("box", (0, 0, 0.28), (0.13, 0.13, 0.56)),
        Solid("box", (0, 0, 0.66), (0.7, 0.46, 0.22)),
        Solid("rod", (0, 0, 0.77), (0.7, 0.46, 0.46), axis=0),
    ],
    "drill": [
        Solid("box", (0, -0.16, 0.09), (0.34, 0.5, 0.18)),
        Solid("rod", (0, -0.22, 0.43), (0.17, 0.2, 0.56)),
        Solid("rod", (0, -0.17, 0.8), (0.24, 0.66, 0.24), axis=1),
        Solid("rod", (0, 0.33, 0.8), (0.16, 0.34, 0.16), axis=1, taper=0.3),
    ],
    "table": [Solid("box", (0, 0, 0.56), (0.7, 1, 0.08)), *_legs(0.29, 0.44, 0.52)],
    "desk": [
        Solid("box", (0, 0, 0.66), (0.55, 1, 0.08)),
        Solid("box", (0, 0.33, 0.31), (0.55, 0.34, 0.62)),
        Solid("box", (0, -0.46, 0.31), (0.55, 0.08, 0.62)),
    ],
    "chair": [
        Solid("box", (0, 0, 0.45), (0.52, 0.52, 0.08)),
        Solid("box", (-0.22, 0, 0.74), (0.08, 0.52, 0.52)),
        *_legs(0.22, 0.22, 0.42),
    ],
    "sofa": [
        Solid("box", (0, 0, 0.11), (0.45, 1, 0.22)),
        Solid("box", (-0.17, 0, 0.22), (0.11, 1, 0.44)),
        *(Solid("box", (0, y, 0.16), (0.45, 0.1, 0.32)) for y in (-0.45, 0.45)),
    ],
    "bed": [Solid("box", (0, 0, 0.11), (1, 0.62, 0.22)), Solid("box", (-0.47, 0, 0.2), (0.06, 0.62, 0.4))],
    "bookshelf": [
        Solid("box", (-0.1, 0, 0.5), (0.04, 0.6, 1)),
        *(Solid("box", (0, y, 0.5), (0.24, 0.04, 1)) for y in (-0.28, 0.28)),
        *(Solid("box", (0, 0, z), (0.24, 0.6, 0.04)) for z in (0.02, 0.34, 0.66, 0.98)),
    ],
    "lamp": [
        Solid("rod", (0, 0, 0.04), (0.36, 0.36, 0.08)),
        Solid("rod", (0, 0, 0.38), (0.08, 0.08, 0.7)),
        Solid("rod", (0, 0, 0.85), (0.5, 0.5, 0.3), taper=0.5),
    ],
    "plant": [Solid("rod", (0, 0, 0.17), (0.28, 0.28, 0.34), taper=1.4), Solid("ball", (0, 0, 0.65), (0.7, 0.7, 0.7))],
    "trash can": [Solid("rod", (0, 0, 0.5), (0.55, 0.55, 1), taper=1.7)],
}
SYNONYMS = {
    word: name
    for name, words in {
        "cube": "box, block, cuboid",
        "sphere": "ball, orb, globe",
        "cylinder": "tube",
        "cone": "traffic cone, pylon, safety cone, road cone",
        "hydrant": "fire hydrant, fireplug",
        "handle": "door handle",
        "mailbox": "mail box, postbox, post box, letterbox, letter box",
        "drill": "power drill",
        "sofa": "couch, settee",
        "bookshelf": "bookcase",
        "plant": "houseplant, potted plant",
        "trash can": "trashcan, bin, garbage can, rubbish bin, dustbin, wastebasket",
    }.items()
    for word in words.split(", ")
}


def identity(label: str) -> int:
    """A code that synonyms share, the same in every run."""
    return zlib.crc32(SYNONYMS.get(label, label).encode())


@lru_cache(maxsize=1024)
def shape(label: str) -> list[Solid]:
    return SHAPES.get(SYNONYMS.get(label, label)) or _invent(random.Random(identity(label)))


def top(solids: list[Solid]) -> float:
    return max(solid.centre[2] + solid.extent[2] / 2 for solid in solids)


def _invent(rng: random.Random) -> list[Solid]:
    """A stack that is wide and narrow by turns, so that it passes for none of the plain solids."""
    count, wide_first = rng.randint(2, 4), rng.randint(0, 1)
    shares = [rng.uniform(1, 2.5) for _ in range(count)]
    solids, base = [], 0.0
    for level, share in enumerate(shares):
        height = share / sum(shares)
        width = rng.uniform(0.6, 0.95) if (level + wide_first) % 2 else rng.uniform(0.15, 0.4)
        extent = (width, width * rng.uniform(0.7, 1), height)
        solids.append(Solid(rng.choice(("box", "rod", "rod")), (0, 0, base + height / 2), extent))
        base += height
    return solids
