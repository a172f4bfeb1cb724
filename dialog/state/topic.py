"""What has lately been spoken of and done, for "it", "the other one" and "go back"."""

from typing import NamedTuple

from dialog.state.plan import Task
from dialog.state.steps import Step
from grounder.belief import Belief
from grounder.meaning import Description
from nlg.replies import Sentence
from world.geometry import Pose
from world.scene import Thing


class Choice(NamedTuple):
    belief: Belief
    chosen: Thing
    made_from: Pose


class Topic(NamedTuple):
    focus: tuple[Thing, ...] = ()  # what "it" or "them" would mean
    described: Description | None = None  # how the focus was worded, or what was asked after in vain
    passed_over: tuple[Thing, ...] = ()  # the rivals that it was chosen from
    choice: Choice | None = None  # for "why?"
    last: Task | None = None  # the latest order or question, which a fragment may vary
    steps: tuple[Step, ...] = ()  # the latest that were taken, oldest first
    command_steps: tuple[Step, ...] = ()  # those of the latest command that took any
    is_mid_command: bool = False  # and that command is the one being decided
    began_at: Pose | None = None  # where the latest task with steps began
    departures: tuple[Pose, ...] = ()  # each spot that was left, in the latest command that travelled
    findings: tuple[Sentence, ...] = ()  # answers that are being brought back

    def between_commands(self) -> "Topic":
        return self._replace(is_mid_command=False, findings=())

    @property
    def steps_so_far(self) -> tuple[Step, ...]:
        return self.command_steps if self.is_mid_command else ()

    @property
    def has_travelled(self) -> bool:
        return any(step.travels for step in self.steps_so_far)
