"""`wayword lexicon rooms`: lists a building's rooms, and names, merges and splits them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialog.cli.lexicon_edit import TEACHER, at_site, report
from dialog.cli.options import json_option, lexicon_option, world_option
from dialog.cli.output import echo_json, echo_table
from grounder.lexicon import editing
from grounder.lexicon.facts import FARTHEST
from grounder.lexicon.store import Lexicon
from world.errors import BadInput
from world.text import normalise, suggestion

if TYPE_CHECKING:  # slow to import
    from grounder.room_edits import RoomEdit, RoomEditor
    from world.worldfile import World


@click.group()
@lexicon_option
@click.pass_context
def rooms(ctx: click.Context, lexicon_path: Path) -> None:
    """List, rename, merge and split the rooms of a map or world.

    \b
    Examples:
      wayword lexicon rooms list --map office.yaml
      wayword lexicon rooms rename 3 kitchen --map office.yaml
    """
    ctx.default_map = {name: {"lexicon_path": lexicon_path} for name in rooms.commands}


@rooms.command("list")
@world_option
@lexicon_option
@json_option
def list_rooms(world: "World | None", lexicon_path: Path, as_json: bool) -> None:
    """List the rooms as the robot knows them, with their numbers.

    \b
    Example:
      wayword lexicon rooms list --world office
    """
    from world.rooms.polygons import area

    with Lexicon(lexicon_path) as lexicon, _editor(lexicon, world) as editor:
        building = editor.building
    records, rows = [], []
    for index, (room, at) in enumerate(zip(building.rooms, building.markers, strict=True)):
        doors = [other + 1 for other in building.plan.neighbours(index)]
        records.append({"room": index + 1, "names": room.names, "polygon": room.polygon, "doors_to": doors})
        size, spot = f"{area(room.polygon):6.1f} m²", f"{at.x:.1f}, {at.y:.1f}"
        rows.append((index + 1, ", ".join(room.names), size, spot, ", ".join(map(str, doors))))
    if as_json:
        echo_json(records)
    else:
        echo_table(("room", "names", "area", "at", "doors to"), rows)


@rooms.command()
@click.argument("room")
@click.argument("name")
@world_option
@lexicon_option
def rename(room: str, name: str, world: "World | None", lexicon_path: Path) -> None:
    """Give a room, by its number or name, a new name.

    \b
    Example:
      wayword lexicon rooms rename 3 kitchen --map office.yaml
    """
    _save(world, lexicon_path, lambda editor: editor.name(_number(editor, room), name))


@rooms.command()
@click.argument("room")
@click.argument("into")
@world_option
@lexicon_option
def merge(room: str, into: str, world: "World | None", lexicon_path: Path) -> None:
    """Make ROOM part of INTO, which must be next to it.

    \b
    Example:
      wayword lexicon rooms merge 2 kitchen --map office.yaml
    """
    _save(world, lexicon_path, lambda editor: editor.merge(_number(editor, room), _number(editor, into)))


@rooms.command()
@click.option("--at", metavar="X,Y", required=True, help="A spot in the room, in metres.")
@click.option("--to", metavar="X,Y", help="Another spot on the line. Default: the shortest way across.")
@world_option
@lexicon_option
def split(at: str, to: str | None, world: "World | None", lexicon_path: Path) -> None:
    """Split a room by a straight line, from wall to wall.

    \b
    Examples:
      wayword lexicon rooms split --at 12,3 --world office
      wayword lexicon rooms split --at 10,1 --to 15,5 --world office
    """
    start, end = _spot(at), _spot(to or at)
    _save(world, lexicon_path, lambda editor: editor.split((start + end) / 2, end - start or None))


@contextmanager
def _editor(lexicon: Lexicon, world: "World | None") -> Iterator["RoomEditor"]:
    from dialog.sensing.surveying import survey
    from grounder.room_edits import RoomEditor
    from grounder.situation import Grounder
    from world.maps import load_map

    if world is None:
        raise BadInput("Rooms belong to a building. Say which with --map or --world.")
    with at_site(lexicon, world) as site:
        facts = tuple(fact for fact in lexicon.facts() if fact.site == site)
        found, doors = survey(world.scene.rooms, load_map(world.map_file) if world.map_file else None, facts)
        if not found:
            raise BadInput("That world has no rooms: it lists none, and has no map that shows any.")
        situation = Grounder().situation(replace(world.scene, rooms=found, doors=doors), lexicon.entries(), site)
        yield RoomEditor(situation.building, site, facts)


def _save(world: "World | None", lexicon_path: Path, make: Callable[["RoomEditor"], "RoomEdit"]) -> None:
    with Lexicon(lexicon_path) as lexicon, _editor(lexicon, world) as editor:
        report(lexicon, make(editor).save(lexicon, teacher=TEACHER))


def _number(editor: "RoomEditor", room: str) -> int:
    every = list(enumerate(editor.building.rooms))
    numbers = {label: n for n, _ in every for label in (str(n + 1), f"room {n + 1}")}
    numbers |= {name: n for n, one in every for name in one.names}
    if (word := normalise(room)) not in numbers:
        hint = suggestion(word, numbers) or " `wayword lexicon rooms list` shows them."
        raise BadInput(f'There is no room "{word}".{hint}')
    return numbers[word]


def _spot(text: str) -> complex:
    if not ((pose := editing.read_pose(text)) and abs(pose.x) + abs(pose.y) < FARTHEST):
        raise BadInput(f'A spot is X,Y in metres, not "{text}".')
    return complex(pose.x, pose.y)
