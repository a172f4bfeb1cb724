"""The verb phrase's factor: which action a verb and its complements correspond to."""

import math

from grounder.meaning import Clause
from grounder.parsing.semantics import COMPASS, LATERAL
from grounder.weights import Weights

# approach: a set distance towards a thing. sidestep: turn that way, then move. head: face a compass point.
ACTIONS = ("go_to", "face", "move", "turn", "head", "sidestep", "approach", "return", "unclear")
_OWN_SLOTS = frozenset(
    {"forward", "back", "straight", "around", "vague", "start", "previous", "here", "via", "starting"}
)


def features(clause: Clause, action: str) -> list[str]:
    slots = {"lateral" if cue in LATERAL else "compass" if cue in COMPASS else cue for cue in clause.cues}
    slots &= _OWN_SLOTS | {"lateral", "compass"}
    slots |= {"target"} if clause.target else {"region"} if clause.other else set()
    slots |= {clause.amount.unit or "number"} if clause.amount else set()
    frame = "+".join(sorted(slots))
    names = [f"{clause.act}({frame})", f"({frame})", clause.act, *slots, *(f"{clause.act}.{slot}" for slot in slots)]
    return [f"action.{action}:{name}" for name in names]


def likeliest(clause: Clause, weights: Weights) -> tuple[str, float]:
    odds = {action: math.exp(sum(weights.get(name, 0) for name in features(clause, action))) for action in ACTIONS}
    best = max(odds, key=odds.__getitem__)
    return best, odds[best] / sum(odds.values())
