"""Checks what callers pass in, so that a mistake is named where it was made."""

import math
import os
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from world.errors import BadInput

if TYPE_CHECKING:  # slow to import
    from world.worldfile import World

File: TypeAlias = str | os.PathLike[str]
WorldSource: TypeAlias = "World | File | Mapping[str, Any]"


def load_world(world: "WorldSource | None" = None, *, map_file: File | None = None) -> "World":
    """From a world file, a demo's name, or a dict shaped like a world file. With none, it is empty.

    `map_file` is a ROS map, alone or in place of the world's. Raises `BadInput`, naming the key at fault.
    """
    from world.maps import load_map
    from world.planning.starting import on_map
    from world.worldfile import World, find_world, parse_world

    if isinstance(world, str | os.PathLike):
        world = find_world(os.fspath(world))
    elif isinstance(world, Mapping):
        world = parse_world(dict(world))
    elif not isinstance(world, World | None):
        raise TypeError(f"world must be a World, a path, a demo's name or a dict, not {type(world).__name__}")
    if map_file is not None:
        return on_map(world, Path(map_file), load_map(Path(map_file)))
    return world or parse_world(None)


def load_weights(file: File | None) -> dict[str, float]:
    from grounder.weights import load  # slow to import

    return load(None if file is None else Path(file))


def checked_text(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value.strip()


def checked_amount(name: str, value: float | None) -> float | None:
    if value is not None and not (isinstance(value, Real) and 0 < value < math.inf):
        raise BadInput(f"{name} must be a number above 0, or None, not {value!r}.")
    return value
