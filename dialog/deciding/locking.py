"""Where the standing rules are locked, as they are for an agent, a line may add to them but never get round them."""

from collections.abc import Iterable

from dialog.deciding.attempt import Attempt, refuse
from dialog.state.errand import Refusal
from dialog.state.lessons import Tell
from dialog.state.rules import area_of, rules_among
from dialog.state.steps import Relocalise
from grounder.lexicon.facts import Fact
from nlg.replies import Say

ROUNDING = 0.01  # metres by which two outlines of one area may differ


def locked_out(attempts: Iterable[Attempt]) -> Refusal | None:
    """The notebook holds "undo" to the same, since it alone knows what that would take back."""
    for attempt in (one for one in attempts if not one.moment.may_lift_rules and one.moment.keep_out):
        moment, tellings = attempt.moment, [lesson for lesson in attempt.lessons if isinstance(lesson, Tell)]
        if any(_loosens(telling, rule) for telling in tellings for rule in rules_among(moment.facts)):
            return refuse(Say.WOULD_LOOSEN(), Say.RULES_LOCKED())
        for step in attempt.steps:  # a rule binds only a robot that knows where it is
            if isinstance(step, Relocalise) or (moment.lost and step.travels):
                return refuse(Say.WOULD_SLIP(step.told()), Say.RULES_LOCKED())
    return None


def _loosens(telling: Tell, rule: Fact) -> bool:
    successors = [fact for fact in telling.told if fact.key == rule.key]
    return rule in telling.dropped or any(area_of(new).gaps(rule.points).max() > ROUNDING for new in successors)
