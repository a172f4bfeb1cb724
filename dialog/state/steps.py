"""Grounded actions: what a task comes to once nothing in it is in doubt."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from grounder.meaning import Description
from nlg.wording import metres, span_of_time
from world.areas import Area
from world.geometry import Pose, distance, wrap
from world.robots.robot import Advance, Dock, Drive, Localise, Motion, Rotate
from world.scene import Place, Thing

Action = dict[str, Any]

MOST_EDGES = 100  # of a growing map, that one "explore" drives to


class Terms(NamedTuple):
    """What the order asked of the way that a step is taken."""

    avoiding: tuple[Area, ...] = ()  # besides what the standing rules forbid
    skirting: tuple[Area, ...] = ()  # avoided too, where there is a way
    speed: float | None = None  # metres a second, at most


NO_TERMS = Terms()


@dataclass(frozen=True)
class Step:
    terms: Terms = field(default=NO_TERMS, kw_only=True, compare=False)

    def told(self) -> str:
        """As a command, which the robot would also understand."""
        raise NotImplementedError

    def told_with_speed(self) -> str:
        speed, is_a_turn = self.terms.speed, isinstance(self.motion(Pose()), Rotate)
        return self.told() + ("" if not speed else " slowly" if is_a_turn else f" at {round(speed, 3):g} m/s")

    def record(self) -> Action:
        raise NotImplementedError

    def motion(self, pose: Pose) -> Motion | None:
        """None for the few steps that are more than one motion, which the pilot knows by their type."""
        return None

    @property
    def travels(self) -> bool:
        """It leaves the spot, so that "go back" has somewhere to go."""
        return isinstance(self.motion(Pose()), Drive | Advance | Dock)

    @property
    def key(self) -> str:
        """What it shares with the same step of any other lap."""
        return self.told()

    def after(self, seconds: float) -> "Step":
        """What is left of it, once it has been under way for so long."""
        return self

    def rest(self, metres: float, radians: float) -> "Step":
        """What is left of it, once the robot has come so far forward and turned so far left."""
        return self


@dataclass(frozen=True)
class GoTo(Step):
    """Park clear of a thing and face it, or stand on a place. A place with no name is a mere spot."""

    target: Thing | Place
    label: str = field(compare=False)  # how the robot speaks of it: "the far blue ball"
    may_skip: bool = field(default=False, compare=False, kw_only=True)  # if the way is blocked
    travels = True
    is_a_stop = True  # and not just the way to one

    def told(self) -> str:
        return f"go to {self.label}"

    @property
    def key(self) -> str:
        return (self.target.id if isinstance(self.target, Thing) else self.target.name) or self.label

    def record(self) -> Action:
        return {"action": "go_to", **_aim(self.target)}


@dataclass(frozen=True)
class Pass(GoTo):
    """Somewhere on the way to a goal. Its label begins with "through" or "past"."""

    is_a_stop = False

    def told(self) -> str:
        return f"go {self.label}"

    def record(self) -> Action:
        return {"action": "pass", **_aim(self.target)}


@dataclass(frozen=True)
class Face(Step):
    target: Thing | Place
    label: str

    def told(self) -> str:
        return f"face {self.label}"

    def record(self) -> Action:
        return {"action": "face", **_aim(self.target)}

    def motion(self, pose: Pose) -> Motion:
        return Rotate(pose.bearing(self.target) if distance(pose, self.target) > 0.01 else 0)


@dataclass(frozen=True)
class Head(Step):
    compass: str  # "northeast"
    yaw: float

    def told(self) -> str:
        return f"face {self.compass}"

    def record(self) -> Action:
        return {"action": "face", "compass": self.compass}

    def motion(self, pose: Pose) -> Motion:
        return Rotate(wrap(self.yaw - pose.yaw))


@dataclass(frozen=True)
class Move(Step):
    metres: float

    def told(self) -> str:
        return f"move {'back' if self.metres < 0 else 'forward'} {metres(abs(self.metres))}"

    def record(self) -> Action:
        return {"action": "move", "metres": round(self.metres, 4)}

    def motion(self, pose: Pose) -> Motion:
        return Advance(self.metres)

    def rest(self, metres: float, radians: float) -> Step:
        return replace(self, metres=self.metres - metres)


@dataclass(frozen=True)
class Curve(Step):
    radius: float
    degrees: float  # positive is to the left

    def told(self) -> str:
        laps, size = abs(self.degrees) / 360, f"of radius {metres(self.radius)}"
        part = {0.5: "half a circle", 1: "a circle"}.get(laps, f"{round(laps, 2):g} circles")
        return f"drive {part} {size} {'clockwise' if self.degrees < 0 else 'anticlockwise'}"

    def record(self) -> Action:
        return {"action": "arc", "radius": round(self.radius, 4), "degrees": round(self.degrees, 2)}

    def motion(self, pose: Pose) -> Advance:
        return Advance(self.radius * math.radians(abs(self.degrees)), math.radians(self.degrees))

    def rest(self, metres: float, radians: float) -> Step:
        return replace(self, degrees=self.degrees - math.degrees(radians))


@dataclass(frozen=True)
class Spin(Step):
    degrees: float

    def told(self) -> str:
        return f"turn {'right' if self.degrees < 0 else 'left'} {round(abs(self.degrees), 1):g} degrees"

    def record(self) -> Action:
        return {"action": "turn", "degrees": round(self.degrees, 2)}

    def motion(self, pose: Pose) -> Motion:
        return Rotate(math.radians(self.degrees))

    def rest(self, metres: float, radians: float) -> Step:
        return replace(self, degrees=self.degrees - math.degrees(radians))


@dataclass(frozen=True)
class Photo(Step):
    def told(self) -> str:
        return "take a photo"

    def record(self) -> Action:
        return {"action": "photo"}


@dataclass(frozen=True)
class Wait(Step):
    seconds: float

    def told(self) -> str:
        return f"wait {span_of_time(self.seconds)}"

    def record(self) -> Action:
        return {"action": "wait", "seconds": self.seconds}

    def after(self, seconds: float) -> Step:
        return replace(self, seconds=max(round(self.seconds - seconds, 1), 0))


@dataclass(frozen=True)
class WaitUntil(Wait):
    """It ends at the same time, however long it is held up."""

    due: float  # on the robot's clock
    label: str

    def told(self) -> str:
        return f"wait until {self.label}"


@dataclass(frozen=True)
class Docking(Step):
    onto: bool
    at: Pose | None = None  # where the dock was taught

    def told(self) -> str:
        return "dock" if self.onto else "undock"

    def record(self) -> Action:
        return {"action": "dock" if self.onto else "undock"}

    def motion(self, pose: Pose) -> Motion:
        return Dock(self.onto, self.at)


@dataclass(frozen=True)
class Relocalise(Step):
    pose: Pose
    label: str

    def told(self) -> str:
        return f"set my pose to {self.label}"

    def record(self) -> Action:
        return {"action": "set_pose", **self.pose._asdict()}

    def motion(self, pose: Pose) -> Motion:
        return Localise(self.pose)


@dataclass(frozen=True)
class Explore(Step):
    """Visit rooms, and say what is in them. Where the map is still growing, the rooms are found once it has grown."""

    rooms: tuple[GoTo, ...] = ()
    left_out: tuple[str, ...] = ()  # the labels of those that a rule forbids
    maps_first: bool = False
    travels = True

    def told(self) -> str:
        if self.maps_first:
            return f"explore the unknown edges of my map ({MOST_EDGES} at most) and its rooms"
        return f"explore {self.rooms[0].label if len(self.rooms) == 1 else f'{len(self.rooms)} rooms'}"

    def record(self) -> Action:
        return {"action": "explore", "rooms": [room.record()["target"] for room in self.rooms]}


@dataclass(frozen=True)
class LookAround(Step):
    """Look over the room that the robot has been sent to, from as many spots as that takes."""

    room: GoTo
    travels = True

    def told(self) -> str:
        return f"look around {self.room.label}"

    def record(self) -> Action:
        return {"action": "look_around", "target": self.room.record()["target"]}


@dataclass(frozen=True)
class LookFor(Step):
    """Search for what a description means, as it was meant from `viewpoint`."""

    description: Description
    label: str
    viewpoint: Pose
    travels = True

    def told(self) -> str:
        return f"look for {self.label}"

    def record(self) -> Action:
        return {"action": "search"}


@dataclass(frozen=True)
class Glance(LookFor):
    """Look for it only in what the camera shows from here, since a question moves nothing."""

    travels = False

    def record(self) -> Action:
        return {"action": "look"}


def _aim(target: Thing | Place) -> Action:
    name = target.id if isinstance(target, Thing) else target.name
    return {"target": name} if name else {"x": round(target.x, 3), "y": round(target.y, 3)}
