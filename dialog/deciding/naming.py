"""Tells "call that the night round", which names a mission, from "call that Bob", which names a thing."""

from dialog.state.discourse import Discourse
from dialog.state.plan import Condition, Loop, Repeat, Task, nodes_of
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Family, Trait, just
from grounder.parsing.grammar import english
from grounder.parsing.parser import Reading
from nlg.replies import Say
from world.errors import BadInput

_THAT = just(Trait(Family.PRONOUN, "it"))


def with_mission_named(tasks: list[Task], reading: Reading, discourse: Discourse) -> list[Task]:
    """The lesson goes first, since the orders beside it may never end."""
    if not tasks or (clause := tasks[-1].clause).act is not Act.NAME or clause.target != _THAT or clause.negated:
        return tasks
    if orders := tasks[:-1]:
        wording, size = _before_the_name(reading), len(orders)
        is_steered = any(task.clause.act.is_a(Role.STEERING) for task in orders)
    else:
        nodes = list(nodes_of(discourse.command)) if discourse.command else []
        wording, size = discourse.wording, sum(isinstance(node, Task) for node in nodes)
        is_steered = any(isinstance(node, Condition | Loop | Repeat) for node in nodes)
        if (last := discourse.topic.last) and last.clause.act.is_a(Role.INQUIRY) and last not in nodes:
            is_steered, size = False, min(size, 1)  # something else has been spoken of since
    sounds_like_one = any(english().lists(word, "MISSION_NOUN") for word in clause.word.split())
    has_no_thing = size and not orders and not discourse.topic.focus and Cue.THIS not in clause.cues
    is_likely = sounds_like_one or is_steered or has_no_thing or (Cue.SAVED in clause.cues and size > 1)
    if not (Cue.MISSION in clause.cues or (size and is_likely and Cue.A not in clause.cues)):
        return tasks
    if not wording:
        raise BadInput(Say.NOTHING_TO_NAME())
    return [Task(Clause(Act.DEFINITION, word=clause.word, text=wording.strip().rstrip(".!"))), *orders]


def _before_the_name(reading: Reading) -> str:
    trees = list(reading.trees)
    while trees and (trees.pop().meaning or Clause(Act.LINK)).act is not Act.NAME:
        continue
    while trees and (trees[-1].meaning or Clause(Act.LINK)).act is Act.LINK:
        trees.pop()
    words = " ".join(leaf.word for tree in trees for leaf in tree.leaves())
    return words.replace(" ,", ",").replace(" .", ".")
