"""The act-or-ask policy: settles which thing a description means, or finds that it must ask."""

from collections.abc import Callable

from dialog.deciding.attempt import Attempt, Handler, Hitch, ask
from dialog.deciding.discovering import believed, which
from dialog.deciding.interpreting import HARMLESS
from grounder.acts import Act, Role
from grounder.belief import Belief
from grounder.meaning import NOUNS, Clause, Description, Family
from grounder.parsing.nouns import is_a_room
from nlg.replies import Say
from nlg.wording import said
from world.geometry import distance
from world.scene import Thing

WRONG_DRIVE = 6.0  # what driving to the wrong thing costs, in questions
SURE_ENOUGH = 1 - 1 / WRONG_DRIVE
TOGETHER = 3.0  # metres, within which going to one of "the cones" is going to them all


def one(attempt: Attempt, description: Description) -> Thing | Hitch:
    if isinstance(belief := believed(attempt, description), Hitch):
        return belief
    thing, chance = belief.top
    any_will_do = description.quantifier == "any" and not description.shape
    if description.number != 1 and not description.shape:
        any_will_do |= all(distance(thing, other) <= TOGETHER for other in belief.fitting())
    # Where unread words are the only doubt, "Shall I ...?" is asked, about the whole errand.
    will_confirm = attempt.errand.doubts and not attempt.errand.is_confirmed and chance >= attempt.task.trust
    if any_will_do:
        thing = min(belief.fitting(), key=lambda other: distance(attempt.pose, other))
        attempt.may_change = True
    elif chance < SURE_ENOUGH and attempt.moment.may_ask and not will_confirm:
        return which(belief.description, belief.rivals())
    _note_unchecked(attempt, belief, thing)
    if thing.roughly and attempt.task.clause.act.is_a(Role.MOTION, Role.DESCRIPTION):
        name = attempt.name(thing, by_name=True).removesuffix(f" {thing.roughly}")
        attempt.caveats.append(Say.ONLY_TOLD(thing.roughly, name))
    attempt.focus = (thing,)
    return thing


def every(attempt: Attempt, description: Description) -> list[Thing] | Hitch:
    """All the things that a plural or a set means."""
    if isinstance(belief := believed(attempt, description), Hitch):
        return belief
    if description.shape and belief.top[1] < SURE_ENOUGH and len(belief.rivals()) > 1:
        return ask(Say.SEVERAL_SETS(description))
    attempt.focus = tuple(things := belief.fitting())
    _note_unchecked(attempt, belief, things[0])
    return things


def about_one(handler: Callable[[Attempt, Clause, Thing], Hitch | None]) -> Handler:
    """The handler is called only once its clause's target is settled, and is given that thing."""

    def settle_first(attempt: Attempt, clause: Clause) -> Hitch | None:
        thing = one(attempt, clause.target or Description())
        return thing if isinstance(thing, Hitch) else handler(attempt, clause, thing)

    return settle_first


def _is_somewhere(landmark: Description, attempt: Attempt) -> bool:
    is_a_site = any(is_a_room(one.symbol, attempt.situation.parser.vocabulary) for one in landmark.having(Family.NOVEL))
    return is_a_site or bool(landmark.having(Family.KIND, Family.NAME))


def _note_unchecked(attempt: Attempt, belief: Belief, thing: Thing) -> None:
    """What is not known contradicts nothing, but may only be taken on trust where it could not change the choice."""
    description = belief.description
    inner = [trait for part in [*description.parts()][1:] for trait in part.having(Family.QUALITY)]
    if not (unchecked := [*belief.unchecked(thing), *inner]):
        return
    alone = description.having(*NOUNS) and len(attempt.situation.believe(description.only(*NOUNS)).fitting()) == 1
    is_anothers = any("'s " in name for name in thing.names) and any(one.symbol.endswith("s") for one in unchecked)
    is_mere_looks = all(trait.family in (Family.COLOUR, Family.ATTRIBUTE, Family.LOOK) for trait in unchecked)
    marks = [mark for trait in unchecked for mark in trait.landmarks]  # "on the beep" and "in the dark" are no places
    # No scan lists all that is in a room, so there the rest of a description may settle it.
    alone = alone or (attempt.situation.graph.catalogue.has_boxes and not description.mentions(Family.QUALITY))
    alone = alone and not any(trait.family is Family.KIND for trait in unchecked)  # it only resembles what was named
    alone = alone and (attempt.task.clause.act is Act.FIND or all(_is_somewhere(mark, attempt) for mark in marks))
    if (alone and not is_anothers) or is_mere_looks or not attempt.moment.may_ask:
        attempt.caveats.append(Say.UNCHECKED([*map(said, unchecked)]))
    else:
        attempt.worries.append(Say.UNCHECKABLE([*map(said, unchecked)]))
        attempt.belief = belief if attempt.errand.is_confirmed else belief.capped(HARMLESS)
