"""Puts the question of which thing is meant."""

import heapq
from collections.abc import Sequence
from typing import NoReturn

from rapidfuzz import fuzz

from dialog.deciding.attempt import Attempt, Interrupted
from dialog.state.errand import Question
from dialog.state.steps import GoTo
from dialog.state.turn import Turn
from grounder import phrasebook
from grounder.belief import Belief
from grounder.meaning import GATES, Description, Trait, just
from grounder.parsing.anaphora import NOUNS
from grounder.parsing.tree import Note
from grounder.situation import Situation
from nlg.questions import MOST_DESCRIBED, MOST_OPTIONS, THIS_ONE, Option, choose, choose_beside
from nlg.wording import echo, listed, quoted
from world.geometry import distance
from world.scene import Thing

WHERE_ARE_YOU = "I don't know where you are. What are you standing next to?"


def ask_which(
    attempt: Attempt, description: Description, ranked: Sequence[tuple[Thing, float]], lead: str = "", word: str = ""
) -> NoReturn:
    """With a `word`, the answer also teaches it."""
    pool, errand = tuple(thing for thing, _ in ranked), attempt.errand
    options = choose(attempt.situation, ranked)
    may_drive = attempt.moves and attempt.index == 0 and not (errand.doubts or errand.unsure or (lead and not word))
    verb = "Is it" if word else "Do you mean"
    if errand.doubts:
        lead = f"{not_understood(errand.doubts)} {lead}".strip()
        if attempt.task.clause.act in ("go", "mention") and len(errand.tasks) == 1 and options and not word:
            verb, errand = "Shall I go to", errand._replace(doubts=())  # then an answer confirms the whole
    question = Question("meaning" if word else "which", errand, attempt.index, description, pool, options, word)
    offered = sum(len(option.things) for option in options)
    if may_drive and (not options or (offered < 3 and len(pool) > offered + 2 and ranked[0][1] == ranked[-1][1])):
        _show_one(attempt, question, lead)
    if not options:
        attempt.ask(f"{lead} Which one do you mean? Tell me what it is next to.".strip(), question)
    attempt.ask(f"{lead} {verb} {_offered(options, pool)}?".strip(), question)


def ask_instead(attempt: Attempt, belief: Belief) -> NoReturn:
    """Nothing fits. Say what is missing, and offer whatever comes closest."""
    situation, description = attempt.situation, belief.description
    absent = (part for part in reversed([*description.parts()]) if not situation.graph.ground(part).is_seen)
    missing = next(absent, description)
    if not situation.graph.ground(missing.only(*GATES)).is_seen:  # "any cone", not "any nearest cone"
        missing = missing.only(*GATES)
    if missing.having("person"):
        attempt.ask(WHERE_ARE_YOU)
    other = "other " if any(trait.negated for trait in missing.having("among")) else ""
    lead = f"I don't know of any {other}{echo(missing).removeprefix('other ')}."
    if places := [trait.symbol for trait in missing.having("name") if not situation.thing(trait.symbol)]:
        lead = f'I don\'t know where "{places[0]}" is. Take me there and say "this is the {places[0]}".'
    for word in (trait.symbol for trait in missing.having("name", "kind") if description == missing.only(trait.family)):
        ask_if_nearly_named(attempt, description, word)
    for looser in (description.only(*GATES), description.only(*NOUNS), description.only("colour")):
        if looser.traits and (close := situation.believe(looser).fitting()) and attempt.abilities.may_ask:
            ask_which(attempt, description, [(thing, 1.0) for thing in close], lead)
    question = Question("which", attempt.errand, attempt.index, description, situation.scene.things)
    attempt.ask(lead if places else f"{lead} What else might I call it?", question)


def ask_if_nearly_named(attempt: Attempt, description: Description, word: str) -> None:
    """ "The lab" may be "lab A", and "Rudolph" may be "Rudolf"."""
    situation = attempt.situation
    names = [name for name in situation.parser.vocabulary.names if word in name.split() or fuzz.ratio(word, name) > 75]
    named = dict.fromkeys(one for name in names for one in situation.believe(just(Trait("name", name))).fitting())
    if named and attempt.abilities.may_ask:
        ask_which(attempt, description, [(thing, 1.0) for thing in named], f'I know nothing by the name "{word}".')


def not_understood(doubts: Sequence[Note]) -> str:
    unread = [doubt.word for doubt in doubts if not doubt.taken_as]
    guesses = [f'I read "{doubt.word}" as "{doubt.taken_as}".' for doubt in doubts if doubt.taken_as]
    return " ".join([f"I didn't understand {quoted(unread)}."] * bool(unread) + guesses)


def ask_on_arrival(question: Question, situation: Situation) -> Turn:
    """Left and right depend on where the robot has parked, so the options are worded only now."""
    options = choose_beside(situation, question.options[0].things[0], question.pool)
    return Turn("ask", f"Is it {_offered(options, question.pool)}?", question=question._replace(options=options))


def _offered(options: Sequence[Option], pool: Sequence[Thing]) -> str:
    others = len(pool) > len({thing for option in options for thing in option.things})
    return listed([option.text for option in options] + ["another one"] * (others and len(options) > 1), "or")


def _show_one(attempt: Attempt, question: Question, lead: str) -> NoReturn:
    """Drive to the one that has the others closest around it."""
    near = heapq.nsmallest(MOST_DESCRIBED, question.pool, lambda thing: distance(attempt.situation.scene.robot, thing))
    shown = min(near, key=lambda thing: sum(sorted(distance(thing, other) for other in near)[:MOST_OPTIONS]))
    step = GoTo(shown, f"that {phrasebook.noun_for(shown).text}")
    reply = f"{lead} I can't tell them apart in words, so I'll drive to one and ask again.".strip()
    question = question._replace(options=(Option(THIS_ONE, (shown,)),))
    raise Interrupted(
        Turn("ask", reply, (step,), True, question, question, belief=next(reversed(attempt.beliefs), None))
    )
