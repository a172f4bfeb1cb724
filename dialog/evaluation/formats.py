"""The three sorts of corpus line. docs/commands.md describes them."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from dialog.evaluation.first_turns import FirstTurns
from dialog.evaluation.rows import read_records
from world.errors import BadInput
from world.schema import Record
from world.text import normalise, suggestion
from world.worldfile import World


def _is_a_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"it is not a regular expression: {error}") from None
    return pattern


def _actions_or_refusal(expected: Any) -> Any:
    if isinstance(expected, list):
        return expected
    if normalise(str(expected)) != "unsupported":
        raise ValueError('it should be "unsupported", or a list such as [{"action": "turn", "degrees": 90}]')
    return "unsupported"


class Action(Record):
    action: str
    target: str | None = None
    compass: str | None = None
    metres: float | None = None
    degrees: float | None = None
    either_way: bool = False


class Displacement(Record):
    forward: float = 0
    left: float = 0
    turn: float = 0  # degrees


class Expectation(Record):
    goals: list[str] | None = Field(None, min_length=1)
    back_at: int | None = Field(None, ge=0)  # the pose after this many turns
    moved: Displacement | None = None
    asks: bool = False
    still: bool = False
    mentions: list[Annotated[str, AfterValidator(_is_a_pattern)]] = Field(default_factory=list)


class Exchange(Record):
    say: str
    expect: Expectation


class Item(Record):
    id: str = ""
    kind: str = ""
    meta: Any = None
    world: Any = None
    text: str | None = None
    target: str | None = None
    expect: Annotated[list[Action] | Literal["unsupported"] | None, BeforeValidator(_actions_or_refusal)] = None
    turns: list[Exchange] | None = None


def read_items(path: Path, turns: FirstTurns) -> list[tuple[Item, World]]:
    """Each line with its world. All are checked first, so that a slip in the file is not scored as a mistake."""
    items = []
    for number, item in read_records(path, Item):
        place = f"{path}, line {number}"
        if not item.turns and item.text is None:
            raise BadInput(f'{place}: it needs "turns", or else "text" with "target" or "expect", and has no "text".')
        if not item.turns and item.target is None and item.expect is None:
            raise BadInput(f'{place}: it has a "text", and needs a "target" or an "expect" too.')
        world = turns.worlds.of(item.world, place, path.parent)
        target = item.target if item.turns or item.target is None else _target(item.target, world, turns, place)
        items.append(
            (item.model_copy(update={"id": item.id or f"line {number}", "target": target, "world": None}), world)
        )
    if not items:
        raise BadInput(f"{path} is empty.")
    return items


def _target(name: str, world: World, turns: FirstTurns, place: str) -> str:
    """The id that it stands for, in whatever letter case."""
    if any(thing.id == name for thing in world.scene.things):
        return name
    ids = {normalise(thing.id): thing.id for thing in turns.situation(world).graph.catalogue.things}
    if target := ids.get(normalise(name)):
        return target
    hint = suggestion(name, ids.values()) if ids else ' It is empty: give the line a "world", or add --world.'
    raise BadInput(f'{place}, target: its world has no object, place or room "{name}".{hint}')
