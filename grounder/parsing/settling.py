"""Puts together what the words of a description say only jointly, such as "second" and "from the left"."""

from functools import lru_cache

from grounder.meaning import FILTERS, GATES, NOUNS, SEVERAL, Description, Family, Trait

OPPOSITE = {"left": "right", "front": "back", "top": "bottom", "near": "far", "north": "south", "east": "west"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
_ONWARD = ("left", "right", "behind", "front")
_AROUND_A_PERSON = {
    "front": "ahead",
    "behind": "astern",
    "near": "near",
    "far": "far",
    "left": "left",
    "right": "right",
}


@lru_cache(maxsize=4096)
def settled(description: Description, view: str = "") -> Description:
    """The description in the grounder's own terms. An "origin" that nothing counts from stays in, as a loose end."""
    view = next((trait.symbol for trait in description.having(Family.VIEW) if trait.symbol), view)
    kept = (trait for trait in description.traits if trait.family not in (Family.VIEW, Family.SCENE))
    traits = [_settled(trait, view) for trait in kept if not _is_anywhere(trait)]
    # With no table in the world, "on the left of the table" most likely means the whole scene, but that is unchecked.
    traits += [Trait(Family.QUALITY, trait.symbol) for trait in description.having(Family.SCENE) if trait.symbol]
    whole = description._replace(
        traits=frozenset(traits),
        members=description.members and settled(description.members, view),
        within=description.within and settled(description.within, view),
    )
    for holder in whole.having(Family.RELATION):  # "on this row"
        whole_set = holder.landmarks[0].shape or (holder.symbol == "in" and holder.landmarks[0].is_plural)
        if holder.symbol in ("in", "on") and whole_set and not whole.within:
            whole = whole._replace(traits=whole.traits - {holder}, within=holder.landmarks[0])
    for origin in whole.having(Family.ORIGIN):
        whole = _counted_from(origin, whole)
    whole = _with_ordinal(whole._replace(traits=frozenset(map(_seen_by_a_person, whole.traits))))
    return _at_its_end(_as_set(_several_at_an_end(whole)))


def _is_anywhere(trait: Trait) -> bool:
    """So is what is "in here", unless the grammar has marked that with a view, as it does where there are rooms."""
    return bool(
        trait.symbol == "in" and trait.landmarks and trait.landmarks[0].having(Family.PERSON) and not trait.view
    )


def _settled(trait: Trait, view: str) -> Trait:
    spatial = trait.family in (*FILTERS, Family.RANK, Family.ORIGIN)
    landmarks = tuple(settled(landmark, view) for landmark in trait.landmarks)
    return trait._replace(landmarks=landmarks, view=trait.view or (view if spatial else ""))


def _counted_from(origin: Trait, whole: Description) -> Description:
    rest = whole.traits - {origin}
    open_ended = [t for t in whole.having(Family.RANK, Family.SIDE) if t.symbol in ("first", "last", "near", "far")]
    for rank in (trait for trait in open_ended if not trait.landmarks):
        reverse = rank.symbol in ("last", "far")
        if origin.landmarks:
            joined = rank._replace(family=Family.RANK, symbol="far" if reverse else "near", landmarks=origin.landmarks)
        else:
            axis = OPPOSITE.get(origin.symbol, origin.symbol) if reverse else origin.symbol
            joined = rank._replace(family=Family.RANK, symbol=axis, view=origin.view)
        return whole._replace(traits=rest - {rank} | {joined})
    if not origin.landmarks:
        side = Trait(Family.EDGE, "end") if origin.symbol == "last" else origin._replace(family=Family.SIDE)
        return whole._replace(traits=rest | {side})
    person = origin.landmarks[0].having(Family.PERSON)
    return whole._replace(traits=rest) if person and whole.having(Family.RANK) else whole


def _with_ordinal(whole: Description) -> Description:
    """ "The second ball that is closest to you" counts along the superlative."""
    ranks = whole.having(Family.RANK)
    last = next((rank for rank in ranks if rank.symbol == "last"), None)
    side = next((side for side in whole.having(Family.SIDE) if side.symbol in ("left", "right")), None)
    if last and side and whole.within:  # "the last ball on the right of the row"
        return whole._replace(traits=whole.traits - {last, side} | {last._replace(symbol=side.symbol, view=side.view)})
    ordinal = next((rank for rank in ranks if rank.symbol == "first"), None)
    scale = next((rank for rank in ranks if rank.symbol not in ("first", "last") and rank.rank == 1), None)
    beyond = [
        one
        for one in whole.having(Family.RELATION)
        if one.symbol in _ONWARD and not one.landmarks[0].having(Family.PERSON)
    ]
    if ordinal and beyond and not scale:  # "the second cone behind the box" counts from the box
        return whole._replace(
            traits=whole.traits - {ordinal} | {ordinal._replace(symbol="near", landmarks=beyond[0].landmarks)}
        )
    if not (ordinal and scale):
        return whole
    return whole._replace(traits=whole.traits - {ordinal, scale} | {scale._replace(rank=ordinal.rank)})


def _several_at_an_end(whole: Description) -> Description:
    """ "The cones on the far right" are all those on that side, and not the one that is rightmost."""
    if whole.number != SEVERAL or whole.shape or whole.quantifier:
        return whole
    ends = {rank for rank in whole.having(Family.RANK) if rank.symbol in ("left", "right") and rank.rank == 1}
    return whole._replace(traits=whole.traits - ends | {end._replace(family=Family.SIDE) for end in ends})


def _at_its_end(whole: Description) -> Description:
    """ "The back of the line" and "the left one ahead" are the very last that way. "The big group" is the biggest."""
    sides = [side for side in whole.having(Family.SIDE) if side.symbol in OPPOSITE]
    is_narrowed = (whole.within and whole.within.shape) or any(one.symbol == "ahead" for one in whole.traits)
    ends = whole.having(Family.SIZE) if whole.shape else sides if is_narrowed and whole.number == 1 else []
    if len(ends) != 1 or ends[0].symbol == "medium" or whole.having(Family.RANK, Family.MIDDLE):
        return whole
    return whole._replace(traits=whole.traits - {*ends} | {ends[0]._replace(family=Family.RANK)})


def _seen_by_a_person(trait: Trait) -> Trait:
    """ "In front of you" and "closest to me" take that person's own point of view."""
    if trait[:2] == (Family.SIDE, "back") and trait.view:  # "at your back"
        return trait._replace(symbol="astern")
    people = trait.landmarks[0].having(Family.PERSON) if len(trait.landmarks) == 1 else []
    if not people:
        return trait
    view = people[0].symbol
    if trait.family == Family.RANK:
        return trait._replace(landmarks=(), view="" if view == "robot" else view)
    if trait.family == Family.RELATION and trait.symbol in _AROUND_A_PERSON:
        return Trait(Family.SIDE, _AROUND_A_PERSON[trait.symbol], view=view)
    return trait


def _as_set(description: Description) -> Description:
    """ "Two cones side by side" are a pair, and "the cone in a row" is one of a row."""
    row, kinds = description.within, description.having(Family.KIND)
    if row and row.members and kinds and not row.members.having(*NOUNS):  # "second row, leftmost chair"
        description = description._replace(within=row._replace(members=row.members.plus(*kinds)))
    if description.members and description.within and not description.within.shape:  # "a row of the blue cones"
        members = description.members.plus(*description.within.traits)
        description = description._replace(
            members=members, within=None, number=description.number or description.within.number
        )
    if description.members and (labels := description.having(*GATES)):  # "the blue row" is a row of blue things
        description = description.without(*GATES)._replace(members=description.members.plus(*labels))
    # Few things can all be the middle.
    if description.members and (central := description.members.having(Family.MIDDLE)):
        description = description.plus(*central)._replace(members=description.members.without(Family.MIDDLE))
    if description.shape and description.members and description.members.shape:
        inner = description.members  # "a row of three cones in a line" is one set, not a set of sets
        return inner.plus(*description.traits)._replace(number=description.number or inner.number)
    together = description.having(Family.TOGETHER)
    rest = description.without(Family.TOGETHER)
    if not together or description.shape:
        return rest
    shape, members = together[0].symbol, rest.only(*GATES, Family.ELLIPSIS)._replace(number=SEVERAL)
    count = rest.number if rest.number > 1 else 2 if shape == "pair" else SEVERAL
    whole = Description(number=count, shape=shape, members=members)
    if rest.within and not rest.within.shape:  # "the nearest of the cones that are lined up"
        return rest._replace(within=whole._replace(members=rest.within))
    if rest.number == 1:
        return rest._replace(within=rest.within or whole)
    return whole.plus(*rest.without(*GATES, Family.ELLIPSIS).traits)
