"""Chooses the factor for a trait where boxes have a say, and how far its evidence is to be trusted."""

import math

from grounder.boxes import ranks, relations, zones
from grounder.boxes.labels import in_passing
from grounder.candidates import Factor
from grounder.factors import rooms
from grounder.factors.context import BEARINGS, Context
from grounder.factors.relations import likely
from grounder.meaning import FILTERS, NOUNS, Description, Family, Trait

# What only boxes can show. Where there are none, each thing is taken for a cube.
_OF_BOXES = {"at", "across", "facing", "backing", "level", "bearing", "wall", "room", "square", "oblong"}
_OF_BOXES |= {"together"}
_ON_THE_LEVEL = ("left", "right", "front", "back", "behind", "first", "last")
_IN_VIEW = ("left", "right", "front", "back", "behind", "top", "bottom")
_BY_SURFACE = {
    "wall": Trait(Family.EDGE, "wall"),
    "floor": Trait(Family.SIDE, "floor"),
    "ceiling": Trait(Family.SIDE, "top"),
}
_PLAINER = {"with": "near", "tall": "large", "long": "large", "wide": "large", "short": "small", "narrow": "small"}
# Relations are judged first. Then sides compare the things that are left, and ranks those that are left by that.
_COMPARING = (Family.SIDE, Family.MIDDLE)
STAGES = (tuple(family for family in FILTERS if family not in _COMPARING), _COMPARING, (Family.RANK,))


def for_bare_things(trait: Trait) -> Trait:
    """A thing with no box has only a size, so "tall" is "large", and what it has is what it is near."""
    return trait._replace(symbol=_PLAINER[trait.symbol]) if trait.symbol in _PLAINER else trait


def box_factor(context: Context) -> Factor | None:
    """None if the factor for bare things will do."""
    factor = _factor(context) if _is_for_boxes(context) else None
    return factor and factor._replace(doubts=_doubts(context))


def _is_for_boxes(context: Context) -> bool:
    trait = context.trait
    is_seen_from = (
        trait.symbol in _IN_VIEW and bool(context.phrase.having(Family.VIEWPOINT)) and trait.view != "speaker"
    )
    is_at_an_end = (trait.family, trait.symbol) == (Family.RELATION, "end")
    if is_seen_from or is_at_an_end or trait.family is Family.VIEWPOINT or trait.symbol in _OF_BOXES:
        return True
    if (
        not context.scene.has_boxes()
        or trait.view
        or trait.symbol in BEARINGS
        or any(one.having(Family.PERSON) for one in trait.landmarks)
    ):
        return False
    # Only walls give a speaker another place to look from than the robot's.
    is_by_view = trait.symbol in _ON_THE_LEVEL or trait.family in (Family.MIDDLE, Family.EDGE)
    return not is_by_view or context.scene.interior().is_indoors


def _factor(context: Context) -> Factor | None:
    trait = context.trait
    nouns = [noun.symbol for mark in trait.landmarks[:1] for noun in mark.having(*NOUNS)]
    is_close = trait.symbol in ("near", "on", "touching", "at") and trait.rank == 1
    if is_close and nouns and nouns[0] in _BY_SURFACE and not trait.landmarks[0].having(Family.COLOUR, *FILTERS):
        is_lowest = (trait.family, nouns[0]) == (Family.RANK, "floor")
        return _factor(context._replace(trait=Trait(Family.SIDE, "bottom") if is_lowest else _BY_SURFACE[nouns[0]]))
    match trait.family:
        case Family.RELATION:
            return _by_rooms(context) or relations.relation(context)
        case Family.RANK if trait.landmarks:
            return ranks.distance(context)
        case Family.SIZE | Family.RANK if trait.symbol in ranks.SIZES:
            return ranks.size(context)
        case Family.SIDE | Family.RANK if trait.symbol in (*_IN_VIEW, "floor"):
            return ranks.side(context)
        case Family.RANK if trait.symbol in ("first", "last") and context.group is None:
            return zones.counted(context)
        case Family.BETWEEN:
            return relations.between(context)
        case Family.VIEWPOINT:
            return relations.viewpoint(context)
        case Family.EXCEPT:
            return relations.excluding(context)
        case Family.EDGE:
            return zones.edge(context)
        case Family.MIDDLE:
            return zones.middle(context)
        case Family.ALONE:
            return zones.together(context) if trait.symbol else zones.alone(context)
    return None


def _by_rooms(context: Context) -> Factor | None:
    if not context.scene.building().numbers:
        return None
    landmark = context.scene.ground(context.trait.landmarks[0])
    return rooms.relation(context, *likely(landmark)) if landmark.is_seen else None


def _doubts(context: Context) -> dict[str, float]:
    """A speaker who also says what we can't check may not be relying on what we can."""
    traits = context.phrase.without(Family.VIEWPOINT).having(*FILTERS, Family.RANK)
    marks: list[Description] = [mark for one in traits for mark in one.landmarks]
    unchecked = len(context.phrase.having(Family.LOOK, Family.QUALITY)) + sum(
        not context.scene.has_any(mark) for mark in marks
    )
    own = [context.scene.ground(in_passing(mark)) for mark in context.trait.landmarks if context.scene.has_any(mark)]
    return {
        "doubt.odd_landmark": math.tanh(max((-min(one.best, 0) / 3 for one in own if one.candidates.total), default=0)),
        "doubt.at_length": float(context.phrase.is_at_length),
        "doubt.loose": float(context.trait.is_loose),
        "doubt.unchecked": math.tanh(unchecked),
        "doubt.one_of_many": math.tanh(max(len(traits) - 1, 0) / 2),
    }
