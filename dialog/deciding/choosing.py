"""The act-or-ask policy: settles which thing a description means, or asks."""

from dialog.deciding.asking import ask_which
from dialog.deciding.attempt import Attempt
from dialog.deciding.discovering import believed
from grounder.belief import Belief
from grounder.meaning import Description
from grounder.parsing.anaphora import NOUNS
from nlg.wording import echo, quoted, said
from world.geometry import distance
from world.scene import Thing

WRONG_DRIVE = 6.0  # what driving to the wrong thing costs, in questions
SURE_ENOUGH = 1 - 1 / WRONG_DRIVE
TOGETHER = 3.0  # metres, within which going to one of "the cones" is going to them all


def one(attempt: Attempt, description: Description) -> Thing:
    """The one thing that is meant. Anything short of that interrupts the attempt with a question."""
    belief = believed(attempt, description)
    thing, chance = belief.top
    any_will_do = description.quantifier == "any" and not description.shape
    if description.number != 1 and not description.shape:
        any_will_do |= all(distance(thing, other) <= TOGETHER for other in belief.fitting())
    if any_will_do:
        thing = min(belief.fitting(), key=lambda other: distance(attempt.situation.scene.robot, other))
    elif chance < SURE_ENOUGH and attempt.abilities.may_ask:
        ask_which(attempt, belief.description, belief.rivals())
    _note_unchecked(attempt, belief, thing)
    attempt.focus = [thing]
    return thing


def every(attempt: Attempt, description: Description) -> list[Thing]:
    """All the things that a plural or a set means."""
    belief = believed(attempt, description)
    if description.shape and belief.top[1] < SURE_ENOUGH:
        attempt.ask(f"I can see more than one {echo(description)}. Please say it again, with which one.")
    attempt.focus = things = belief.fitting()
    _note_unchecked(attempt, belief, things[0])
    return things


def _note_unchecked(attempt: Attempt, belief: Belief, thing: Thing) -> None:
    """What is not known contradicts nothing, but may only be taken on trust where it could not change the choice."""
    description = belief.description
    inner = [trait for part in [*description.parts()][1:] for trait in part.having("quality")]
    if not (unchecked := [*belief.unchecked(thing), *inner]):
        return
    words = quoted(map(said, unchecked), "or")
    alone = description.having(*NOUNS) and len(attempt.situation.believe(description.only(*NOUNS)).fitting()) == 1
    is_anothers = any("'s " in name for name in thing.names) and any(said(one).endswith("s") for one in unchecked)
    if (
        (alone and not is_anothers)
        or not attempt.abilities.may_ask
        or all(trait.family in ("colour", "attribute") for trait in unchecked)
    ):
        attempt.caveats.append(f"I couldn't check {words}.")
    else:
        attempt.worries.append(f"I can't check {words}.")
