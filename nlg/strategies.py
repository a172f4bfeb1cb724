"""Simpler ways to ask which thing is meant, for studies to compare with Wayword's own."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice

from grounder.situation import Situation
from nlg.describing import phrase_for
from nlg.glancing import GLANCE, STARE
from nlg.questions import Option
from world.scene import Thing

MOST_LISTED = 20


class Strategy(StrEnum):
    WAYWORD = "wayword"  # whichever question should settle it soonest
    LIST = "list"  # a phrase for every candidate, as in the paper on proactive symbol grounding
    YES_NO = "yes-no"  # one candidate at a time
    NONE = "none"


def baseline(strategy: Strategy, situation: Situation, pool: Sequence[Thing]) -> tuple[Option, ...]:
    """The likeliest candidates that words can single out: all of them for a list, and otherwise one."""
    return tuple(islice(_described(situation, pool[:MOST_LISTED]), None if strategy is Strategy.LIST else 1))


def _described(situation: Situation, things: Sequence[Thing]) -> Iterator[Option]:
    for thing in things:
        if tree := phrase_for(situation, thing, GLANCE) or phrase_for(situation, thing, STARE):
            yield Option(tree.text, (thing,))
