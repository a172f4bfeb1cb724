"""The generated part of the corpus. The same seed always gives the same examples."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from corpora import scenes
from corpora.speaker import Phrase, Speaker
from world.scene import Scene, Thing

UNTRUE = 0.1  # how readily people say what nothing fits, beside what something does
SLIP = 0.002  # how often they mean something that isn't there although their words fit what is
RECOGNISED = frozenset({"cube", "sphere", "cylinder"})
_SPATIAL: dict[Callable[[Speaker], Phrase], int] = {
    Speaker.side: 1200,
    Speaker.narrowed: 600,
    Speaker.ahead: 120,
    Speaker.ranked: 450,
    Speaker.sized: 150,
    Speaker.middle: 200,
    Speaker.alone: 80,
    Speaker.cornered: 80,
    Speaker.near: 900,
    Speaker.direction: 450,
    Speaker.far: 80,
    Speaker.between: 250,
    Speaker.amid: 80,
    Speaker.marked: 80,
    Speaker.compared: 80,
    Speaker.excepted: 100,
}


class Example(NamedTuple):
    text: str
    scene: Scene
    referent: str | None  # an id, a set's sorted ids joined by "+", or None if nothing in the scene is meant


def examples(seed: int = 0) -> Iterator[Example]:
    rng = Random(seed)
    for construction, count in _SPATIAL.items():
        for _ in range(count):
            yield _spoken(rng, construction, scenes.room if rng.random() < 0.7 else scenes.tabletop)
    yield from (_spoken(rng, Speaker.held, scenes.stacked) for _ in range(250))
    yield from (_labelled(rng) for _ in range(700))
    yield from (_missing_landmark(rng) for _ in range(150))
    yield from (_partly_seen(rng) for _ in range(600))
    yield from (_set(rng, shape) for shape in ("row", "row", "column", "line", "group", "group", "pair") * 80)
    yield from (_of_a_grid(rng, shape) for shape in ("row", "column") * 40)
    yield from (_middle_of_row(rng) for _ in range(150))


def _spoken(rng: Random, construction: Callable[[Speaker], Phrase], setting: Callable[[Random], Scene]) -> Example:
    while True:
        scene = setting(rng)
        text, fits = construction(Speaker(rng, scene))
        if fits or rng.random() < UNTRUE:
            return Example(text, scene, rng.choice(fits).id if fits and rng.random() > SLIP else None)


def _labelled(rng: Random) -> Example:
    """Plain names for things, with the ways in which a speaker's labels and a scene's come apart."""
    scene = scenes.room(rng)
    things = [thing._replace(attributes=(("material", rng.choice(["wooden", "metal"])),)) for thing in scene.things]
    meant = rng.choice(things)
    kind, colour, material = str(meant.kind), str(meant.colour), ""
    referent = meant.id if rng.random() > SLIP else None
    match rng.choice(["plain"] * 5 + ["synonym", "synonym", "similar", "shade", "tint", "blank", "absent", "material"]):
        case "synonym":
            kind = {"cube": "box", "sphere": "ball", "chair": "seat"}.get(kind, kind)
            things.append(meant._replace(id="twin", kind=kind, x=-1.0))
            referent = "twin" if rng.random() < 0.75 else referent
        case "similar":
            kind = {"cube": "square", "sphere": "circle", "desk": "table", "barrel": "drum"}.get(kind, kind)
            referent = referent if rng.random() < 0.97 else None
        case "shade":
            colour = {"yellow": "orange", "orange": "red", "blue": "purple", "red": "pink"}.get(colour, colour)
            referent = referent if colour == meant.colour or rng.random() < 0.25 else None
        case "tint":  # beside a plainly blue one, a dark blue one is meant less often
            things.append(meant._replace(id="twin", colour=f"dark {colour}", x=-1.0))
            referent = "twin" if rng.random() < 0.3 else referent
        case "blank":
            things = [t._replace(colour=None, attributes=()) if rng.random() < 0.5 else t for t in things]
            material = meant.attributes[0][1] * (rng.random() < 0.5)
        case "absent":
            kind, colour = rng.choice([(kind, "white"), ("lamp", colour)])
            referent = referent if rng.random() < 0.02 else None
        case "material":
            material = rng.choice(["wooden", "metal"])
    if referent and material:
        fitting = [t for t in things if (t.kind, t.colour or colour) == (kind, colour) and _may_be(t, material)]
        referent = referent if referent in [thing.id for thing in fitting] else fitting[0].id if fitting else None
    return Example(f"the {material} {colour} {kind}", replace(scene, things=tuple(things)), referent)


def _may_be(thing: Thing, material: str) -> bool:
    return dict(thing.attributes).get("material", material) == material


def _missing_landmark(rng: Random) -> Example:
    """A room that the robot has never heard of contradicts nothing. A missing neighbour does."""
    scene = scenes.room(rng)
    meant, held = rng.choice(scene.things), rng.random() < 0.5
    text = f"the {meant.colour} {meant.kind} {'in the pantry' if held else 'next to the lamp'}"
    return Example(text, scene, meant.id if rng.random() < (0.99 if held else 0.1) else None)


def _partly_seen(rng: Random) -> Example:
    """The thesis's setting: some kinds can't be recognised, some words are new, and some things are out of view."""
    looks = [
        (colour, kind) for colour in scenes.COLOURS[:3] for kind in (*sorted(RECOGNISED), "cone", "drill", "mailbox")
    ]
    things = scenes.scattered(
        rng.sample(looks, rng.randint(2, 6)), lambda: complex(rng.uniform(1, 5), rng.uniform(-2, 2)), 0.8
    )
    complete = rng.random() < 0.3
    seen = [thing for thing in things if complete or rng.random() < 0.65]
    meant = rng.choice(things)
    known = RECOGNISED if not complete or rng.random() < 0.5 else None
    word = meant.kind if rng.random() < (0.93 if meant.kind in RECOGNISED else 0.35) else "fepo"
    missed = [t for t in seen if known and (t.kind not in known or rng.random() < 0.02)]
    scene = Scene(tuple(t._replace(kind=None) if t in missed else t for t in seen), complete=complete, recognised=known)
    return Example(f"the {meant.colour} {word}", scene, meant.id if meant in seen else None)


def _set(rng: Random, shape: str) -> Example:
    scene, sets = scenes.arranged(rng, shape)
    (meant,) = rng.choices(sets, [len(one) ** 2 for one in sets])  # "the row" is more often the longer
    count = f"{len(meant)} " if shape != "pair" and rng.random() < 0.45 else ""
    if rng.random() < UNTRUE:
        strays = [thing for thing in scene.things if thing.id.startswith("s")]
        if shape in ("row", "column", "line"):  # a few strays might pass for a row, but a ring would not
            ring = (cmath.rect(rng.uniform(0.9, 1.1), math.tau * turn / 3) for turn in (1, 2))
            x, y = meant[0].x - 1, meant[0].y
            strays = [meant[0]._replace(id=f"s{n}", x=x + at.real, y=y + at.imag) for n, at in enumerate(ring)]
        return Example(f"the {shape} of {count}cones", replace(scene, things=(*strays, *meant[:1])), None)
    referent = "+".join(sorted(thing.id for thing in meant))
    if rng.random() < 0.2:  # no kind is named, and other things stand close by
        beside = (
            one._replace(id=f"b{one.id}", kind="barrel", x=one.x + rng.uniform(0.4, 1)) for one in rng.sample(meant, 2)
        )
        return Example(f"the {shape}", replace(scene, things=(*scene.things, *beside)), referent)
    return Example(f"the {shape} of {count}cones", scene, referent)


def _of_a_grid(rng: Random, shape: str) -> Example:
    scene, lines = scenes.grid(rng)
    return Example(f"the {shape} of cones", scene, "+".join(sorted(thing.id for thing in rng.choice(lines[shape]))))


def _middle_of_row(rng: Random) -> Example:
    scene, (row, *_) = scenes.arranged(rng, "line")
    meant = row[rng.choice([len(row) // 2, (len(row) - 1) // 2])]
    return Example("the middle cone", replace(scene, things=tuple(row)), meant.id)
