"""What other programs are told of the robot and its scene."""

from collections.abc import Iterable
from typing import Any

from dialog.state.view import View
from grounder.situation import Situation
from nlg.describing import describe
from world.errors import BadInput
from world.geometry import Located, distance
from world.scene import Thing
from world.text import suggestion

PAGE = 50  # objects at a time, so that a large scene doesn't fill an agent's context


def status_record(view: View) -> dict[str, Any]:
    status, room = view.status, None if view.status.lost else view.building.room_of(view.status.pose)
    return {
        "pose": _rounded(status.pose._asdict()),
        "room": room.id if room else None,
        "busy": view.is_busy,
        "doing": view.activity.doing if view.activity else None,
        "question": view.asked.reply if view.asked else None,
        "rules": [area.name for area in view.keep_out],
        "link": status.link,
        "battery": status.battery,
        "docked": status.docked,
        "lost": status.lost or None,
    }


def scene_record(situation: Situation, offset: int) -> dict[str, Any]:
    """Objects come nearest first."""
    scene, building = situation.scene, situation.building
    things = sorted(scene.things, key=lambda thing: distance(thing, scene.robot))
    return {
        "robot": _rounded(scene.robot._asdict()),
        "speaker": scene.speaker and _rounded(scene.speaker._asdict()),
        "objects": [_object(situation, situation.thing(one.id) or one) for one in things[offset : offset + PAGE]],
        "total_objects": len(things),
        "complete": scene.complete,
        "rooms": _spots((marker.id, marker) for marker in building.markers),
        "places": _spots(building.places.items()),
    }


def description(situation: Situation, identity: str) -> str | None:
    """Of an object or a place. None if no words single it out."""
    if not (thing := situation.thing(identity)):
        hint = suggestion(identity, [one.id for one in situation.scene.things])
        raise BadInput(f"No object or place has the id {identity!r}.{hint}")
    return describe(situation, thing)


def _object(situation: Situation, thing: Thing) -> dict[str, Any]:
    room = situation.building.room_of(thing)
    record = {"id": thing.id, "type": thing.kind, "color": thing.colour, "description": describe(situation, thing)}
    extras = {"names": list(thing.names), "attributes": dict(thing.attributes), "room": room and room.id}
    return record | _rounded({"x": thing.x, "y": thing.y}) | {key: value for key, value in extras.items() if value}


def _spots(named: Iterable[tuple[str, Located]]) -> list[dict[str, Any]]:
    return [{"name": name, **_rounded({"x": spot.x, "y": spot.y})} for name, spot in named]


def _rounded(numbers: dict[str, float]) -> dict[str, float]:
    return {name: round(number, 3) for name, number in numbers.items()}
