"""A simulated speaker, who sees positions a little wrongly and draws each word's limits afresh every time.

Each construction gives a phrase and the things that the speaker would use it for. None of this runs when the
robot listens: the graph has its own features, and learns from these examples how much each one matters.
"""

import cmath
import math
from collections.abc import Callable
from random import Random

from world.scene import Scene, Thing

Phrase = tuple[str, list[Thing]]
ORDINALS = ("", "second ", "third ", "fourth ")
AXES = {"left": 1j, "right": -1j, "back": 1, "front": -1}


class Speaker:
    """Stands where the robot does, at the origin and facing along x."""

    def __init__(self, rng: Random, scene: Scene) -> None:
        self.rng, self.things = rng, list(scene.things)
        self.at = {thing: self._glimpse(thing) for thing in self.things}
        self.noun, self.heads = self._noun(rng.choice(self.things))
        others = [thing for thing in self.things if thing not in self.heads] or self.things
        self.landmark, self.landmarks = self._noun(rng.choice(others), colour=0.9)

    def side(self) -> Phrase:
        name = self.rng.choice([*AXES, "left", "right", "near", "far"])
        own = name in ("left", "right") and self.rng.random() < 0.4
        place = self._place(name)
        extreme, half = self._best(self.heads, place, self._vary(0.12)), self._on_side(name, own)
        fits = extreme if self.rng.random() < (0.9 if own else 0.95) else half
        if name in ("left", "right") and not any(place(thing) > -0.1 for thing in fits):
            contrasts = place(extreme[0]) - min(map(place, self.heads)) > 0.3
            fits = fits if contrasts and self.rng.random() < (0.15 if own else 0.8) else []
        return (f"the {self.noun} on your {name}" if own else f"the {name} {self.noun}"), fits

    def narrowed(self) -> Phrase:
        name, own = self.rng.choice([*AXES]), self.rng.random() < 0.5
        zone = f"on {'your' if own and name in ('left', 'right') else 'the'} {name}"
        pool = self._on_side(name, own)
        word, axis = "nearest", "near"
        if self.rng.random() < 0.35:  # beside a superlative, "in front" takes in all that is ahead
            zone, pool = "in front of you", self._within(self.heads, min(self._vary(1.25, 0.15), 1.55))
            word, axis = self.rng.choice([(word, axis), ("farthest", "far"), ("leftmost", "left")])
        return f"the {word} {self.noun} {zone}", self._best(pool, self._place(axis))

    def ahead(self) -> Phrase:
        pool = self._within(self.heads, min(self._vary(0.5), 1.3))

        def cost(thing: Thing) -> float:
            return -(abs(cmath.phase(self.at[thing])) + 0.3 * math.log(abs(self.at[thing])))

        return f"the {self.noun} in front of you", self._best(pool, cost, self._vary(0.06))

    def ranked(self) -> Phrase:
        rank = self.rng.choice([0, 0, 0, 1, 1, 2, 3])
        word, place = self.rng.choice(
            [
                ("nearest", self._place("near")),
                ("farthest", self._place("far")),
                ("leftmost", self._place("left")),
                ("rightmost", self._place("right")),
                ("biggest", lambda thing: math.log(thing.radius) + self.rng.gauss(0, 0.04)),
            ]
        )
        return f"the {ORDINALS[rank]}{word} {self.noun}", sorted(self.heads, key=place, reverse=True)[rank : rank + 1]

    def sized(self) -> Phrase:
        word, sign = self.rng.choice([("big", 1), ("small", -1)])
        return f"the {word} {self.noun}", self._best(self.heads, lambda t: sign * math.log(t.radius), self._vary(0.12))

    def middle(self) -> Phrase:
        xs, ys = [at.real for at in self.at.values()], [at.imag for at in self.at.values()]
        centre = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
        if self.rng.random() < 0.3:
            fits = self._best(self.heads, lambda thing: -abs((self.at[thing] - centre).real), self._vary(0.15))
            return f"the {self.noun} in the middle row", fits
        if self.rng.random() < 0.35:
            centre = sum(self.at[thing] for thing in self.heads) / len(self.heads)
        fits = self._best(self.heads, lambda thing: -abs(self.at[thing] - centre), self._vary(0.1))
        return f"the {self.noun} in the middle", fits

    def alone(self) -> Phrase:
        crowd = self.rng.choice([self.things, self.things, self.heads])

        def room(thing: Thing) -> float:
            return min((self._apart(thing, other) for other in crowd if other != thing), default=1)

        return f"the {self.noun} by itself", self._best(self.heads, lambda t: math.log(room(t)), self._vary(0.1))

    def cornered(self) -> Phrase:
        xs, ys = [at.real for at in self.at.values()], [at.imag for at in self.at.values()]
        corners = [complex(x, y) for x in (min(xs), max(xs)) for y in (min(ys), max(ys))]

        def inset(thing: Thing) -> float:
            return -min(abs(self.at[thing] - corner) for corner in corners)

        return f"the {self.noun} in the corner", self._best(self.heads, inset, self._vary(0.2))

    def near(self) -> Phrase:
        word, reach = self.rng.choice([("next to", self._vary(1.3, 0.55))] * 3 + [("touching", self._vary(0.15))])
        return self._related(word, lambda head, mark: (self._gap(head, mark) <= reach, self._gap(head, mark) + 0.15))

    def direction(self) -> Phrase:
        words = {"behind": 1, "in front of": -1, "to the left of": 1j, "to the right of": -1j}
        word = self.rng.choice([*words])
        tolerance, reach = min(self._vary(0.85, 0.3), 1.45), self._vary(3.5)

        def judge(head: Thing, mark: Thing) -> tuple[bool, float]:
            along_sight = self.rng.random() < 0.5 or self.at[mark].real < 1
            sight = self.at[mark] / abs(self.at[mark]) if along_sight else 1
            angle = abs(cmath.phase((self.at[head] - self.at[mark]) / (sight * words[word])))
            return angle <= tolerance and self._gap(head, mark) <= reach, (self._gap(head, mark) + 0.3) * (1 + angle**2)

        return self._related(word, judge)

    def far(self) -> Phrase:

        def gap(thing: Thing) -> float:
            return min(self._gap(thing, mark) for mark in self.landmarks) + 0.05

        pool = [thing for thing in self.heads if gap(thing) > self._vary(1.2)]
        return f"the {self.noun} far from the {self.landmark}", self._best(pool, lambda t: math.log(gap(t)), 0.15)

    def between(self) -> Phrase:
        other, others = self._noun(self.rng.choice(self.things), colour=0.9)
        tolerance = min(self._vary(0.8, 0.35), 1.6)
        costs: dict[Thing, float] = {}
        for head in self.heads:
            for first in self.landmarks:
                for second in (thing for thing in others if len({head, first, thing}) == 3):
                    out, back = self.at[first] - self.at[head], self.at[head] - self.at[second]
                    if (bend := abs(cmath.phase(out / back))) <= tolerance:
                        cost = (abs(out) + abs(back) + 0.3 * abs(abs(out) - abs(back))) * (1 + bend**2 / 2)
                        costs[head] = min(cost, costs.get(head, math.inf))
        fits = self._best([*costs], lambda thing: -math.log(costs[thing]), self._vary(0.12))
        return f"the {self.noun} between the {self.landmark} and the {other}", fits

    def amid(self) -> Phrase:
        def company(head: Thing) -> float:
            around = [self.at[mark] - self.at[head] for mark in self.landmarks if 0 < self._apart(head, mark) < reach]
            return len(around) - 0.7 * abs(sum(offset / abs(offset) for offset in around))

        reach = self._vary(0.8, 0.3)
        return f"the {self.noun} surrounded by {self.landmark}s", self._best(self.heads, company, 0.1)

    def marked(self) -> Phrase:
        """A room that is known only as a point."""

        def gap(thing: Thing) -> float:
            return -math.log(min(self._apart(thing, mark) for mark in self.landmarks) + 0.5)

        return f"the {self.noun} in the {self.landmark}", self._best(self.heads, gap, self._vary(0.2))

    def compared(self) -> Phrase:
        fits = [head for head in self.heads if head.radius > 1.07 * min(mark.radius for mark in self.landmarks)]
        return f"the {self.noun} bigger than the {self.landmark}", fits

    def excepted(self) -> Phrase:
        nearest = self._best(self.heads, self._place("near"))
        return f"the {self.noun}, not the nearest one", [thing for thing in self.heads if thing not in nearest]

    def held(self) -> Phrase:
        balls = [thing for thing in self.things if thing.kind == "ball"]
        support = {ball: next(t for t in self.things if f"{t.id}a" == ball.id) for ball in balls}
        raised = [ball for ball in balls if math.dist((ball.x, ball.y), (support[ball].x, support[ball].y)) < 0.5]
        if balls[0].z and self.rng.random() < 0.3:
            return "the ball on the floor", [ball for ball in balls if ball not in raised]
        noun, supports = self._noun(self.rng.choice([*support.values()]))
        return f"the ball on the {noun}", [ball for ball in raised if support[ball] in supports]

    def _related(self, word: str, judge: Callable[[Thing, Thing], tuple[bool, float]]) -> Phrase:
        costs: dict[Thing, float] = {}
        for head, mark in ((head, mark) for head in self.heads for mark in self.landmarks if head != mark):
            true, cost = judge(head, mark)
            if true:
                costs[head] = min(cost, costs.get(head, math.inf))
        fits = self._best([*costs], lambda thing: -math.log(costs[thing]), self._vary(0.2, 0.7))
        return f"the {self.noun} {word} the {self.landmark}", fits

    def _noun(self, thing: Thing, colour: float = 0.6) -> Phrase:
        alike = [other for other in self.things if other.kind == thing.kind]
        if self.rng.random() < colour:
            return f"{thing.colour} {thing.kind}", [other for other in alike if other.colour == thing.colour]
        return f"{thing.kind}", alike

    def _place(self, name: str) -> Callable[[Thing], float]:
        if name in AXES:
            return lambda thing: (self.at[thing] / AXES[name]).real
        return lambda thing: abs(self.at[thing]) * (1 if name == "far" else -1)

    def _on_side(self, name: str, own: bool) -> list[Thing]:
        place = self._place(name)
        places = [*map(place, self.things)]
        by_robot = name in ("left", "right") and (own or self.rng.random() < 0.5)
        line = 0 if by_robot else (min(places) + max(places)) / 2
        return [thing for thing in self.heads if place(thing) > line + self.rng.gauss(0.05, 0.1)]

    def _within(self, things: list[Thing], angle: float) -> list[Thing]:
        return [thing for thing in things if abs(cmath.phase(self.at[thing])) <= angle]

    def _best(self, things: list[Thing], merit: Callable[[Thing], float], slack: float = 0.0) -> list[Thing]:
        merits = [*map(merit, things)]
        return [thing for thing, value in zip(things, merits, strict=True) if value >= max(merits) - slack]

    def _glimpse(self, thing: Thing) -> complex:
        blur = 0.2 * thing.radius + 0.006 * math.hypot(thing.x, thing.y)
        return complex(self.rng.gauss(thing.x, blur), self.rng.gauss(thing.y, blur))

    def _vary(self, usual: float, spread: float = 0.6) -> float:
        return usual * self.rng.lognormvariate(0, spread)

    def _apart(self, first: Thing, second: Thing) -> float:
        return abs(self.at[first] - self.at[second])

    def _gap(self, first: Thing, second: Thing) -> float:
        return max(self._apart(first, second) - first.radius - second.radius, 0)
