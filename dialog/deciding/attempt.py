"""One try at one task. A handler fills it with steps, sentences and lessons, or returns what holds it up."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from dialog.deciding.seeking import sighted
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question, Refusal
from dialog.state.lessons import Lesson
from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.steps import LookFor, Step
from dialog.state.topic import Topic
from grounder.acts import Act, Role
from grounder.belief import Belief, believe
from grounder.meaning import Clause, Description
from grounder.situation import Situation
from nlg.describing import lasting_name, name
from nlg.replies import Sentence
from world.geometry import Pose
from world.scene import Thing

Hitch = Question | Refusal | LookFor


class Truth(NamedTuple):
    passed: bool
    claim: str  # what would have it pass: "there is nobody in the lab"


@dataclass
class Attempt:
    task: Task
    errand: Errand
    discourse: Discourse  # as it stands when the task's time comes
    moment: Moment  # likewise
    foreseen_from: Pose | None = None  # where the robot is now, if that time is yet to come
    steps: list[Step] = field(default_factory=list)
    omitted: list[Step] = field(default_factory=list)  # since the user has said to skip them
    says: list[Sentence] = field(default_factory=list)
    caveats: list[Sentence] = field(default_factory=list)  # what could not be checked
    worries: list[Sentence] = field(default_factory=list)  # reasons to ask before moving
    lesson_checks: list[Sentence] = field(default_factory=list)  # what to ask before its lessons are saved
    lessons: list[Lesson] = field(default_factory=list)
    belief: Belief | None = None
    focus: tuple[Thing, ...] = ()
    halts: bool = False
    ends_plan: bool = False
    verdict: Truth | None = None  # of a test
    told: str = ""  # how a task with no steps is announced, after "I'll"
    may_change: bool = False  # what it means depends on where the robot gets to, or on what it sees

    @property
    def situation(self) -> Situation:
        return self.moment.situation

    @property
    def pose(self) -> Pose:
        return self.moment.pose

    @property
    def topic(self) -> Topic:
        return self.discourse.topic

    @property
    def as_said(self) -> Situation:
        """A search moves the robot, but "on the left" keeps the meaning that it had."""
        return self.moment.at(self.task.searched_from or self.pose).situation

    def believe(self, description: Description) -> Belief:
        """The one probability: the policy goes by it, and the turn reports it."""
        graph, rivals = self.as_said.graph, self.task.rivals if description == self.task.clause.target else ()
        description = sighted(self.moment, description, is_asked_about=self.task.clause.act.is_a(Role.SIGHTED))
        self.belief = believe(graph, [(0.0, description), *rivals]).capped(self.task.trust)
        if self.foreseen_from or self.errand.is_announced:
            self.may_change |= graph.turns_on_pose(self.belief.description)
        return self.belief

    def aside(self) -> "Attempt":
        """For grounding a description that the task is not mainly about."""
        return replace(self, belief=None, focus=())

    def name(self, thing: Thing, *, by_name: bool = False) -> str:
        """A later step is announced before the robot sets off, when "the nearest" would be taken two ways."""
        if self.foreseen_from and self.foreseen_from != self.pose:
            return lasting_name(self.moment.at(self.foreseen_from).situation, thing, by_name=by_name)
        return name(self.situation, thing, by_name=by_name)

    def take(self, *steps: Step) -> Hitch | None:
        """Nothing holds up this or `say`, so a handler may end by returning either."""
        self.steps += steps
        return None

    def say(self, sentence: Sentence) -> Hitch | None:
        self.says.append(sentence)
        return None


Handler = Callable[[Attempt, Clause], Hitch | None]
AnyHandler = TypeVar("AnyHandler", bound=Handler)
HANDLERS: dict[Act, Handler] = {}


def handles(*acts: Act) -> Callable[[AnyHandler], AnyHandler]:
    def register(handler: AnyHandler) -> AnyHandler:
        if taken := HANDLERS.keys() & acts:
            raise ValueError(f'The act "{min(taken)}" has two handlers.')
        HANDLERS.update(dict.fromkeys(acts, handler))
        return handler

    return register


def ask(*says: Sentence) -> Question:
    return Question(About.OPEN, says)


def refuse(*says: Sentence) -> Refusal:
    return Refusal(says)
