"""A line on its way to being carried out, and what may hold it up."""

from enum import Enum, auto
from typing import NamedTuple

from dialog.state.lessons import CarryOver
from dialog.state.plan import Plan, Series, Task, first_of, mapped, tasks_of
from dialog.state.skip import Skip
from dialog.state.topic import Topic
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Description
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.parsing.tree import Note
from nlg.questions import Option
from nlg.replies import Sentence
from world.scene import Thing


class Errand(NamedTuple):
    plan: Plan = Series()  # what is left of it
    topic: Topic = Topic()  # its own, so that a question put in mid-drive can't change what its "it" means
    doubts: tuple[Note, ...] = ()  # words that were not understood
    passed_over: tuple[str, ...] = ()  # chat that was taken to have no bearing
    mood: Mood = Mood.PLAIN
    marks: frozenset[Mark] = frozenset()
    is_unsure: bool = False  # every word was read, but the whole could be taken another way
    is_addition: bool = False  # "then go to the door" waits for whatever is under way
    is_confirmed: bool = False
    is_announced: bool = False  # it has been rehearsed, and said back
    caveats: tuple[Sentence, ...] = ()  # that were said with that
    wording: str = ""  # the line that it was made of
    lately_said: tuple[tuple[Clause, str], ...] = ()  # by each task of a loop, which speaks again only of a change
    skips: frozenset[str] = frozenset()  # the keys of the steps that the user has said to leave out
    addition: "Errand | None" = None  # the one that waits for this

    @property
    def tasks(self) -> list[Task]:
        return list(tasks_of(self.plan))

    @property
    def only_asks(self) -> bool:
        return bool(tasks := self.tasks) and all(task.clause.act.is_a(Role.INQUIRY) for task in tasks)

    def with_task(self, old: Task, new: Task) -> "Errand":
        """In each round of a repeat too, but not where the same words were merely said twice."""
        return self._replace(plan=mapped(self.plan, lambda task: new if task is old else task))

    def without(self, skip: Skip) -> "Errand":
        (first, rest), plan, keys = first_of(self.plan) or (None, self.plan), self.plan, self.skips | skip.keys
        if skip.step and isinstance(first, Task) and first.steps and skip.is_about(first.steps[0]):
            plan = Series((first._replace(clause=first.clause.cued(Cue.DISMISSED)), rest))
        elif skip.step:  # it is one room of an exploration, or has not been begun
            keys |= {skip.step.key}
        return self._replace(plan=plan, skips=keys, addition=self.addition and self.addition.without(Skip(keys)))

    def confirmed(self) -> "Errand":
        return self._replace(plan=mapped(self.plan, lambda task: task._replace(trust=1.0)), is_confirmed=True)

    def followed_by(self, later: "Errand") -> "Errand":
        return self._replace(addition=self.addition.followed_by(later) if self.addition else later)


class About(Enum):
    WHICH = auto()  # one of the pool
    MEANING = auto()  # likewise, and the answer teaches the word
    DETAIL = auto()  # an amount or a direction that the task lacks
    CONFIRM = auto()  # the errand as a whole
    SIGNAL = auto()  # word that the errand may go on
    OPEN = auto()  # nothing waits on the answer


class Question(NamedTuple):
    about: About
    says: tuple[Sentence, ...] = ()  # ahead of any options
    description: Description = Description()
    pool: tuple[Thing, ...] = ()
    chances: tuple[float, ...] = ()  # of each in the pool, if options are to be chosen from it
    word: str = ""
    options: tuple[Option, ...] = ()
    has_driven: bool = False  # up to any of them, for this question or a wider one
    is_shown: bool = False  # the first option is "this one", which the robot drives up to
    spare: tuple[Thing, ...] = ()  # set aside by an answer about a whole set, whose edge may be blurred
    asides: int = 0  # lines about something else, since it was asked
    errand: Errand = Errand()  # that waits on it
    task: Task = Task(Clause(Act.NONE))  # and which part of that
    carry_over: CarryOver | None = None  # what a "yes" saves before the errand goes on

    @property
    def is_about_one(self) -> bool:
        """Whether "yes" and "no" would be about the first option."""
        return len(self.options) == 1 or self.is_shown

    @property
    def awaits_a_choice(self) -> bool:
        return bool(self.options) or self.about is About.CONFIRM

    def followed_by(self, later: Errand) -> "Question":
        return self._replace(errand=self.errand.followed_by(later))


class Refusal(NamedTuple):
    says: tuple[Sentence, ...]
    offer: Errand | None = None  # what a "yes" would have done instead
