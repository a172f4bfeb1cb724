"""Seeded random scenes, for the simulated speaker."""

import cmath
import math
from collections.abc import Callable, Iterable
from itertools import accumulate, chain
from random import Random

from world.scene import Scene, Thing

KINDS = ("cube", "sphere", "cylinder", "cone", "chair", "plant", "barrel", "desk")
COLOURS = ("red", "green", "blue", "yellow", "orange")

Look = tuple[str, str]  # colour and kind


def scattered(looks: Iterable[Look], spot: Callable[[], complex], spacing: float, size: float = 0.3) -> list[Thing]:
    things: list[Thing] = []
    for colour, kind in looks:
        at = spot()
        while any(abs(at - complex(other.x, other.y)) < spacing for other in things):
            at = spot()
        things.append(Thing(f"o{len(things) + 1}", kind, at.real, at.imag, colour, size))
    return things


def room(rng: Random) -> Scene:
    """A few kinds in a few sizes, usually ahead of the robot and sometimes all around it."""
    count = rng.randint(3, 14)
    side = math.sqrt(count) * rng.uniform(1.3, 2.6)
    start = 1.2 if rng.random() < 0.8 else -side / 2
    things = scattered(_few_looks(rng, count), lambda: _ahead(rng, start, side, side), 0.7)
    sizes = rng.choice([[0.3], [0.25, 0.5], [0.2, 0.35, 0.6], [0.3, 0.33, 0.5, 0.55]])
    return Scene(tuple(thing._replace(size=rng.choice(sizes)) for thing in things))


def tabletop(rng: Random) -> Scene:
    """Many things of one kind, packed close, as on a table."""
    looks = [(rng.choice(COLOURS[:4]), "cube") for _ in range(rng.randint(8, 18))]
    return Scene(tuple(scattered(looks, lambda: _ahead(rng, 2.0, 2.2, 2.2), 0.3, size=0.25)))


def stacked(rng: Random) -> Scene:
    """Some things stand on others. Heights are known, or else the supports are broad."""
    heights_known = rng.random() < 0.6
    things = []
    for base in scattered(_few_looks(rng, rng.randint(3, 6)), lambda: _ahead(rng, 2, 4.5, 4.5), 1.2, size=0.8):
        things.append(base._replace(z=0.4 if heights_known else None))
        on_top = rng.random() < 0.5
        at = complex(base.x, base.y) + cmath.rect(rng.uniform(0, 0.2) if on_top else 0.7, rng.uniform(0, math.tau))
        z = (0.9 if on_top else 0.1) if heights_known else None
        things.append(Thing(f"{base.id}a", "ball", at.real, at.imag, rng.choice(COLOURS[:2]), 0.2, z))
    return Scene(tuple(things))


def arranged(rng: Random, shape: str) -> tuple[Scene, list[list[Thing]]]:
    """One or two rows, columns, groups or pairs of cones among strays, at any scale, and the members of each."""
    step = 0.5 * 6 ** rng.random()
    is_abreast = shape in ("row", "column") and rng.random() < 0.4  # one row behind another, or two side by side
    across, angle = rng.uniform(2.5, 5), _slant(rng, shape)
    pair = [6, 6 + cmath.rect(across, angle + math.pi / 2)]
    centres = pair if is_abreast else rng.sample([4 + 3.8j, 4 - 3.8j, 11 + 3j, 11 - 3.5j], rng.choice([1, 1, 2]))
    sets: list[list[Thing]] = []
    things: list[Thing] = []
    for centre in centres:
        count = 2 if shape == "pair" else rng.choice([3, 3, 4, 5, 6, 7])
        places = _huddle(rng, count) if shape in ("group", "pair") else _line(rng, count)
        turn = cmath.rect(step, angle if is_abreast else _slant(rng, shape))
        spots = [centre * step + place * turn for place in places]
        sets.append([_cone(f"o{len(things) + number}", at) for number, at in enumerate(spots)])
        things += sets[-1]
    for number in range(rng.randint(0, 4)):
        at = step * _ahead(rng, 0.5, 14, 16)
        if all(abs(at - complex(other.x, other.y)) > 2.4 * step for other in things):
            things.append(_cone(f"s{number}", at))
    return Scene(tuple(things)), sets


def grid(rng: Random) -> tuple[Scene, dict[str, list[list[Thing]]]]:
    """Cones in rough rows and columns, and the members of each."""
    deep = 0.6 * 4 ** rng.random()
    wide = deep * rng.uniform(0.75, 1.3)
    rows = [
        [
            _cone(f"o{row}{column}", complex(2 + deep * rng.gauss(row, 0.07), wide * rng.gauss(column - 1, 0.07)))
            for column in range(3)
        ]
        for row in range(3)
    ]
    return Scene(tuple(chain(*rows))), {"row": rows, "column": [*map(list, zip(*rows, strict=True))]}


def _slant(rng: Random, shape: str) -> float:
    usual = {"row": math.pi / 2, "column": 0.0}.get(shape)
    return rng.uniform(0, math.pi) if usual is None or rng.random() < 0.3 else rng.gauss(usual, 0.2)


def _line(rng: Random, count: int) -> list[complex]:
    """About a unit apart, and as carelessly as people set things out."""
    care = rng.choice([0.1, 0.5, 1.0])
    along = [*accumulate((1 + care * rng.uniform(-0.35, 0.35) for _ in range(count - 1)), initial=0.0)]
    return [complex(place - along[-1] / 2, care * rng.uniform(-0.22, 0.22)) for place in along]


def _huddle(rng: Random, count: int) -> list[complex]:
    side = 1.1 * math.sqrt(count)
    blob = scattered([("", "")] * count, lambda: _ahead(rng, -side / 2, side, side), 0.55)
    return [complex(one.x, one.y) for one in blob]


def _cone(name: str, at: complex) -> Thing:
    return Thing(name, "cone", at.real, at.imag, "orange", 0.3)


def _few_looks(rng: Random, count: int) -> list[Look]:
    kinds, colours = rng.sample(KINDS, rng.randint(2, 4)), rng.sample(COLOURS, rng.randint(1, 3))
    return [(rng.choice(colours), rng.choice(kinds)) for _ in range(count)]


def _ahead(rng: Random, start: float, depth: float, width: float) -> complex:
    return complex(start + rng.uniform(0, depth), rng.uniform(-width / 2, width / 2))
