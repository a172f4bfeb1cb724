"""The fitted weights, as a text file that diffs well."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

Weights = dict[str, float]


@cache
def shipped() -> Weights:
    weights: Weights = json.loads((files(__package__) / "weights.json").read_text("utf-8"))
    return weights


def save(weights: Weights, path: Path) -> None:
    rounded = {name: round(weight, 3) + 0.0 for name, weight in sorted(weights.items())}
    path.write_text(json.dumps(rounded, indent=0) + "\n", "utf-8")
