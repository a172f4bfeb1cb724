"""Proactive symbol grounding (Arkin and Howard 2018): phrases are built bottom-up and grounded before anyone says them.

The paper samples phrases at random. Here the likeliest to be said comes first.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from random import Random

import numpy as np

from grounder import phrasebook as say
from grounder.candidates import nearest
from grounder.lexicon import builtin
from grounder.meaning import Description, Family
from grounder.parsing.tokens import tokenise
from grounder.parsing.tree import Tree
from grounder.situation import Situation

MOST_PHRASES = 1200
MOST_NOUNS = 200
FADING = 0.7  # how much of its salience a word keeps from one utterance to the next
FIELD_OF_VIEW, SIGHT = 0.7, 6.0  # radians either side, and metres
_HABITUAL = (Family.KIND, Family.COLOUR, Family.RANK, Family.SIDE, Family.RELATION)
_RELATIONS = ("near", "nearest", "behind", "front")


class Habits:
    """What this user tends to say, and has said lately."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[Family, str]] = Counter()
        self.recent: dict[tuple[Family, str], float] = {}

    def note(self, description: Description, *, recent: bool = True) -> None:
        said = [(trait.family, trait.symbol) for part in description.parts() for trait in part.traits]
        said = [pair for pair in said if pair[0] in _HABITUAL]
        self.counts.update(said)
        if recent:
            self.recent = {pair: weight * FADING for pair, weight in self.recent.items() if weight > 0.05}
            self.recent |= dict.fromkeys(said, 1.0)

    def merit(self, family: Family, symbol: str) -> float:
        return 0.5 * math.log1p(self.counts[family, symbol]) + 2 * self.recent.get((family, symbol), 0.0)

    def words_for(self, kind: str) -> list[str]:
        """The kind's own label, and this user's synonyms for it."""
        symbol = builtin.kinds().symbol
        used = (word for family, word in self.counts if family == Family.KIND)
        return [kind, *(word for word in used if word != kind and symbol(word) == symbol(kind))]


def grounded_phrases(
    situation: Situation, habits: Habits, typed: str = "", shuffle: Random | None = None
) -> Iterator[Tree]:
    """Grounds and yields one noun phrase at a time. `shuffle` gives the paper's order: random, level by level."""
    words = tokenise(typed)[-6:]
    order, queue = count(), list[tuple[float, int, float, Tree, Tree | None]]()

    def offer(merit: float, level: int, noun_phrase: Tree, head: Tree | None = None) -> None:
        echoed = sum(
            any(own.startswith(word) for own in noun_phrase.text.split()[1:]) for word in words if len(word) > 1
        )
        priority = level + shuffle.random() if shuffle else -(merit + 3 * echoed)
        heapq.heappush(queue, (priority, next(order), merit, noun_phrase, head))

    for merit, noun in _nouns(situation, habits):
        offer(merit, 0, say.the(noun), noun)
    for _ in range(MOST_PHRASES):
        if not queue:
            return
        _, _, merit, noun_phrase, head = heapq.heappop(queue)
        found = situation.graph.ground(say.meaning(noun_phrase))
        if head and found.candidates.total > 1:
            for extra, longer in _refinements(situation, habits, head):
                offer(merit + extra, 1, longer)
        yield noun_phrase


def _nouns(situation: Situation, habits: Habits) -> list[tuple[float, Tree]]:
    things, robot = situation.graph.everything(), situation.scene.robot
    local = (things.spots - complex(robot.x, robot.y)) * np.exp(-1j * robot.yaw)
    in_view = (np.abs(np.angle(local)) <= FIELD_OF_VIEW) & (np.abs(local) <= SIGHT)
    salience: dict[tuple[str, str | None], float] = defaultdict(float)
    for thing, merit in zip(things.things, (1.5 * in_view - 0.3 * np.log1p(np.abs(local))).tolist(), strict=True):
        for look in {(thing.kind, thing.colour), (thing.kind, None)} if thing.kind else ():
            salience[look] = max(salience.get(look, -math.inf), merit)
    merits = [
        (merit + habits.merit(Family.KIND, word) + habits.merit(Family.COLOUR, colour or ""), word, colour or "")
        for (kind, colour), merit in salience.items()
        for word in habits.words_for(kind)
    ]
    return [(merit, say.noun(word, colour)) for merit, word, colour in sorted(merits, reverse=True)[:MOST_NOUNS]]


def _refinements(situation: Situation, habits: Habits, noun: Tree) -> Iterator[tuple[float, Tree]]:
    """The ways to narrow down an ambiguous noun, each with its log odds beside the bare noun."""
    for axis in ("near", "far", "left", "right"):
        yield habits.merit(Family.RANK, axis) - 1.5, say.ranked(noun, axis)
        yield habits.merit(Family.RANK, axis) - 4.0, say.ranked(noun, axis, 2)
    for side in ("left", "right"):
        yield habits.merit(Family.SIDE, side) - 1.5, say.zoned(noun, side)
    own, everything = situation.graph.ground(noun.meaning).candidates, situation.graph.everything()
    robot = situation.scene.robot
    closest = own.spots[np.argsort(np.abs(own.spots - complex(robot.x, robot.y)))[:3]]
    neighbours = everything.things[nearest(closest, everything.spots, 2)[:, -1]]
    for mark in dict.fromkeys(say.the(say.noun_for(thing)) for thing in neighbours):
        for number, relation in enumerate(_RELATIONS):
            yield habits.merit(Family.RELATION, relation) - 2.5 - 0.5 * number, say.related(noun, relation, mark)
