"""Inverse semantics: the plainest phrase that the grounder itself resolves to one thing.

Geometry proposes phrases that a person could check. Each is then grounded, and kept only if it works.
"""

from itertools import islice

from grounder import phrasebook as say
from grounder.belief import Belief, believe
from grounder.building import PLACE, with_article
from grounder.meaning import Description, Family
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from nlg.glancing import GLANCE, STARE, Eye
from nlg.proposing import Portrait
from world.scene import Thing

CLEAR = 0.9  # the belief that a description must earn
MOST_TRIES = 14


def describe(situation: Situation, thing: Thing) -> str | None:
    """None if words can't single it out."""
    tree = phrase_for(situation, thing, GLANCE, by_name=False) or phrase_for(situation, thing, STARE, by_name=False)
    return tree.text if tree else None


def phrase_for(
    situation: Situation, thing: Thing, eye: Eye, *, by_name: bool = True, plainly: bool = False
) -> Tree | None:
    by_name = by_name and bool(thing.names)

    def search() -> Tree | None:
        proposals = islice(Portrait(situation, thing, eye, by_name=by_name).phrases(plainly=plainly), MOST_TRIES)
        return next((tree for tree in proposals if _singles_out(situation, tree, thing)), None)

    key = ("describe", thing, eye, by_name, plainly, situation.parser)
    return situation.graph.remembered(key, search, lambda _: 0)


def name(situation: Situation, thing: Thing) -> str:
    """The best that can be said of a thing, even where it fits others too."""
    if thing.kind == PLACE:
        return with_article(thing.id)
    return describe(situation, thing) or f"that {say.noun_for(thing).text}"


def lasting_name(situation: Situation, thing: Thing) -> str:
    """One that will still be true once the robot has moved, or that says it won't."""
    graph, proposals = situation.graph, islice(Portrait(situation, thing, STARE).phrases(), MOST_TRIES)
    lasting = (tree for tree in proposals if not graph.turns_on_pose(say.meaning(tree)))
    if tree := next((tree for tree in lasting if _singles_out(situation, tree, thing)), None):
        return tree.text
    return f"{text} as seen from here" if (text := describe(situation, thing)) else name(situation, thing)


def is_clear(belief: Belief, thing: Thing) -> bool:
    return bool(belief.ranked) and belief.top[0].id == thing.id and belief.top[1] >= CLEAR


def _singles_out(situation: Situation, tree: Tree, thing: Thing) -> bool:
    """As a listener would: from the words, through every reading that the parser finds in them."""
    grounding = situation.graph.ground(meant := say.meaning(tree))
    if not grounding.is_seen or grounding.candidates.things[grounding.scores.argmax()].id != thing.id:
        return False
    if _has_one_reading(situation, tree, meant):
        return is_clear(situation.believe(meant), thing)
    readings = [reading for reading in situation.parser.read(tree.text) if reading.is_safe]
    heard = [(one.cost, one.clauses[0].target) for one in readings if len(one.clauses) == 1 and one.clauses[0].target]
    return bool(heard) and is_clear(believe(situation.graph, heard), thing)


def _has_one_reading(situation: Situation, tree: Tree, meant: Description) -> bool:
    """As "the nearest red cube" has, while its labels mean nothing else. Parsing is most of a question's time."""
    labels = [leaf for leaf in tree.leaves() if leaf.label in ("COLOUR", "KIND")]
    rest, senses = meant.without(Family.COLOUR, Family.KIND).traits, situation.parser.vocabulary.senses
    words = tree.text.split()
    return (
        bool(labels)
        and all(trait.family == Family.RANK and trait.rank == 1 and not trait.landmarks for trait in rest)
        and all({sense[:2] for sense in senses(leaf.word)} == {(leaf.label, leaf.meaning)} for leaf in labels)
        and not any(senses(" ".join(words[start:])) for start in range(len(words) - len(labels[-1].word.split())))
    )
