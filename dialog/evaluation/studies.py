"""A study's script of trials, and the summary of how they went."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from dialog.evaluation.rows import Worlds, read_records
from dialog.state.trial import Tally, Trial
from grounder.lexicon.database import Row
from nlg.strategies import Strategy
from world.errors import BadInput
from world.scene import Thing
from world.schema import Record
from world.text import normalise, suggestion
from world.worldfile import World

MOST_TURNS = 10


class _Line(Record):
    id: str = ""
    target: str
    prompt: str = "Send the robot to the target."
    world: Any = None
    condition: str = ""
    questions: Annotated[Strategy | None, BeforeValidator(lambda name: re.sub("[ /]+", "-", normalise(str(name))))] = (
        None
    )
    max_turns: int = Field(MOST_TURNS, ge=1)


class Scripted(NamedTuple):
    trial: Trial
    world: World
    condition: str
    strategy: Strategy | None


def read_script(path: Path, default: World) -> list[Scripted]:
    """All of it is checked before the first trial, so that no mistake comes to light in front of a participant."""
    rows, worlds, script = list(read_records(path, _Line)), Worlds(default), []
    if not rows:
        raise BadInput(f"{path} has no trials.")
    for count, (number, line) in enumerate(rows, 1):
        place = f"{path}, line {number}"
        world, prompt = worlds.of(line.world, place, path.parent), f"Trial {count} of {len(rows)}. {line.prompt}"
        trial = Trial(line.id or str(count), _target(line.target.strip(), world, place), prompt, line.max_turns)
        script.append(Scripted(trial, world, line.condition, line.questions))
    return script


def _target(name: str, world: World, place: str) -> Thing | str:
    scene = world.scene
    known: dict[str, Thing | str] = {name: room.names[0] for room in scene.rooms for name in room.names}
    known |= {place.name: place.name for place in scene.places}
    known |= {thing.id: thing for thing in scene.things}
    if target := known.get(name) or {normalise(key): one for key, one in known.items()}.get(normalise(name)):
        return target
    raise BadInput(f'{place}, target: its world has no object, place or room "{name}".{suggestion(name, known)}')


def summary(trials: Iterable[Row], by: Sequence[str]) -> list[Row]:
    """The mean of each measure, over the trials that are alike in those columns."""
    groups = defaultdict(list)
    for trial in trials:
        groups[tuple(trial[column] for column in by)].append(trial)
    return [
        dict(zip(by, key, strict=True), trials=len(group))
        | {measure: round(fmean(trial[measure] for trial in group), 3) for measure in Tally._fields}
        for key, group in sorted(groups.items())
    ]
