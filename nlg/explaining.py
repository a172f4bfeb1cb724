"""Says why one thing was chosen over another, from the factors that did the choosing."""

import math

from grounder.belief import Belief
from grounder.meaning import Family, Trait
from grounder.situation import Situation
from nlg.describing import name
from nlg.wording import listed, quoted, said
from world.scene import Thing

TELLING = 0.3  # a factor's lead, in log odds, that is worth mentioning


def why(situation: Situation, belief: Belief, chosen: Thing) -> str:
    rivals = [thing for thing, _ in belief.grounding.ranked() if thing.id != chosen.id]
    chance = dict(belief.ranked).get(chosen, 0.0)
    if not rivals:
        return "Nothing else that I know of fits what you said."
    return f"I was {chance:.0%} sure of {name(situation, chosen)}. {why_not(situation, belief, chosen, rivals[0])}"


def why_not(situation: Situation, belief: Belief, chosen: Thing, rival: Thing) -> str:
    rows = {thing.id: row for row, thing in enumerate(belief.grounding.candidates.things)}
    other = name(situation, rival)
    if rival.id == chosen.id:
        return "That is the one I chose."
    if rival.id not in rows or chosen.id not in rows:
        failed = quoted(labels, "or") if (labels := _failed_labels(situation, belief, rival)) else "what you said"
        return f"{other.capitalize()} doesn't answer to {failed}."
    leads = [(float(share[rows[chosen.id]] - share[rows[rival.id]]), trait) for trait, share in belief.grounding.shares]
    reasons = [_reason(trait, lead) for lead, trait in sorted(leads, key=lambda pair: -pair[0]) if lead >= TELLING]
    if not reasons:
        return f"{other.capitalize()} fits those words just as well."
    return f"Beside {other}, it fits {listed(reasons)}."


def _reason(trait: Trait, lead: float) -> str:
    times = math.exp(min(lead, 20))
    amount = "over 1,000" if times > 1000 else f"{times:.0f}" if times >= 3 else f"{times:.1f}"
    return f'"{said(trait)}" {amount} times better'


def _failed_labels(situation: Situation, belief: Belief, rival: Thing) -> list[str]:
    labels = belief.description.having(Family.NAME, Family.KIND, Family.COLOUR, Family.ATTRIBUTE)
    fits = (situation.believe(belief.description.only().plus(trait)) for trait in labels)
    return [said(trait) for trait, fit in zip(labels, fits, strict=True) if rival not in fit.fitting()]
