"""All that a conversation remembers. Deciding is given one, and hands back the next."""

from typing import NamedTuple

from dialog.state.errand import Errand, Question
from dialog.state.pace import Pace
from dialog.state.plan import Plan
from dialog.state.steps import Step
from dialog.state.topic import Topic
from nlg.replies import Sentence
from world.geometry import Pose
from world.scene import Thing


class Taught(NamedTuple):
    word: str
    thing_id: str  # that the lesson was about, if any


class Settled(NamedTuple):
    question: Question
    chosen: Thing
    asked_from: Pose
    taught: bool


class Discourse(NamedTuple):
    start: Pose
    topic: Topic = Topic()
    question: Question | None = None  # what the next line may answer
    settled: Settled | None = None  # the latest question, while its answer can still be changed
    command: Plan | None = None  # the latest that moved the robot, for "again"
    wording: str = ""  # how it was put, in case it is given a name
    intended: tuple[Step, ...] = ()  # and what it was expected to come to
    unfinished: Errand | None = None  # what a stop left of it
    is_wary: bool = False  # since the last order there was a stop, a ban, a refusal or a line that made no sense
    has_just_barred_a_room: bool = False  # so that the bare name of an object is unlikely to go on with the rule
    ruled_out: tuple[Thing, ...] = ()  # where it has said that it won't go, and has not been sent since
    said: tuple[Sentence, ...] = ()  # the latest reply
    has_refused: bool = False  # in that reply
    delivered: tuple[tuple[str, str], ...] = ()  # the latest addressees, each with its message if it was no load
    pace: Pace = Pace()
    taught: Taught | None = None  # the latest lesson
    has_learned: bool = False  # anything that "undo" could take back
    denied: frozenset[Taught] = frozenset()  # guesses to which the user then said no
    other_buildings: frozenset[str] = frozenset()  # sites that look like this one, but the user said are not

    def stopped(self) -> "Discourse":
        """No question is left for a later "ok" to answer."""
        return self._replace(question=None, is_wary=True, has_just_barred_a_room=False)
