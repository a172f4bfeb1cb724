"""What a task leaves in the discourse, for the next one to refer to."""

from collections.abc import Iterable
from typing import TypeVar

from dialog.deciding.attempt import Attempt
from dialog.state.discourse import Discourse, Taught
from dialog.state.lessons import EditRooms, Feedback, Learn, Lesson
from dialog.state.plan import MOST_STEPS
from dialog.state.steps import LookFor
from dialog.state.topic import Choice
from grounder.acts import Role
from grounder.cues import Cue

Item = TypeVar("Item")


def remembered(attempt: Attempt) -> Discourse:
    task, topic, steps, focus = attempt.task, attempt.topic, tuple(attempt.steps), attempt.focus
    discourse = with_lessons(attempt.discourse, attempt.lessons, focus[0].id if focus else "")
    if any(isinstance(step, LookFor) for step in steps):  # "that" is no longer what it was
        discourse, topic = discourse._replace(taught=None), topic._replace(focus=(), described=None)
    if Cue.IN_PERSON in task.clause.cues:  # in "go and see if it is in the lab", "it" is not the lab
        focus = ()
    if focus or (task.clause.target and task.clause.act.is_a(Role.VARIABLE)):  # asked about, though none was found
        topic = topic._replace(focus=focus, described=task.said or task.clause.target, passed_over=task.passed_over)
    if attempt.belief and len(focus) == 1:
        topic = topic._replace(choice=Choice(attempt.belief, focus[0], task.searched_from or attempt.pose))
    if (task.clause.target or steps) and not task.steps:
        topic = topic._replace(last=task)
    if any(isinstance(lesson, EditRooms) for lesson in attempt.lessons):  # a room's id may now be another's
        topic = topic._replace(focus=focus, described=None, choice=None, last=None)
    if steps and not (task.steps or task.searched_from or Cue.INSTEAD in task.clause.cues):  # none of which begins anew
        departures = _abridged((*topic.departures, attempt.pose)) if topic.has_travelled else (attempt.pose,)
        travels = any(step.travels for step in steps)
        topic = topic._replace(began_at=attempt.pose, departures=departures if travels else topic.departures)
    if steps:
        recent = (*topic.steps, *steps)[-MOST_STEPS:]
        topic = topic._replace(steps=recent, command_steps=_abridged(topic.steps_so_far + steps), is_mid_command=True)
    return discourse._replace(topic=topic)


def _abridged(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """The first and the latest, since a patrol may have no end."""
    return items if len(items) <= 2 * MOST_STEPS else items[:MOST_STEPS] + items[-MOST_STEPS:]


def with_lessons(discourse: Discourse, lessons: Iterable[Lesson], thing_id: str) -> Discourse:
    for lesson in (one for one in lessons if not isinstance(one, Feedback)):
        taught = Taught(lesson.entries[0].word, thing_id) if isinstance(lesson, Learn) else None
        discourse = discourse._replace(taught=taught, has_learned=True)
    return discourse
