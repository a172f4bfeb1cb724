"""The three sorts of corpus line. docs/commands.md describes them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from dialog.evaluation.rows import Worlds, read_records
from world.errors import BadInput
from world.schema import Record
from world.worldfile import World


def _is_a_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"it is not a regular expression: {error}") from None
    return pattern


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
    expect: Literal["unsupported"] | list[Action] | None = None
    turns: list[Exchange] | None = None


def read_items(path: Path, default: World | None = None) -> Iterator[tuple[Item, World]]:
    """Each line, with its world or else the default."""
    worlds, is_empty = Worlds(default), True
    for number, item in read_records(path, Item):
        place, is_empty = f"{path}, line {number}", False
        if not item.turns and (item.text is None or (item.target is None and item.expect is None)):
            raise BadInput(f'{place}: it needs "turns", or else "text" with "target" or "expect".')
        yield item.model_copy(update={"id": item.id or f"line {number}"}), worlds.of(item.world, place, path.parent)
    if is_empty:
        raise BadInput(f"{path} is empty.")
