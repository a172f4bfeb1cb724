"""The fitted weights, as a text file that diffs well."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

Weights = dict[str, float]
USUAL = -0.4  # what a misfit between boxes is taken to weigh, before any example has had its say


class Fitted(dict[str, float]):
    """Boxes have so many features that a rare one may be in no example. Any other weight must have been fitted."""

    def __missing__(self, name: str) -> float:
        if not name.startswith("box."):
            raise KeyError(name)
        return USUAL


@cache
def shipped() -> Weights:
    return Fitted(json.loads((files(__package__) / "weights.json").read_text("utf-8")))


def save(weights: Weights, path: Path) -> None:
    rounded = {name: round(weight, 3) + 0.0 for name, weight in sorted(weights.items())}
    path.write_text(json.dumps(rounded, indent=0) + "\n", "utf-8")
