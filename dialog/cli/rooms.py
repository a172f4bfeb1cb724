"""`wayword rooms`: finds the rooms of a map, and shows them or writes them out."""

import json
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dialog.cli.options import json_option
from dialog.cli.output import echo, echo_json, echo_table, write_out
from world.errors import BadInput
from world.text import counted

if TYPE_CHECKING:  # slow to import
    from world.maps import FloorMap
    from world.rooms.plan import FloorPlan


@click.command()
@click.argument("map_file", metavar="MAP", type=click.Path(path_type=Path, readable=False))
@json_option
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Write a world file that names the map and lists its rooms.",
)
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
def rooms(map_file: Path, as_json: bool, output: Path | None, force: bool) -> None:
    """Find the rooms and doorways of a ROS map.

    \b
    Examples:
      wayword rooms office.yaml
      wayword rooms office.yaml --json
      wayword rooms office.yaml --output building.yaml
    """
    from world.maps import load_map
    from world.rooms.finding import find_rooms
    from world.rooms.plan import floor_plan
    from world.worldfile import room_data

    floor_map = load_map(map_file)
    found = find_rooms(floor_map)
    record = {"rooms": [room_data(room) for room in found]}
    if output:
        _write_world(output, force, map_file, floor_map, record["rooms"])
    if as_json:
        echo_json([record])
    elif output:
        echo(f"Wrote {counted(len(found), 'room')} to {output}.", err=True)
    elif found:
        _show(floor_plan(found, floor_map), floor_map)
    else:
        echo(f"{map_file} has no free floor that is large enough for a room.", err=True)


def _show(plan: "FloorPlan", floor_map: "FloorMap") -> None:
    import numpy as np

    from dialog.cli.sketch import sketch
    from world.maps import FREE
    from world.rooms.grids import painted

    numbers = painted(plan.rooms, floor_map) * (floor_map.cells == FREE)
    areas = np.bincount(numbers.ravel(), minlength=len(plan.rooms) + 1)[1:] * floor_map.resolution**2
    click.echo(sketch(plan, *shutil.get_terminal_size()) + "\n")
    rows = []
    for index, area in enumerate(areas):
        (x, y), neighbours = plan.heart(index), ", ".join(str(other + 1) for other in plan.neighbours(index))
        rows.append((index + 1, f"{area:6.1f} m²", f"{x:.1f}, {y:.1f}", neighbours))
    echo_table(("room", "floor", "middle", "doors to"), rows)
    click.echo(f"\n{counted(len(plan.rooms), 'room')} and {counted(len(plan.doors), 'door')}.")


def _write_world(output: Path, force: bool, map_file: Path, floor_map: "FloorMap", listed: list[Any]) -> None:
    """JSON or YAML, by the file's name. The YAML leaves a blank for each room's name."""
    from world.planning.starting import on_map

    if output.exists() and output.samefile(map_file):
        raise BadInput(f"{output} is the map itself. Name another file.")
    robot = on_map(None, map_file, floor_map).scene.robot
    way_to_map = os.path.relpath(map_file.parent.resolve() / map_file.name, output.parent.resolve())
    fields: dict[str, Any] = {"map": way_to_map, "robot": robot._asdict()}
    if output.suffix.lower() == ".json":
        lines = [json.dumps(fields | {"rooms": listed})]
    else:
        lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
        lines += ["rooms:", *(f"  - name:  # {n}\n    polygon: {one['polygon']}" for n, one in enumerate(listed, 1))]
    write_out("\n".join(lines) + "\n", output, force)
