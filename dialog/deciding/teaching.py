"""Lessons that the user gives outright: names, places, synonyms and routes."""

from dialog.deciding.attempt import Attempt
from dialog.state.errand import Errand
from dialog.state.lessons import Forget, Learn, Mistaken, Undo
from grounder.lexicon import builtin
from grounder.lexicon.entry import Entry
from grounder.meaning import Clause, Description
from grounder.parsing.composition import MOTIONS
from grounder.parsing.spelling import is_rare
from grounder.parsing.vocabulary import Vocabulary, singular
from grounder.situation import Situation
from nlg.describing import name
from nlg.wording import a
from world.geometry import distance
from world.scene import Thing

AT_HAND = 1.2  # metres from a thing's edge, within which "this" means the thing rather than the place
_COMMANDS = MOTIONS | {"mention", "photo", "wait", "route", "dock", "undock", "again", "survey"}
# Giving any of these another meaning would make ordinary commands unsafe.
_RESERVED = frozenset(
    {"STOP", "DONT", "NOT", "WAY", "STRAIGHT", "SIDE", "COMPASS", "RELATION", "EXTREME", "REPAIR", "LINK", "VERB"}
    | {"UNITS", "TEENS", "TENS", "ORDINAL", "UNIT", "COLOUR", "SIZE", "THING", "WAIT", "AGAIN", "PERSON"}
)


def lesson_from(situation: Situation, word: str, thing: Thing, phrase: Description) -> tuple[Learn, str]:
    """What to make of a word that was used for this thing: a new kind, a word for its kind, or its own name."""
    is_guessed = any(one.word == thing.kind and not one.confirmed for one in situation.entries)
    is_by_looks = not situation.scene.complete and any(one.meaning == thing.kind for one in situation.entries)
    if thing.kind is None or is_guessed or (is_by_looks and word in builtin.kinds().symbols):
        return new_kind(word, thing)
    alike = sum(other.kind == thing.kind for other in situation.scene.things)
    if alike == 1 or phrase.without("novel", "kind", "among").traits or phrase.quantifier:
        entry, told = Entry(word, "kind", thing.kind), f"is {a(thing.kind)}"
    else:
        entry, told = Entry(word, "name", thing.id, situation.site), f"is my name for {name(situation, thing)}"
    return Learn((entry,)), f'Now I know that "{word}" {told}.'


def new_kind(word: str, thing: Thing) -> tuple[Learn, str]:
    kind = builtin.kinds().symbol(word)
    return Learn((Entry(word, "kind", kind),), ((kind, thing.id),)), f"Now I know what {a(word)} looks like."


def doubtful_name(errand: Errand) -> str:
    """In "the ball is broken" and "this is silly" the last word is everyday English, and probably no name."""
    for clause in (task.clause for task in errand.tasks):
        plain = "perhaps" in clause.cues and "the" not in clause.cues and clause.word.capitalize() not in errand.text
        known = any(sense.label in ("ROOM", "KIND") for sense in Vocabulary().senses(clause.word)) if plain else True
        if not known and not is_rare(clause.word.split()[0]):
            return clause.word
    return ""


def give_name(attempt: Attempt, clause: Clause, thing: Thing) -> None:
    situation = attempt.situation
    if place := situation.places.get(thing.id):
        here = attempt.status.pose._replace(x=place.x, y=place.y, yaw=place.yaw or 0.0)
        entry = Entry(clause.word, "place", site=situation.site, pose=here)
    else:
        entry = Entry(clause.word, "name", thing.id, situation.site)
    learn(attempt, entry, f'I\'ll call {name(situation, thing)} "{clause.word}".')


def identify(attempt: Attempt, clause: Clause, thing: Thing) -> None:
    """ "That's a crate", or "no, that's a mailbox", which first takes back what was just learned of the thing."""
    word, taught, symbol = clause.word, attempt.discourse.taught, builtin.kinds().symbol
    if thing.kind and symbol(word) == symbol(thing.kind):
        return attempt.say(f"Yes, it is {a(word)}.")
    sight = attempt.abilities.sight
    is_mistakable = bool(sight and not sight.is_unmistakable(thing.kind))
    correcting = "correction" in clause.cues or (is_mistakable and word in builtin.kinds().symbols)
    if correcting and not (taught and taught[0] == word):
        _take_back(attempt, thing)
    if sight and (thing.kind is None or (correcting and is_mistakable)):
        _check_word(attempt, word, may_be_a_kind=True)
        if not sight.perception.snapshots(thing.id):
            attempt.refuse("I haven't seen it well enough to learn its looks. Send me to it, and tell me again.")
        lesson, announcement = new_kind(word, thing)
        attempt.lessons.append(lesson)
        return attempt.say(announcement)
    return learn(
        attempt, Entry(word, "kind", thing.kind or word), f'Now I know that "{word}" is {a(thing.kind or word)}.'
    )


def deny(attempt: Attempt, clause: Clause, thing: Thing) -> None:
    """ "That's not a hydrant"."""
    sight, symbol, taught = attempt.abilities.sight, builtin.kinds().symbol, attempt.discourse.taught
    if taught == (clause.word, thing.id):
        return _take_back(attempt, thing)
    if symbol(clause.word) != symbol(thing.kind or ""):
        return attempt.say(f"No, it is {name(attempt.situation, thing)}.")
    if not sight or sight.is_unmistakable(thing.kind):
        return attempt.say(f'I know it only as {a(clause.word)}. To give it another word, say "that is a ...".')
    _take_back(attempt, thing)
    return attempt.say('I have noted my mistake. To tell me what it is, say "no, that is a ...".')


def _take_back(attempt: Attempt, thing: Thing) -> None:
    if (taught := attempt.discourse.taught) and taught[1] == thing.id:
        attempt.lessons.append(Undo())
        attempt.say(f'I\'ve taken back "{taught[0]}".')
    elif thing.kind:
        attempt.lessons.append(Mistaken(thing.kind, thing.id))


def name_place(attempt: Attempt, clause: Clause) -> None:
    robot, focus = attempt.status.pose, attempt.discourse.focus
    is_a_place = "the" in clause.cues or is_a_room(attempt, clause.word)
    if not is_a_place and len(focus) == 1 and distance(robot, focus[0]) - focus[0].radius <= AT_HAND:
        return give_name(attempt, clause, focus[0])
    entry = Entry(clause.word, "place", site=attempt.situation.site, pose=robot)
    return learn(attempt, entry, f"I'll remember this spot, and the way I'm facing, as \"{clause.word}\".")


def is_a_room(attempt: Attempt, word: str) -> bool:
    return any(sense.label == "ROOM" for sense in attempt.situation.parser.vocabulary.senses(word))


def synonym(attempt: Attempt, clause: Clause) -> None:
    traits = list((clause.target or Description()).without("ellipsis").traits)
    if len(traits) != 1 or traits[0].family not in ("kind", "colour"):
        attempt.ask(f'I can learn "{clause.word}" only as a word for one kind or colour that I know. Which is it?')
    word = singular(clause.word) if clause.target and clause.target.is_plural else clause.word
    if traits[0].family == "colour":
        learn(attempt, Entry(word, "colour", traits[0].symbol), f'Now I know that "{word}" means {traits[0].symbol}.')
    else:
        learn(attempt, Entry(word, "kind", traits[0].symbol), f'Now I know that "{word}" is {a(traits[0].symbol)}.')


def defined(attempt: Attempt, clause: Clause) -> Clause | None:
    """Learn what "X means ..." says, or hand back the simpler lesson that it amounts to."""
    parser, word, text = attempt.situation.parser, clause.word, clause.text
    if not text:
        attempt.ask(f'What does "{word}" mean? Say it as "{word} means ...".')
    reading = parser.read(text)[0]
    first = reading.clauses[0] if reading.clauses else Clause("")
    target = first.target if len(reading.clauses) == 1 and first.act in ("mention", "remark") else None
    if target and reading.is_safe and not target.having("novel", "quality", "pronoun"):
        labels = target.without("ellipsis")
        if len(labels.traits) == 1 and labels.having("kind", "colour"):
            return Clause("synonym", target, word=word)
        if text.startswith("the ") or labels.having("name"):
            return Clause("name", target, word=word)
    if any(sense.label not in ("FILLER", "MINOR") for sense in parser.vocabulary.senses(text)):
        learn(attempt, Entry(word, "phrase", text), f'Now I know that "{word}" means "{text}".')
    elif reading.is_safe and reading.clauses and all(one.act in _COMMANDS for one in reading.clauses):
        unknown = [t.symbol for one in reading.clauses if one.target for t in one.target.having("novel")]
        if unknown:
            attempt.ask(f'I don\'t know "{unknown[0]}" yet, so I haven\'t learned "{word}". Teach me that first.')
        learn(attempt, Entry(word, "route", text), f'When you say "{word}", I\'ll take it as "{text}".')
    else:
        attempt.ask(f'I couldn\'t follow "{text}", so I haven\'t learned "{word}". Can you put it another way?')
    return None


def forget(attempt: Attempt, clause: Clause) -> None:
    if all(entry.word != clause.word for entry in attempt.situation.entries):
        return attempt.say(f'I was never taught "{clause.word}", so there is nothing to forget.')
    attempt.lessons.append(Forget(clause.word))
    return attempt.say(f'I\'ve forgotten "{clause.word}". Say "undo" to bring it back.')


def undo(attempt: Attempt, clause: Clause) -> None:
    attempt.lessons.append(Undo())
    taught = attempt.discourse.taught
    attempt.say(f'I\'ve taken back "{taught[0]}".' if taught else "I've undone my last change to the lexicon.")


def learn(attempt: Attempt, entry: Entry, announcement: str) -> None:
    _check_word(attempt, entry.word)
    if entry.category != "place" and entry.word in (place.name for place in attempt.situation.scene.places):
        attempt.refuse(f'"{entry.word}" is a place here, so please pick another word.')
    attempt.lessons.append(Learn((entry,)))
    attempt.say(announcement)
    before = (one for one in attempt.situation.entries if (one.word, one.site) == (entry.word, entry.site))
    if any(one.confirmed and one[:5] != entry[:5] for one in before):
        attempt.say('That replaces what it meant before, which "undo" would bring back.')


def _check_word(attempt: Attempt, word: str, *, may_be_a_kind: bool = False) -> None:
    vocabulary = attempt.situation.parser.vocabulary
    senses = vocabulary.senses(word)
    answers = any(sense.label == "TALK" and sense.symbol in ("yes", "none", "cancel") for sense in senses)
    taken = (
        answers
        or any(sense.label in _RESERVED for sense in senses)
        or (vocabulary.has_kind(word) and not may_be_a_kind)
    )
    if taken and not vocabulary.is_taught(word):
        attempt.refuse(f'"{word}" already means something here, so please pick another word.')
