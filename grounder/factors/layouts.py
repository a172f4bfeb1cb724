"""Words whose sense turns on how things stand around the viewer: "the middle one on the left", "the front row"."""

from collections.abc import Callable

import numpy as np

from grounder.candidates import Spots
from grounder.cues import LATERAL
from grounder.factors.context import SceneReader, principal_axis, seen_from
from grounder.meaning import GATES, SEVERAL, Description, Family, Trait

ASTERN = 1.75  # radians off the viewer's heading
STRAIGHT = 0.85  # by `principal_axis`


def as_laid_out(phrase: Description, scene: SceneReader) -> Description:
    """The phrase in the sense that the scene gives it. Among walls, the factors for boxes choose a viewpoint."""
    if not phrase.having(Family.SIDE, Family.RANK) or (scene.has_boxes() and scene.interior().is_indoors):
        return phrase

    def spots_of(*traits: Trait) -> Spots:
        found = scene.ground((phrase.members or phrase).only(*GATES).plus(*traits)._replace(number=SEVERAL))
        return seen_from(scene.viewer(""), found.candidates.spots[found.fit > 0.15])

    phrase = _fore_and_aft(phrase, spots_of)
    if phrase.shape or phrase.within:
        return phrase
    return _along_the_middle(_middle_of_a_side(_down_a_side(phrase, spots_of), spots_of), spots_of)


def _fore_and_aft(phrase: Description, spots_of: Callable[..., Spots]) -> Description:
    """With things on both sides of the robot, those "in front" are ahead of it, and "the back row" is behind it."""
    sides = [side for side in phrase.having(Family.SIDE) if side.symbol in ("front", "back") and not side.view]
    if len(sides) != 1 or phrase.within:
        return phrase
    behind = np.abs(np.angle(spots_of())) > ASTERN
    rest = phrase._replace(traits=phrase.traits - {*sides})
    if sides[0].symbol == "back":
        is_of_a_row = phrase.shape or phrase.having(Family.MIDDLE)
        return rest.plus(Trait(Family.SIDE, "astern")) if is_of_a_row and behind.sum() > 2 else phrase
    return rest.plus(Trait(Family.SIDE, "ahead")) if behind.any() and not behind.all() else phrase


def _down_a_side(phrase: Description, spots_of: Callable[..., Spots]) -> Description:
    """ "The farthest cone on the right" is the rightmost, unless the cones on the right run off into the distance."""
    for rank in phrase.having(Family.RANK):
        if rank.is_loose and rank.symbol in LATERAL:
            side = Trait(Family.SIDE, rank.symbol, view=rank.view or "robot")
            spots = spots_of(side)
            if len(spots) > 1 and (np.ptp(spots.real) > 3 * np.ptp(spots.imag) or leads_away(spots, 0.97)):
                meant = {side._replace(view=rank.view), Trait(Family.RANK, "far", rank=rank.rank)}
                return phrase._replace(traits=phrase.traits - {rank} | meant)
    return phrase


def _middle_of_a_side(phrase: Description, spots_of: Callable[..., Spots]) -> Description:
    """ "The middle cone on your left" is the middle one of the cones on your left."""
    sides = phrase.having(Family.SIDE)
    if len(sides) != 1 or phrase.number != 1 or [one.symbol for one in phrase.having(Family.MIDDLE)] != [""]:
        return phrase
    side = sides[0]
    if side.symbol in LATERAL and not side.view:
        side = side._replace(view="robot")
    spots = spots_of(side)
    is_a_row = len(spots) % 2 == 1 and principal_axis(spots)[1] > STRAIGHT
    if len(spots) < 3 or not (is_a_row or side.symbol in ("ahead", "astern")):
        return phrase
    alike = phrase.only(*GATES)._replace(number=SEVERAL)
    whole = alike if is_a_row or len(spots) == 3 else Description(number=SEVERAL, shape="row", members=alike)
    return phrase.without(Family.SIDE)._replace(within=whole.plus(side))


def _along_the_middle(phrase: Description, spots_of: Callable[..., Spots]) -> Description:
    """ "The second cone in the middle column" counts along one column, where there are cones enough for three."""
    middles = [one for one in phrase.having(Family.MIDDLE) if one.symbol]
    if not (middles and phrase.having(Family.RANK)) or len(spots_of()) < 9:
        return phrase
    shape, alike = "row" if middles[0].symbol == "depth" else "column", phrase.only(*GATES)._replace(number=SEVERAL)
    whole = Description(number=SEVERAL, shape=shape, members=alike).plus(Trait(Family.MIDDLE))
    return phrase.without(Family.MIDDLE)._replace(within=whole)


def leads_away(local: Spots, share: float = 0.88) -> bool:
    """Whether this share of the spots' spread is in their distance from the viewer."""
    return bool(np.ptp(np.abs(local)) > share * np.ptp(principal_axis(local)[0]))
