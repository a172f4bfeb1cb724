"""What a search asks, as it goes, about the description that it is looking for."""

import numpy as np

from dialog.deciding.unknowns import suspects, unknowns
from dialog.state.moment import Moment
from grounder.candidates import Candidates, Floats
from grounder.meaning import Description, Family
from world.maps import Points
from world.scene import Thing


def is_found(moment: Moment, wanted: Description) -> bool:
    """Beyond doubt, so that looking on could change nothing."""
    belief, needs_all = moment.situation.believe(wanted), wanted.having(Family.RANK) or wanted.quantifier == "all"
    if not belief.is_seen or needs_all or (moment.seen and moment.seen.is_doubtful(belief.top[0])):
        return False
    return not unknowns(moment.situation, moment.seen, wanted)


def has_lead(moment: Moment, wanted: Description) -> bool:
    """A thing of a known kind is worth stopping for only if the robot may ask whether the word is a synonym."""
    situation, seen = moment.situation, moment.seen
    if not (open_words := unknowns(situation, seen, wanted)):
        return situation.believe(wanted).is_seen
    found = ((thing, one.word) for one in open_words for thing, _ in suspects(situation, seen, one, wanted))
    return any(moment.may_ask or thing.kind in (None, word) for thing, word in found)


def worth_a_closer_look(moment: Moment, wanted: Description) -> list[Thing]:
    looks = [moment.situation.graph.ground(part.only(Family.COLOUR)) for part in wanted.parts()]
    fitting = {thing.id for found in looks if found.is_seen for thing in found.candidates.things}
    return [thing for thing in moment.seen.percepts.doubtful if thing.id in fitting] if moment.seen else []


def promise(moment: Moment, wanted: Description, points: Points) -> Floats:
    """Of each point, by where the words point: "behind the table" is searched first."""
    if not (where := wanted.only(Family.RELATION, Family.BETWEEN, Family.SIDE)).traits:
        return np.zeros(len(points))
    spots = Candidates.of([Thing("", None, x, y) for x, y in points.tolist()])
    return moment.situation.graph.score_spots(where._replace(number=0), spots).fit
