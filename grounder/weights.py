"""The fitted weights, as a text file that diffs well."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from world.errors import BadInput
from world.text import suggestion

Weights = dict[str, float]
USUAL = -0.4  # what a misfit between boxes is taken to weigh, before any example has had its say
HEAVIEST = 50


class Fitted(dict[str, float]):
    """Boxes have so many features that a rare one may be in no example. Any other weight must have been fitted."""

    def __missing__(self, name: str) -> float:
        if not name.startswith("box."):
            raise KeyError(name)
        return USUAL


@cache
def shipped() -> Weights:
    return Fitted(json.loads((files(__package__) / "weights.json").read_text("utf-8")))


def load(path: Path | None) -> Weights:
    """A user's file, over the shipped weights, which stand in for whatever it lacks."""
    if path is None:
        return shipped()
    from world.files import parse_json, read_text  # slow to import

    given = parse_json(read_text(path), str(path))
    if not isinstance(given, dict):
        raise BadInput(f"{path}: it should hold names with numbers, as `wayword train` writes them.")
    for name, weight in given.items():
        if name not in shipped() and not name.startswith(("box.", "action.")):
            raise BadInput(f'{path}: "{name[:80]}" is not a weight.{suggestion(name[:80], shipped())}')
        if type(weight) not in (int, float) or not abs(weight) <= HEAVIEST:
            raise BadInput(f'{path}: "{name[:80]}" should be a number from -{HEAVIEST} to {HEAVIEST}.')
    return Fitted(shipped() | given)


def as_text(weights: Weights) -> str:
    rounded = {name: round(weight, 3) + 0.0 for name, weight in sorted(weights.items())}
    return json.dumps(rounded, indent=0) + "\n"
