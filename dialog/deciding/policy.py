"""Carries an errand as far as it safely goes: all of it is done, or none of it."""

from collections.abc import Callable, Sequence

from dialog.deciding import choosing, inquiries, motions, teaching
from dialog.deciding.asking import not_understood
from dialog.deciding.attempt import Attempt, Interrupted, Postponed
from dialog.state.errand import Errand, Question, Task
from dialog.state.narration import plan
from dialog.state.steps import Face, GoTo, Move
from dialog.state.turn import Turn
from grounder.meaning import Clause, Description
from grounder.parsing.composition import MOTIONS
from nlg.describing import name
from nlg.questions import Option
from nlg.suggestions import suggestions
from nlg.wording import metres, quoted
from world.scene import Thing

ABILITIES = "drive to things and places, turn, move by amounts, take photos, answer questions and learn new words"
_CONDITIONS = ("if", "unless", "until", "when")  # in "if the door is open", nothing is to be opened
_REMARKS = {
    "greet": "Hello! Tell me where to go, or ask what I can do.",
    "wellbeing": "I'm fine, thank you, and ready to go.",
    "identity": "I'm Wayword, a TurtleBot that you can talk to.",
    "thanks": "Glad to help.",
    "bye": "Goodbye.",
    "sorry": "No harm done. What would you like?",
    "yes": "Good. What next?",
    "none": "All right. What would you like?",
    "unsure": "That's all right. Ask me what I can see, or what I can do.",
    "whichever": "Tell me where to go, and I will.",
    "choice": "I haven't asked you to choose anything. Where shall I go?",
}


def carry_out(attempt: Attempt) -> Turn:
    try:
        _refuse_the_impossible(attempt)
        sequel = _take_each(attempt)
        _confirm_if_in_doubt(attempt)
    except Interrupted as interruption:
        return interruption.turn
    intention = [f"I'll {plan(attempt.steps)}."] if attempt.steps else []
    if attempt.steps and attempt.errand.passed_over:
        intention.append(f"I passed over {quoted(attempt.errand.passed_over)}.")
    stops = attempt.halt and any(task.clause.act == "stop" for task in attempt.errand.tasks)
    return Turn(
        "act" if attempt.steps or stops else "reply",
        " ".join([*attempt.sentences, *intention, *attempt.caveats]),
        tuple(attempt.steps),
        halt=attempt.halt,
        sequel=sequel,
        lessons=tuple(attempt.lessons),
        belief=attempt.beliefs[0] if attempt.beliefs else None,
    )


def _take_each(attempt: Attempt) -> Errand | None:
    """Returns what has to wait for a search."""
    for index, task in enumerate(attempt.errand.tasks):
        attempt.index = index
        try:
            (_forbid if task.clause.negated else _take)(attempt, task.clause)
        except Postponed:
            errand, robot = attempt.errand, attempt.situation.scene.robot
            return Errand(
                errand.text, errand.tasks[index:], searched_from=robot, done=errand.done + errand.tasks[:index]
            )
    return None


def _take(attempt: Attempt, clause: Clause) -> None:
    if clause.act in _REMARKS:
        attempt.say(_REMARKS[clause.act])
    elif clause.act in MOTIONS:
        motions.move(attempt, clause)
    else:
        _HANDLERS[clause.act](attempt, clause)


def _forbid(attempt: Attempt, clause: Clause) -> None:
    attempt.halt = True
    if all(task.clause.negated for task in attempt.errand.tasks):
        attempt.sentences[:] = ["All right, I won't."]
    elif clause.cues & {"near", "via"} or clause.other or clause.act not in (*MOTIONS, "photo"):
        attempt.worries.append("I steer clear of obstacles, but I can't promise to keep away from anything.")


def _refuse_the_impossible(attempt: Attempt) -> None:
    tasks = attempt.errand.tasks
    barred = [n for n, task in enumerate(tasks) if task.clause.act in _IMPOSSIBLE and not task.clause.negated]
    if not barred:
        return
    if len(tasks) > len(barred) and (hinges := [one.word for one in attempt.errand.doubts if one.word in _CONDITIONS]):
        attempt.refuse(f"I can't act on a condition (\"{hinges[0]} ...\"), so I've done none of that.")
    attempt.index = _main_task(tasks, barred)
    act, word, target = tasks[barred[-1]].clause.act, tasks[barred[-1]].clause.word, attempt.task.clause.target
    reply = _IMPOSSIBLE[act].format(word) + (" So I've done none of that." if len(tasks) > 1 else "")
    belief = attempt.believe(target) if target and act != "path" and not target.having("pronoun", "person") else None
    if not (target and belief and belief.is_seen and not any(part.having("novel") for part in target.parts())):
        attempt.refuse(f"{reply} I can {ABILITIES}.")
    thing, chance = belief.top
    attempt.focus = belief.fitting() if chance < choosing.SURE_ENOUGH else [thing]
    where = name(attempt.situation, thing) if chance >= choosing.SURE_ENOUGH else "it"
    offer = Errand(attempt.errand.text, (attempt.task._replace(clause=Clause("go", target)),))
    attempt.refuse(f"{reply} Shall I go to {where} instead?", Question("confirm", offer))


def _main_task(tasks: Sequence[Task], barred: list[int]) -> int:
    """The last verb's, since earlier ones lead up to it, and its first object that has a known noun."""
    described = [n for n, task in enumerate(tasks) if task.clause.target and not task.clause.negated]
    last = max([n for n in described if n in barred] or described or barred)
    alike = (n for n in described if n in barred and tasks[n].clause.word == tasks[last].clause.word)
    return next((n for n in alike if not (tasks[n].clause.target or Description()).having("novel")), last)


def _confirm_if_in_doubt(attempt: Attempt) -> None:
    errand = attempt.errand
    if errand.confirmed or not (attempt.steps or attempt.lessons):
        attempt.sentences[:0] = [not_understood(errand.doubts)] if errand.doubts and not errand.confirmed else []
        return
    longest = sum(
        abs(step.metres)
        for step in attempt.steps
        if isinstance(step, Move) and abs(step.metres) > attempt.abilities.longest_unconfirmed_move
    )
    worries = [not_understood(errand.doubts)] if errand.doubts else []
    if not (attempt.steps or worries) and (word := teaching.doubtful_name(errand)):
        attempt.ask(f'Shall I learn "{word}" as a name?', Question("confirm", errand, options=(Option("yes"),)))
    if attempt.steps:
        worries += attempt.worries + [f"{metres(longest)} is a long way."] * bool(longest)
    if not (worries or (errand.unsure and attempt.steps)):
        return
    if not attempt.steps:
        attempt.ask(f"{worries[0]} So I haven't learned anything. Can you put it another way?")
    aims = [step.target for step in attempt.steps if isinstance(step, GoTo | Face) and isinstance(step.target, Thing)]
    question = Question("confirm", errand, options=(Option(plan(attempt.steps), tuple(aims)),))
    attempt.ask(" ".join([*worries, f"Shall I {plan(attempt.steps)}?"]), question)


def _halt(attempt: Attempt, clause: Clause) -> None:
    attempt.halt = True
    if clause.act == "no":
        attempt.say("All right. What would you like instead?")
    else:
        attempt.say("Stopping." if clause.act == "stop" else "All right, never mind.")


def _help(attempt: Attempt, clause: Clause) -> None:
    examples = '", "'.join(suggestions(attempt.situation)[:4])
    attempt.say(f'I can {ABILITIES}. I have no arm. Try "{examples}". "Stop" always stops me.')


def _statement(attempt: Attempt, clause: Clause) -> None:
    """ "There is a ball by the door" sets the scene for what comes next, and commands nothing."""
    said = clause.target or Description()
    if (
        clause.act == "statement"
        and len(kinds := said.having("kind")) == 1
        and said.without("kind").traits
        and not kinds[0].negated
    ):
        subject = attempt.situation.believe(said.without("kind"))  # "the leftmost thing is a drill" is a lesson
        if subject.is_seen and subject.top[0].kind is None:
            return _name(attempt, Clause("identify", subject.description, word=kinds[0].symbol))
    inquiries.exists(attempt, clause)
    return attempt.steps.clear()


def _define(attempt: Attempt, clause: Clause) -> None:
    if simpler := teaching.defined(attempt, clause):
        attempt.errand = attempt.errand.with_task(attempt.index, Task(simpler))
        _take(attempt, simpler)


def _name(attempt: Attempt, clause: Clause) -> None:
    """ "Call that Bob" names the thing in mind, or the place if there is none."""
    target = clause.target or Description()
    is_kind = clause.act == "identify" or bool(clause.cues & {"a", "an"})
    is_here = (
        target.having("pronoun", "person") and not attempt.discourse.focus and "this" in attempt.errand.text.lower()
    )
    if is_here and (not is_kind or teaching.is_a_room(attempt, clause.word)):
        return teaching.name_place(attempt, clause)
    return (teaching.identify if is_kind else teaching.give_name)(attempt, clause, choosing.one(attempt, target))


_IMPOSSIBLE = {
    "beyond": "I have no arm, so I can't {} anything.",
    "feat": "I'm a small robot on wheels, and can't {}.",
    "path": 'I choose my own route, so I can\'t follow "{}".',
}
_HANDLERS: dict[str, Callable[[Attempt, Clause], None]] = {
    "mention": motions.go_to,
    "remark": motions.go_to,
    "photo": motions.photo,
    "wait": motions.wait,
    "dock": motions.dock,
    "undock": motions.dock,
    "relocalise": motions.relocalise,
    "avert": motions.avert,
    "survey": motions.survey,
    "resume": motions.resume,
    "stop": _halt,
    "cancel": _halt,
    "no": _halt,
    "help": _help,
    "context": _statement,
    "statement": _statement,
    "see": inquiries.see,
    "exists": inquiries.exists,
    "where": inquiries.where,
    "count": inquiries.count,
    "what": inquiries.what,
    "distance": inquiries.how_far,
    "colour": inquiries.colour,
    "size": inquiries.size,
    "check": inquiries.check,
    "compare": inquiries.compare,
    "pose": inquiries.pose,
    "doing": inquiries.doing,
    "battery": inquiries.battery,
    "learned": inquiries.learned,
    "places": inquiries.places,
    "define": inquiries.define,
    "why": inquiries.why,
    "why_not": inquiries.why,
    "name": _name,
    "identify": _name,
    "deny": lambda attempt, clause: teaching.deny(
        attempt, clause, choosing.one(attempt, clause.target or Description())
    ),
    "place": teaching.name_place,
    "synonym": teaching.synonym,
    "definition": _define,
    "forget": teaching.forget,
    "undo": teaching.undo,
}
