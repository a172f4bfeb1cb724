"""World files, which say what stands where, and the demo worlds."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from world.errors import BadInput
from world.files import read_data
from world.geometry import Pose
from world.rooms.polygons import Polygon, area
from world.scene import Place, Room, Scene, Thing
from world.schema import LONGEST_LABEL, Label, NotAFlag, Record, Yaw, is_blank, validate
from world.text import normalise, suggestion

DEMOS = Path(__file__).parent / "demos"
DEFAULT_DEMO = "playground"
MOST_OBJECTS = 100_000
MOST_LABELS = 100  # names, or attributes, of one object
MOST_ROOMS = 10_000
MOST_CORNERS = 10_000  # of one room
FARTHEST = 100_000  # metres from the origin
LARGEST = 1_000  # metres

Perception = Literal["map", "camera", "ideal", "detections"]


@dataclass(frozen=True)
class World:
    scene: Scene
    map_file: Path | None = None
    perception: tuple[Perception, ...] = ()  # empty unless the file chooses
    name: str | None = None
    known_as: str | None = None  # the site that the lexicon knows it as, by its map or its layout
    made_up_ids: frozenset[str] = field(default=frozenset(), compare=False)  # these follow the order of the lines

    @cached_property
    def site(self) -> str:
        """What learned places and names belong to. It outlasts moving the robot, or the file."""
        if known := self.known_as or self.name:
            return known
        if self.map_file:
            from world.maps import load_map  # slow to import

            return load_map(self.map_file).digest
        things = [(thing.id, thing.kind, thing.x + 0.0, thing.y + 0.0) for thing in self.scene.things]
        places = [(place.name, place.x + 0.0, place.y + 0.0) for place in self.scene.places]
        rooms = sorted(room.polygon for room in self.scene.rooms)
        contents = (sorted(things), sorted(places), *rooms)
        return hashlib.sha256(ascii(contents).encode()).hexdigest()[:12]


def load_world(path: Path) -> World:
    data = read_data(path)
    if data is None:
        raise BadInput(f"{path} is empty. A world with nothing in it is written {{}}.")
    return parse_world(data, str(path), path.parent)


def parse_world(data: Any, source: str = "world", folder: Path = Path()) -> World:
    """`source` names the data in errors, and a map is looked for in `folder`. None is an empty world."""
    file = validate(_WorldFile, {} if data is None else data, source)
    _refuse_repeats((entry.id for entry in file.objects if entry.id), f"{source}, objects: the id")
    _refuse_repeats((place.name for place in file.places), f"{source}, places: the name")
    robot = Pose(file.robot.x, file.robot.y, file.robot.yaw) if file.robot else Pose()
    scene = Scene(
        things=_things(file.objects),
        robot=robot,
        speaker=file.speaker.pose(robot) if file.speaker else None,
        places=tuple(Place(place.name, place.x, place.y, place.yaw) for place in file.places),
        rooms=tuple(entry.room() for entry in file.rooms),
    )
    map_file = folder / file.map.strip().replace("\\", "/") if file.map else None
    if map_file and not os.path.isfile(map_file):
        raise BadInput(f"{source}, map: there is no file {map_file}.")
    made_up = frozenset(thing.id for thing, entry in zip(scene.things, file.objects, strict=True) if not entry.id)
    return World(scene, map_file, tuple(file.perception), file.name, made_up_ids=made_up)


def world_data(world: World) -> dict[str, Any]:
    """What `parse_world` turns back into this world."""
    scene = world.scene
    return {
        "name": world.known_as or world.name,
        "map": world.map_file and str(world.map_file.resolve()),
        "perception": world.perception,
        "robot": scene.robot._asdict(),
        "speaker": scene.speaker and scene.speaker._asdict(),
        "objects": [thing_data(thing) for thing in scene.things],
        "places": [place._asdict() for place in scene.places],
        "rooms": [room_data(room) for room in scene.rooms],
    }


def thing_data(thing: Thing) -> dict[str, Any]:
    labels = {"id": thing.id, "type": thing.kind, "color": thing.colour}
    place = {"x": thing.x, "y": thing.y, "z": thing.z, "size": thing.size, "extent": thing.extent}
    return labels | place | {"names": thing.names, "attributes": dict(thing.attributes)}


def room_data(room: Room) -> dict[str, Any]:
    """A room as a world file lists it, without the keys that would be empty."""
    labels = {"name": room.names and room.names[0], "names": list(room.names[1:]), "color": room.colour}
    return {key: label for key, label in labels.items() if label} | {"polygon": [list(xy) for xy in room.polygon]}


def demo_names() -> list[str]:
    return sorted(path.stem for path in DEMOS.glob("*.yaml"))


def demo_world(name: str = DEFAULT_DEMO) -> World:
    return load_world(DEMOS / f"{name}.yaml")


def find_world(file_or_demo: str, folder: Path = Path()) -> World:
    path, name = folder / file_or_demo, normalise(file_or_demo)
    if not path.is_file() and name in demo_names():
        return demo_world(name)
    if not path.exists():
        hint = suggestion(file_or_demo, demo_names()) or f" The demos are {', '.join(demo_names())}."
        raise BadInput(f"{file_or_demo}: there is no such world file or demo.{hint}")
    return load_world(path)


def _listed(value: Any) -> Any:
    return [item for item in value if not is_blank(item)] if isinstance(value, list | tuple) else [value]


def _filled(value: Any) -> Any:
    return {key: item for key, item in value.items() if not is_blank(item)} if isinstance(value, dict) else value


_Metres = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST), NotAFlag]
_Length = Annotated[float, Field(ge=0, le=LARGEST), NotAFlag]  # a poster has no depth


class _Robot(Record):
    x: _Metres = 0.0
    y: _Metres = 0.0
    yaw: Yaw = 0.0


class _Speaker(Record):
    x: _Metres
    y: _Metres
    yaw: Yaw | None = None

    def pose(self, robot: Pose) -> Pose:
        """A speaker faces the robot unless the file says otherwise."""
        return Pose(self.x, self.y, Pose(self.x, self.y).bearing(robot) if self.yaw is None else self.yaw)


class _Place(Record):
    name: Label
    x: _Metres
    y: _Metres
    yaw: Yaw | None = None


def _three(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise ValueError("an extent is three lengths, along x, y and z")
    return value


class _Object(Record):
    synonyms: ClassVar = {"colour": "color", "kind": "type", "name": "names"}

    id: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_LABEL)] | None = None
    type: Label
    color: Label | None = None
    x: _Metres
    y: _Metres
    z: _Metres | None = None
    size: Annotated[float, Field(gt=0, le=LARGEST), NotAFlag] | None = None
    extent: Annotated[tuple[_Length, _Length, _Length], BeforeValidator(_three)] | None = None
    names: Annotated[tuple[Label, ...], Field(max_length=MOST_LABELS), BeforeValidator(_listed)] = ()
    attributes: Annotated[dict[Label, Label], Field(max_length=MOST_LABELS), BeforeValidator(_filled)] | None = None


def _corner(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("a corner is two numbers, [x, y]")
    return value


def _enclosing(polygon: Polygon) -> Polygon:
    if len(polygon) < 3:
        raise ValueError(f"a room needs at least 3 corners, and this has {len(polygon)}")
    if area(polygon) < 1e-6:
        raise ValueError("these corners enclose no floor; list them in order around the room")
    return polygon


class _Room(Record):
    synonyms: ClassVar = {"colour": "color"}

    name: Label | None = None
    names: Annotated[tuple[Label, ...], Field(max_length=MOST_LABELS), BeforeValidator(_listed)] = ()
    color: Label | None = None
    polygon: Annotated[
        tuple[Annotated[tuple[_Metres, _Metres], BeforeValidator(_corner)], ...],
        Field(max_length=MOST_CORNERS, fail_fast=True),
        AfterValidator(_enclosing),
    ]

    def room(self) -> Room:
        names = dict.fromkeys(name for name in (self.name, *self.names) if name)
        return Room(tuple((x + 0.0, y + 0.0) for x, y in self.polygon), tuple(names), self.color)


class _WorldFile(Record):
    name: Label | None = None
    description: str | None = None
    map: str | None = None
    perception: Annotated[
        tuple[Annotated[Perception, BeforeValidator(lambda name: normalise(str(name)))], ...], BeforeValidator(_listed)
    ] = ()
    robot: _Robot | None = None
    speaker: _Speaker | None = None
    objects: Annotated[tuple[_Object, ...], Field(max_length=MOST_OBJECTS, fail_fast=True)] = ()
    places: Annotated[tuple[_Place, ...], Field(max_length=MOST_OBJECTS, fail_fast=True)] = ()
    rooms: Annotated[tuple[_Room, ...], Field(max_length=MOST_ROOMS, fail_fast=True)] = ()


def _things(objects: tuple[_Object, ...]) -> tuple[Thing, ...]:
    taken = {entry.id for entry in objects}
    spare_ids = (f"o{number}" for number in count(1) if f"o{number}" not in taken)
    return tuple(
        Thing(
            id=entry.id or next(spare_ids),
            kind=entry.type,
            x=entry.x,
            y=entry.y,
            colour=entry.color,
            size=entry.size or (entry.extent and max(entry.extent)) or None,
            extent=entry.extent,
            z=entry.z,
            names=entry.names,
            attributes=tuple(entry.attributes.items()) if entry.attributes else (),
        )
        for entry in objects
    )


def _refuse_repeats(labels: Iterable[str], what: str) -> None:
    for label, times in Counter(labels).items():
        if times > 1:
            raise BadInput(f'{what} "{label}" is used {times} times.')
