"""What to do about a description that has a new word in it, or fits nothing seen so far: look, ask or guess."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from dialog.deciding.attempt import Attempt, Hitch, ask, refuse
from dialog.deciding.guessing import guess
from dialog.deciding.unknowns import Suspects, Unknown, pinned, suspects, unknowns
from dialog.state.errand import About, Question
from dialog.state.steps import LookFor
from grounder.acts import Role
from grounder.belief import Belief
from grounder.building import is_a_room_word
from grounder.meaning import GATES, NOUNS, Description, Family, just
from grounder.parsing.anaphora import rewritten
from grounder.parsing.people import is_a_given_name
from nlg.replies import Say, Sentence
from nlg.wording import echo
from world.scene import Thing

FEW_ROOMS = 4  # which one question can offer
NEARLY = 75  # percent alike, in spelling


def which(description: Description, ranked: Sequence[tuple[Thing, float]], *lead: Sentence, word: str = "") -> Question:
    """With a `word`, the answer also teaches it."""
    pool, chances = zip(*ranked, strict=True)
    return Question(About.MEANING if word else About.WHICH, lead, description, pool, chances, word)


def believed(attempt: Attempt, description: Description) -> Belief | Hitch:
    """The belief, once something known fits and every word of the description has a meaning."""
    belief, seen = attempt.believe(description), attempt.moment.seen
    whole, everything = belief.description, attempt.situation.scene.things
    for part in (part for part in whole.parts() if part.having(Family.PRONOUN)):
        return Question(About.WHICH, (Say.NO_ANTECEDENT(),), part, everything)
    open_words = unknowns(attempt.as_said, seen, whole)
    is_settled = belief.is_seen and not open_words
    if not is_settled and (question := _learned_elsewhere(attempt, whole)):
        return question
    for unknown in (one for one in open_words if one.phrase == one.phrase.only(Family.NOVEL)):
        if question := _nearly_named(attempt, unknown.phrase, unknown.word):
            return question
    if whole.having(Family.NOVEL) and is_a_given_name(name := echo(whole)) and attempt.situation.building.rooms:
        return ask(Say.STRANGER(name.title()))
    if name := unknown_room(attempt, whole):
        return _nearly_named(attempt, whole, name) or ask(Say.UNKNOWN_PLACE(name))
    is_findable = not whole.having(Family.NAME) and all(trait.negated for trait in whole.having(Family.AMONG))
    attempt.may_change |= bool(seen) and is_findable and not is_settled
    may_look = seen and is_findable and attempt.task.clause.act.is_a(Role.MOTION, Role.DESCRIPTION)
    if seen and may_look and not attempt.task.searched_from:
        needs_all = whole.quantifier == "all" and not seen.has_surveyed(attempt.pose)
        if not is_settled or needs_all or seen.is_doubtful(belief.top[0]):
            return LookFor(whole, f"the {echo(whole)}", attempt.pose)
    if is_settled:
        return belief
    # After a whole search, even a thing that looks wrong is worth a question, though never a guess.
    for lenient in (False, True) if may_look and attempt.moment.may_ask else (False,):
        for unknown in open_words:
            found = suspects(attempt.as_said, seen, unknown, whole, lenient=lenient)
            if found := [pair for pair in found if (unknown.word, pair[0].id) not in attempt.discourse.denied]:
                return _learned(attempt, unknown, found, whole)
    if may_look:
        return refuse(Say.NOT_FOUND(whole))
    for phrase, word, _ in (unknown for unknown in open_words if unknown.is_new):
        return Question(About.MEANING, (Say.UNKNOWN_WORD([word]), Say.WHICH_THING()), phrase, everything, word=word)
    return belief if belief.is_seen else _closest_instead(attempt, whole)


def _learned(attempt: Attempt, unknown: Unknown, found: Suspects, whole: Description) -> Belief | Hitch:
    """Ask what the word names. Where questions are barred, guess, and go on with the description that leaves."""
    situation, (phrase, word, is_new) = attempt.situation, unknown
    if attempt.moment.may_ask:
        return which(phrase, found, Say.UNKNOWN_WORD([word]) if is_new else Say.UNKNOWN_LOOK(word), word=word)
    thing, lesson = guess(situation, attempt.moment.seen, word, found)
    attempt.lessons.append(lesson)
    attempt.say(Say.GUESSED(word, attempt.name(thing)))
    settled = rewritten(whole, lambda part: pinned(situation, part, thing) if part == phrase else part)
    return believed(attempt, settled) if settled != whole else ask(Say.UNKNOWN_WORD([word]), Say.WHICH_THING())


def _closest_instead(attempt: Attempt, description: Description) -> Question:
    """Nothing fits. Say what is missing, and offer whatever comes closest."""
    situation = attempt.situation
    absent = (part for part in reversed([*description.parts()]) if not situation.graph.ground(part).is_seen)
    missing = next(absent, description)
    if not situation.graph.ground(missing.only(*GATES)).is_seen:  # "any cone", not "any nearest cone"
        missing = missing.only(*GATES)
    if missing.having(Family.NAME) and missing.having(Family.KIND):  # words that were run together
        return ask(Say.NOT_FOLLOWED())
    if missing.having(Family.PERSON):
        return ask(Say.WHERE_ARE_YOU())
    is_other = any(trait.negated for trait in missing.having(Family.AMONG))
    places = [trait.symbol for trait in missing.having(Family.NAME) if not situation.believe(just(trait)).is_seen]
    lead = Say.UNKNOWN_PLACE(places[0]) if places else (Say.NO_OTHER if is_other else Say.NONE_KNOWN)(missing)
    for noun in missing.having(Family.NAME, Family.KIND):
        if description == missing.only(noun.family) and (question := _nearly_named(attempt, description, noun.symbol)):
            return question
    for looser in (description.only(*GATES), description.only(*NOUNS), description.only(Family.COLOUR)):
        if looser.traits and attempt.moment.may_ask and (close := situation.believe(looser).fitting()):
            return which(description, [(thing, 1.0) for thing in close], lead)
    return Question(About.WHICH, (lead,) if places else (lead, Say.OTHER_WORD()), description, situation.scene.things)


def unknown_room(attempt: Attempt, description: Description) -> str:
    """ "The laser room" and "the canteen" are names that it lacks, and no words for a thing or for any room."""
    building, name = attempt.situation.building, echo(description)
    if not (building.rooms and description.having(Family.QUALITY, Family.NOVEL)) or description.quantifier:
        return ""
    is_only_named = description == description.only(Family.QUALITY, *NOUNS)
    return name if is_only_named and is_a_room_word(name.split()[-1]) and len(building.rooms) > FEW_ROOMS else ""


def _nearly_named(attempt: Attempt, description: Description, word: str) -> Question | None:
    """ "The lab" may be "lab A", and "Rudolph" may be "Rudolf"."""
    situation = attempt.situation
    names = {name for name in situation.parser.vocabulary.names if _is_nearly(word, name)}
    things = situation.graph.catalogue.things if names else ()
    named = {one: 1.0 for one in things if not names.isdisjoint(one.names) and one.id not in situation.building.doors}
    return which(description, [*named.items()], Say.UNKNOWN_NAME(word)) if named and attempt.moment.may_ask else None


def _is_nearly(said: str, name: str) -> bool:
    if said[-1].isdigit():  # room 19 is not nearly room 9
        return said in name.split()
    if " " in said and name.rpartition(" ")[2] == said.rpartition(" ")[2]:  # every lab ends in "lab"
        return name.startswith(said.split()[0]) or fuzz.ratio(said.split()[0], name.split()[0]) > NEARLY
    return said in name.replace("'s", "").split() or fuzz.ratio(said, name) > NEARLY


def _learned_elsewhere(attempt: Attempt, whole: Description) -> Question | None:
    situation = attempt.situation
    for word in (noun.symbol for part in whole.parts() for noun in part.having(*NOUNS)):
        entries = [entry for entry in situation.entries if entry.word == word]
        if entries and all(entry.site not in ("", situation.site) for entry in entries) and not situation.thing(word):
            return ask((Say.PLACE_ELSEWHERE if entries[0].category == "place" else Say.NAME_ELSEWHERE)(word))
    return None
