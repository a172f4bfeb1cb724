"""Shapes to drive: circles and polygons, from where the robot stands or round a thing, wherever they fit."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.deciding.spots import edge_of, space_of
from dialog.state.errand import About, Question
from dialog.state.steps import Curve, GoTo, Move, Spin, Step
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Figure
from nlg.questions import Option
from nlg.replies import Say
from world.geometry import Pose, wrap
from world.planning.space import Space
from world.robots.robot import Advance, Rotate
from world.scene import Place, Thing

SIDES = {"triangle": 3, "square": 4, "rectangle": 4, "pentagon": 5, "hexagon": 6, "octagon": 8}
EIGHT = "figure of eight"
SMALLEST, LARGEST = 0.1, 100.0  # metres of side or radius
MOST_LAPS = 10
BERTHS = (0.5, 0.4, 0.3, 0.25, 0.7, 0.9)  # metres from the edge of a thing that is circled, best first
TURNS = (0, 90, -90, 180, 45, -45, 135, -135)  # degrees by which a shape may be turned to fit, best first


class Outline(NamedTuple):
    shape: str
    size: float  # a side or the radius
    width: float  # every other side
    laps: float

    def steps(self, way: int) -> list[Step]:
        """`way` is 1 to the left, and -1 to the right."""
        if sides := SIDES.get(self.shape):
            lengths = [(self.size, self.width)[n % 2] for n in range(round(sides * self.laps))]
            return [step for length in lengths for step in (Move(length), Spin(way * 360 / sides))]
        if self.shape == EIGHT:
            return [Curve(self.size, 360 * way * (-1) ** n) for n in range(round(2 * self.laps))]
        return [Curve(self.size, 360 * way * self.laps)]

    def start_round(self, centre: Pose, way: int) -> Pose:
        """On the side of the centre that it faces."""
        if not (sides := SIDES.get(self.shape)):
            return centre.advanced(self.size).turned(way * math.pi / 2)
        middle = centre.advanced(self.width / 2 / math.tan(math.pi / sides))
        return middle.turned(way * math.pi / 2).advanced(-self.size / 2)


class Course(NamedTuple):
    approach: list[Step]
    start: Pose
    steps: list[Step]

    def fits(self, space: Space) -> bool:
        track = [self.start]
        for step in self.steps:
            match step.motion(track[-1]):
                case Advance() as way:
                    track += way.track(track[-1])[1:]
                case Rotate(radians):
                    track[-1] = track[-1].turned(radians)
        return math.isinf(space.run_along(track))


@handles(Act.TRACE)
def trace(attempt: Attempt, clause: Clause) -> Hitch | None:
    figure = clause.figure or Figure()
    ways = (1,) if Cue.LEFT in clause.cues else (-1,) if Cue.RIGHT in clause.cues else (1, -1)
    if figure.shape == "rectangle" and not figure.width:
        return ask(Say.TWO_SIDES())
    is_sized = clause.amount and clause.amount.unit == "metres"
    if not is_sized and (clause.amount or not clause.target):
        sizes = [f"{clause.amount.value:g} m"] if clause.amount and not clause.amount.unit else ["50 cm", "1 m"]
        asking = Say.WHAT_SIDES if figure.shape in SIDES else Say.WHAT_RADIUS
        return Question(About.DETAIL, (asking(),), options=tuple(map(Option, sizes)))
    size = _size(figure, clause.amount.value) if clause.amount else 1.0
    outline = Outline(figure.shape, size, figure.width or size, 1 if figure.laps is None else figure.laps)
    if not (0 < outline.laps <= MOST_LAPS and all(SMALLEST <= one <= LARGEST for one in (size, outline.width))):
        return refuse(Say.BAD_FIGURE(SMALLEST, LARGEST, MOST_LAPS))
    if not clause.target:
        courses, no_room = [*_from_here(attempt.pose, outline, ways)], Say.NO_ROOM_FOR(figure.shape)
    elif isinstance(thing := choosing.one(attempt, clause.target), Hitch):
        return thing
    elif isinstance(edge := edge_of(attempt, thing), Hitch):
        return edge
    else:
        outlines = [outline] if is_sized else [_clearing(outline, edge + berth) for berth in BERTHS]
        courses = [course for one in outlines if one.shape != EIGHT for course in _round(attempt, thing, one, ways)]
        no_room = Say.NO_ROOM_ROUND(figure.shape, attempt.name(thing))
    for within_rules in (True, False) if attempt.moment.keep_out else (False,):  # the second is refused by its rule
        space = space_of(attempt.moment, within_rules=within_rules)
        if course := next((one for one in courses if one.fits(space)), None):
            return attempt.take(*course.approach, *course.steps)
    return refuse(no_room)


def _size(figure: Figure, metres: float) -> float:
    if sides := SIDES.get(figure.shape):
        return metres * {"perimeter": 1 / sides, "radius": 2 * math.sin(math.pi / sides)}.get(figure.measure, 1)
    return metres * {"perimeter": 1 / math.tau, "across": 0.5, "side": 0.5}.get(figure.measure, 1)


def _clearing(outline: Outline, reach: float) -> Outline:
    """Just large enough to stay so far from its centre."""
    size = round(2 * reach * math.tan(math.pi / sides) if (sides := SIDES.get(outline.shape)) else reach, 2)
    return outline._replace(size=size, width=size)


def _from_here(pose: Pose, outline: Outline, ways: tuple[int, ...]) -> Iterator[Course]:
    for degrees in TURNS:
        for way in ways:
            yield Course([Spin(degrees)] if degrees else [], pose.turned(math.radians(degrees)), outline.steps(way))


def _round(attempt: Attempt, thing: Thing, outline: Outline, ways: tuple[int, ...]) -> Iterator[Course]:
    nearest = Pose(thing.x, thing.y).bearing(attempt.pose)
    label = "your side" if thing.id == "speaker" else f"the side of {attempt.name(thing)}"
    bearings = [nearest]
    if outline.shape in SIDES:  # in a tight room, it fits only square to the walls
        bearings += sorted((n * math.pi / 2 for n in range(4)), key=lambda one: abs(wrap(one - nearest)))
    for bearing in bearings:
        start = outline.start_round(Pose(thing.x, thing.y, bearing), ways[0])
        yield Course([GoTo(Place("", *start), label)], start, outline.steps(ways[0]))
