"""What to do about a description that has a new word in it, or fits nothing seen so far: look, ask or guess."""

from dialog.deciding.asking import ask_if_nearly_named, ask_instead, ask_which
from dialog.deciding.attempt import Attempt, Postponed
from dialog.deciding.guessing import guess
from dialog.deciding.unknowns import Suspects, Unknown, pinned, suspects, unknowns
from dialog.state.errand import Question, rewritten
from dialog.state.steps import LookFor
from grounder.belief import Belief
from grounder.meaning import Description
from grounder.parsing.anaphora import NOUNS
from nlg.describing import name
from nlg.wording import a, echo


def believed(attempt: Attempt, description: Description) -> Belief:
    """The belief, once something known fits and every word of the description has a meaning."""
    belief, sight = attempt.believe(description), attempt.abilities.sight
    whole, everything = belief.description, attempt.situation.scene.things
    for part in (part for part in whole.parts() if part.having("pronoun")):
        question = Question("which", attempt.errand, attempt.index, part, everything)
        attempt.ask("Which one do you mean? We haven't spoken of any yet.", question)
    open_words = unknowns(attempt.as_said, sight, whole)
    is_settled = belief.is_seen and not open_words
    if not is_settled:
        _stop_if_learned_elsewhere(attempt, whole)
    for unknown in (one for one in open_words if one.phrase == one.phrase.only("novel")):
        ask_if_nearly_named(attempt, unknown.phrase, unknown.word)
    may_look = _may_look(attempt, whole)
    if may_look and not attempt.has_searched and (not is_settled or _is_worth_a_look(attempt, belief)):
        robot = attempt.situation.scene.robot
        attempt.steps.append(LookFor(whole, f"the {echo(whole)}", robot, attempt.abilities.may_ask))
        raise Postponed
    if is_settled:
        return belief
    # After a whole search, even a thing that looks wrong is worth a question, though never a guess.
    for lenient in (False, True) if may_look and attempt.abilities.may_ask else (False,):
        for unknown in open_words:
            found = suspects(attempt.as_said, sight, unknown, whole, lenient=lenient)
            if found := [pair for pair in found if (unknown.word, pair[0].id) not in attempt.discourse.denied]:
                return believed(attempt, _learned(attempt, unknown, found, whole))
    if may_look:
        attempt.refuse(f"I have looked everywhere that I can, and found no {echo(whole)}.")
    for phrase, word, _ in (unknown for unknown in open_words if unknown.is_new):
        question = Question("meaning", attempt.errand, attempt.index, phrase, everything, (), word)
        attempt.ask(f'I don\'t know the word "{word}". Which thing do you mean?', question)
    return belief if belief.is_seen else ask_instead(attempt, belief)


def _may_look(attempt: Attempt, whole: Description) -> bool:
    may_be_unseen = not whole.having("name") and all(trait.negated for trait in whole.having("among"))
    return bool(attempt.abilities.sight) and attempt.moves and may_be_unseen


def _is_worth_a_look(attempt: Attempt, belief: Belief) -> bool:
    sight, robot = attempt.abilities.sight, attempt.situation.scene.robot
    if sight is None:
        return False
    return sight.is_doubtful(belief.top[0]) or (
        belief.description.quantifier == "all" and not sight.has_surveyed(robot)
    )


def _learned(attempt: Attempt, unknown: Unknown, found: Suspects, whole: Description) -> Description:
    """Ask what the word names. Where questions are barred, guess, and go on with the description that leaves."""
    situation, (phrase, word, is_new) = attempt.situation, unknown
    if attempt.abilities.may_ask:
        lead = f'I don\'t know the word "{word}".' if is_new else f"I'm not sure what {a(word)} looks like."
        ask_which(attempt, phrase, found, lead, word)
    thing, lesson = guess(situation, attempt.abilities.sight, word, found)
    attempt.lessons.append(lesson)
    attempt.say(f'I am guessing that "{word}" means {name(situation, thing)}.')
    settled = rewritten(whole, lambda part: pinned(situation, part, thing) if part == phrase else part)
    return settled if settled != whole else attempt.ask(f'Which thing is the "{word}"?')


def _stop_if_learned_elsewhere(attempt: Attempt, whole: Description) -> None:
    situation = attempt.situation
    for word in (noun.symbol for part in whole.parts() for noun in part.having(*NOUNS)):
        entries = [entry for entry in situation.entries if entry.word == word]
        if entries and all(entry.site not in ("", situation.site) for entry in entries) and not situation.thing(word):
            how = f"this is the {word}" if entries[0].category == "place" else f"call the ... {word}"
            attempt.ask(f'I learned "{word}" on another map, so I won\'t drive by it here. Teach me again: "{how}".')
