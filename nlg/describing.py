"""Inverse semantics: the plainest phrase that the grounder itself resolves to one thing.

Geometry proposes phrases that a person could check. Each is then grounded, and kept only if it works.
"""

from itertools import islice, pairwise

from grounder import phrasebook as say
from grounder.belief import Belief, believe
from grounder.building import PLACE, spoken
from grounder.meaning import Description, Family
from grounder.parsing.tree import Tree
from grounder.situation import Situation
from nlg.glancing import GLANCE, STARE, Eye
from nlg.proposing import Portrait
from world.scene import Thing

CLEAR = 0.9  # the belief that a description must earn
MOST_TRIES = 14
_LABELS = {"COLOUR", "KIND"}


def describe(situation: Situation, thing: Thing, *, by_name: bool = False) -> str | None:
    """None if words can't single it out. With `by_name`, a proper name is never passed over for the kind."""
    trees = (phrase_for(situation, thing, eye, by_name=by_name) for eye in (GLANCE, STARE))
    return next((tree.text for tree in trees if tree), None)


def phrase_for(
    situation: Situation, thing: Thing, eye: Eye, *, by_name: bool = True, plainly: bool = False
) -> Tree | None:
    by_name = by_name and bool(thing.names)

    def search() -> Tree | None:
        proposals = islice(Portrait(situation, thing, eye, by_name=by_name).phrases(plainly=plainly), MOST_TRIES)
        return next((tree for tree in proposals if _singles_out(situation, tree, thing)), None)

    key = ("describe", thing, eye, by_name, plainly, situation.parser)
    return situation.graph.remembered(key, search, lambda _: 0)


def name(situation: Situation, thing: Thing, *, by_name: bool = False) -> str:
    """The best that can be said of a thing, even where it fits others too."""
    if thing.kind == PLACE:
        return spoken(thing.id)
    return describe(situation, thing, by_name=by_name) or f"that {say.noun_for(thing).text}"


def lasting_name(situation: Situation, thing: Thing, *, by_name: bool = False) -> str:
    """One that will still be true once the robot has moved, or that says it won't."""
    graph, proposals = situation.graph, islice(Portrait(situation, thing, STARE, by_name=by_name).phrases(), MOST_TRIES)
    lasting = (tree for tree in proposals if not graph.turns_on_pose(say.meaning(tree)))
    if tree := next((tree for tree in lasting if _singles_out(situation, tree, thing)), None):
        return tree.text
    text = describe(situation, thing, by_name=by_name)
    return f"{text} as seen from here" if text else name(situation, thing)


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
    """As "the nearest red cube" and "the cube next to the plant" have, while their labels mean nothing else.

    These need no parsing, which would take most of a question's time.
    """
    senses, leaves = situation.parser.vocabulary.senses, list(tree.leaves())
    traits = [trait for part in meant.parts() for trait in part.without(Family.COLOUR, Family.KIND).traits]
    labels = [leaf for leaf in leaves if leaf.label in _LABELS]
    joins = [f"{one.word} {after.word}" for one, after in pairwise(leaves) if {one.label, after.label} & _LABELS]
    return (
        len(traits) <= 1
        and all(
            trait.family == Family.RANK or (trait.family, trait.symbol) == (Family.RELATION, "near") for trait in traits
        )
        and all({sense[:2] for sense in senses(leaf.word)} == {(leaf.label, leaf.meaning)} for leaf in labels)
        and not any(map(senses, joins))
    )
