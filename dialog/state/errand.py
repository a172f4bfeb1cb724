"""An utterance on its way to being carried out, and the question that may hold it up."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from grounder.meaning import Clause, Description
from grounder.parsing.anaphora import nested
from grounder.parsing.tree import Note
from nlg.questions import THIS_ONE, Option
from world.geometry import Pose
from world.scene import Thing


class Task(NamedTuple):
    clause: Clause
    rivals: tuple[tuple[float, Description], ...] = ()  # other readings of its target, with their extra cost
    said: Description | None = None  # the target as it was worded, once an answer has replaced it


class Errand(NamedTuple):
    text: str
    tasks: tuple[Task, ...]
    doubts: tuple[Note, ...] = ()  # words that were not understood
    passed_over: tuple[str, ...] = ()  # chat that was taken to have no bearing
    unsure: bool = False  # every word was read, but the whole could be taken another way
    trust: float = 1.0  # that it was read as it was meant, which scales the belief that a turn reports
    confirmed: bool = False
    is_addition: bool = False  # "then go to the door" waits for whatever is under way
    searched_from: Pose | None = None  # where it was said, once its first task has been searched for
    done: tuple[Task, ...] = ()  # those that came before that search

    def whole(self) -> "Errand":
        return self._replace(tasks=self.done + self.tasks, done=(), searched_from=None)

    def with_task(self, index: int, task: Task) -> "Errand":
        return self._replace(tasks=(*self.tasks[:index], task, *self.tasks[index + 1 :]))

    def followed_by(self, later: "Errand") -> "Errand":
        return self._replace(
            tasks=self.tasks + later.tasks, doubts=self.doubts + later.doubts, unsure=self.unsure or later.unsure
        )

    def settling(self, index: int, asked: Description, answer: Description) -> "Errand":
        """With the answer in place of the description that was asked about, wherever that stands in the task."""
        clause, rivals, said = self.tasks[index]
        if asked == clause.target or any(asked == rival for _, rival in rivals):
            return self.with_task(index, Task(clause._replace(target=answer), said=said or asked))
        return self.with_task(index, _rewritten(self.tasks[index], lambda part: answer if part == asked else part))

    def rewritten(self, change: Callable[[Description], Description]) -> "Errand":
        return self._replace(tasks=tuple(_rewritten(task, change) for task in self.tasks))


class Question(NamedTuple):
    """which: one of `pool`. meaning: likewise, and the answer teaches `word`. confirm: the errand as a whole.
    detail: an amount or a direction that the task lacks.
    """

    about: Literal["which", "meaning", "confirm", "detail"]
    errand: Errand
    step: int = 0  # which of its tasks
    description: Description = Description()
    pool: tuple[Thing, ...] = ()
    options: tuple[Option, ...] = ()
    word: str = ""
    spare: tuple[Thing, ...] = ()  # set aside by an answer about a whole set, whose edge may be blurred

    @property
    def is_about_one(self) -> bool:
        """Whether "yes" and "no" would be about the first option."""
        return len(self.options) == 1 or [option.text for option in self.options[:1]] == [THIS_ONE]


def rewritten(description: Description, change: Callable[[Description], Description]) -> Description:
    """With `change` made to the outermost parts that it alters."""
    changed = change(description)
    return changed if changed != description else nested(description, lambda part: rewritten(part, change))


def _rewritten(task: Task, change: Callable[[Description], Description]) -> Task:
    target, other = (part and rewritten(part, change) for part in (task.clause.target, task.clause.other))
    rivals = tuple((cost, rewritten(rival, change)) for cost, rival in task.rivals)
    return Task(task.clause._replace(target=target, other=other), rivals, task.said)
