"""The verb phrase's factor: which manoeuvre a verb and its complements correspond to."""

import math
from enum import StrEnum, auto

from grounder.acts import Act
from grounder.cues import COMPASS, LATERAL, Cue
from grounder.meaning import Clause
from grounder.weights import Weights


class Manoeuvre(StrEnum):
    GO_TO, FACE, MOVE, TURN, RETURN, UNCLEAR = "go_to", "face", "move", "turn", "return", "unclear"
    HEAD = auto()  # face a compass point
    SIDESTEP = auto()  # turn that way, then move
    APPROACH = auto()  # a set distance towards a thing


_MANNERS = {Cue.FORWARD, Cue.BACK, Cue.STRAIGHT, Cue.AROUND, Cue.VAGUE}
_OWN_SLOTS = frozenset({*_MANNERS, Cue.START, Cue.PREVIOUS, Cue.HERE, Cue.VIA, Cue.STARTING})


def features(clause: Clause, action: Manoeuvre) -> list[str]:
    return [f"action.{action}:{name}" for name in _shape_of(clause)]


def likeliest(clause: Clause, weights: Weights) -> tuple[Manoeuvre, float]:
    if clause.spot and clause.act in (Act.GO, Act.VERBLESS) and not clause.amount:
        return Manoeuvre.GO_TO, 1.0
    names = _shape_of(clause)
    odds = {one: math.exp(sum(weights.get(f"action.{one}:{name}", 0) for name in names)) for one in Manoeuvre}
    best = max(odds, key=odds.__getitem__)
    return best, odds[best] / sum(odds.values())


def _shape_of(clause: Clause) -> list[str]:
    slots = {"lateral" if cue in LATERAL else "compass" if cue in COMPASS else cue for cue in clause.cues}
    slots &= _OWN_SLOTS | {"lateral", "compass"}
    slots |= {"target"} if clause.target else {"region"} if clause.other else set()
    slots |= {clause.amount.unit or "number"} if clause.amount else set()
    frame = "+".join(ordered := sorted(slots))
    return [f"{clause.act}({frame})", f"({frame})", clause.act, *ordered, *(f"{clause.act}.{one}" for one in ordered)]
