"""Lessons that the user gives outright: names, places, synonyms and routes."""

from itertools import count

from dialog.deciding import choosing, inquiries, locating, room_editing, telling
from dialog.deciding.attempt import HANDLERS, Attempt, Handler, Hitch, ask, handles, refuse
from dialog.deciding.plainness import Plainness, plainness
from dialog.deciding.talk import to_a_remark
from dialog.state.lessons import Forget, Learn, Mistaken, Relabel, Undo
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.lexicon import builtin
from grounder.lexicon.entry import Entry
from grounder.meaning import NOUNS, Clause, Description, Family, among, just
from grounder.parsing.grammar import english
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.parsing.vocabulary import singular
from grounder.room_edits import RoomEditor
from grounder.situation import Situation
from nlg.describing import name
from nlg.replies import Say, Sentence
from nlg.wording import echo
from world.geometry import Pose, distance
from world.scene import Thing

AT_HAND = 1.2  # metres from a thing's edge, within which "this" means the thing rather than the place
# Giving any of these another meaning would make ordinary commands unsafe.
_RESERVED = frozenset(
    {"STOP", "DONT", "NOT", "WAY", "STRAIGHT", "SIDE", "COMPASS", "RELATION", "EXTREME", "REPAIR", "LINK", "VERB"}
    | {"UNITS", "TEENS", "TENS", "ORDINAL", "UNIT", "COLOUR", "SIZE", "THING", "WAIT", "AGAIN", "PERSON"}
    | {"COURTESY", "CONDITION", "NEVER", "PARTICLE", "MANNER", "FINITE", "INTERROGATIVE"}
)


def lesson_from(situation: Situation, word: str, thing: Thing, phrase: Description) -> tuple[Learn, Sentence]:
    """What to make of a word that was used for this thing: a new kind, a word for its kind, or its own name."""
    is_guessed = any(one.word == thing.kind and not one.confirmed for one in situation.entries)
    is_by_looks = not situation.scene.complete and any(one.meaning == thing.kind for one in situation.entries)
    is_by_looks |= thing.spread > 0  # a real camera named it, and may have been wrong
    if thing.kind is None or is_guessed or (is_by_looks and word in builtin.kinds().symbols):
        return new_kind(word, thing), Say.LOOK_LEARNED(word)
    alike = sum(other.kind == thing.kind for other in situation.scene.things)
    if alike == 1 or phrase.without(Family.NOVEL, Family.KIND, Family.AMONG).traits or phrase.quantifier:
        return Learn((Entry(word, "kind", thing.kind),)), Say.IS_KIND(word, thing.kind)
    return Learn((Entry(word, "name", thing.id, situation.site),)), Say.IS_NAME(word, name(situation, thing))


def new_kind(word: str, thing: Thing) -> Learn:
    kind = builtin.kinds().symbol(word)
    return Learn((Entry(word, "kind", kind),), ((kind, thing.id),))


def _if_meant(handler: Handler) -> Handler:
    """A remark teaches nothing, and a lesson that is only inferred waits for a "yes"."""

    def weigh_first(attempt: Attempt, clause: Clause) -> Hitch | None:
        how = plainness(clause, attempt.situation.parser.vocabulary, is_seeing=bool(attempt.moment.seen))
        if how is Plainness.REMARK:
            may_name_a_spot = clause.act is Act.PLACE and Cue.THE in clause.cues and Cue.THIS in clause.cues
            return ask(to_a_remark(attempt.errand), *([Say.TO_NAME_A_SPOT(clause.word)] if may_name_a_spot else []))
        if how is Plainness.INFERRED:
            subject = echo(clause.target or Description())
            is_a_number = clause.act is Act.NAME and subject[-1].isdigit()
            attempt.lesson_checks.append((Say.SHALL_I_CALL if is_a_number else Say.SHALL_I_LEARN)(clause.word, subject))
        return handler(attempt, clause)

    return weigh_first


@handles(Act.NAME, Act.IDENTIFY)
@_if_meant
def name_or_identify(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "Call this Bob" names the thing in mind, or the place if there is none."""
    is_kind = clause.act is Act.IDENTIFY or Cue.A in clause.cues
    is_pointed = clause.target and clause.target.having(Family.PRONOUN, Family.PERSON) and Cue.THIS in clause.cues
    if is_pointed and not attempt.topic.focus and (not is_kind or _is_a_room(attempt, clause.word)):
        return name_place(attempt, Clause(Act.PLACE, word=clause.word))
    return choosing.about_one(_identify if is_kind else _give_name)(attempt, clause)


@handles(Act.CONTEXT, Act.STATEMENT)
def statement(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "There is a ball by the door" only sets the scene, but "the leftmost thing is a drill" may be a lesson."""
    said = clause.target or Description()
    kinds, rest = said.having(Family.KIND), said.without(Family.KIND)
    if clause.act is Act.STATEMENT and len(kinds) == 1 and rest.traits and not kinds[0].negated:
        subject = attempt.situation.believe(rest)
        if subject.is_seen and subject.top[0].kind is None:
            return name_or_identify(attempt, Clause(Act.IDENTIFY, subject.description, word=kinds[0].symbol))
    if news := telling.as_news(attempt, clause):
        return HANDLERS[news.act](attempt, news)
    is_about_nothing = clause.act is Act.STATEMENT and not attempt.situation.believe(said).is_seen
    if is_about_nothing and (attempt.errand.doubts or len(said.having(*NOUNS)) > 1 or said.mentions(Family.NOVEL)):
        return ask(to_a_remark(attempt.errand))
    return inquiries.list_things(attempt, clause)


@handles(Act.DENY)
@choosing.about_one
def deny(attempt: Attempt, clause: Clause, thing: Thing) -> None:
    seen, symbol = attempt.moment.seen, builtin.kinds().symbol
    if attempt.discourse.taught == (clause.word, thing.id):
        _take_back(attempt, thing)
    elif symbol(clause.word) != symbol(thing.kind or ""):
        attempt.say(Say.DISAGREED(attempt.name(thing)))
    elif not seen or thing.kind in seen.unmistakable:
        attempt.say(Say.ONLY_KNOWN_AS(clause.word))
    else:
        _take_back(attempt, thing)
        attempt.say(Say.MISTAKE_NOTED())


@handles(Act.PLACE)
@_if_meant
def name_place(attempt: Attempt, clause: Clause) -> Hitch | None:
    focus = attempt.topic.focus  # "this is Bob" may be about the thing at hand
    is_a_place = Cue.THE in clause.cues or Cue.THIS not in clause.cues or _is_a_room(attempt, clause.word)
    if not is_a_place and len(focus) == 1 and distance(attempt.pose, focus[0]) - focus[0].radius <= AT_HAND:
        return _give_name(attempt, clause, focus[0])
    if attempt.moment.lost:
        return locating.lost(attempt.moment)
    entry = Entry(clause.word, "place", site=attempt.situation.site, pose=attempt.pose)
    named = Say.SPOT_AND_ROOM_NAMED if room_editing.would_take_the_name(attempt, clause.word) else Say.SPOT_NAMED
    return _learn(attempt, entry, named(clause.word))


@handles(Act.WAYPOINT)
def next_waypoint(attempt: Attempt, clause: Clause) -> Hitch | None:
    names = (f"waypoint {number}" for number in count(1))
    return name_place(
        attempt, Clause(Act.PLACE, word=next(one for one in names if one not in attempt.situation.places))
    )


@handles(Act.RENAME_ROOM)
def rename_room(attempt: Attempt, clause: Clause) -> Hitch | None:
    number = room_editing.room_meant(attempt, clause.target)
    return number if isinstance(number, Hitch) else _name_room(attempt, number, clause.word)


def _name_room(attempt: Attempt, number: int, word: str, *, keeps_places: bool = False) -> Hitch | None:
    if _is_reserved(attempt, word) or attempt.situation.parser.vocabulary.has_kind(word):
        return refuse(Say.WORD_TAKEN(word))
    return room_editing.name_room(attempt, number, word, keeps_places=keeps_places)


@handles(Act.SYNONYM)
@_if_meant
def synonym(attempt: Attempt, clause: Clause) -> Hitch | None:
    meant = (clause.target or Description()).without(Family.ELLIPSIS)
    if len(meant.traits) != 1 or not meant.having(Family.KIND, Family.COLOUR):
        return ask(Say.ONE_LABEL_ONLY(clause.word))
    word, (label,) = singular(clause.word) if meant.is_plural else clause.word, meant.traits
    if label.family is Family.COLOUR:
        return _learn(attempt, Entry(word, "colour", label.symbol), Say.IS_COLOUR(word, label.symbol))
    return _learn(attempt, Entry(word, "kind", label.symbol), Say.IS_KIND(word, label.symbol))


@handles(Act.DEFINITION)
def definition(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "X means ..." may teach a synonym, a name, a phrase or a route."""
    parser, word, meaning = attempt.situation.parser, clause.word, clause.text
    if not meaning:
        return ask(Say.WHAT_MEANING(word))
    reading = parser.read(meaning)[0]
    is_meant = reading.mood in (Mood.PLAIN, Mood.BARE) and not any(
        Cue.CORRECTION in one.cues for one in reading.clauses
    )
    clauses = reading.clauses if reading.is_safe and is_meant else ()
    target = clauses[0].target if len(clauses) == 1 and clauses[0].act.is_a(Role.DESCRIPTION) else None
    if target and not target.having(Family.NOVEL, Family.QUALITY, Family.PRONOUN):
        is_a_label = len(target.without(Family.ELLIPSIS).traits) == 1 and target.having(Family.KIND, Family.COLOUR)
        if is_a_label or Cue.THE in clause.cues or target.having(Family.NAME):
            simpler = Clause(Act.SYNONYM if is_a_label else Act.NAME, target, word=word)
            attempt.task = attempt.task._replace(clause=simpler)
            return HANDLERS[simpler.act](attempt, simpler)
    if any(sense.label not in ("COURTESY", "FILLER", "MINOR") for sense in parser.vocabulary.senses(meaning)):
        return _learn(attempt, Entry(word, "phrase", meaning), Say.IS_PHRASE(word, meaning))
    if not clauses or not _is_a_mission(clauses):
        return ask(Say.MEANING_UNREAD(word, meaning))
    if unknown := [noun.symbol for one in clauses if one.target for noun in one.target.having(Family.NOVEL)]:
        return ask(Say.TEACH_FIRST(word, unknown[0]))
    return _learn(attempt, Entry(word, "route", meaning), Say.IS_ROUTE(word, meaning))


def _is_a_mission(clauses: tuple[Clause, ...]) -> bool:
    acts = [clause.act for clause in clauses]
    is_all_done = all(act.is_a(Role.ORDER, Role.STEERING, Role.INQUIRY) for act in acts)
    return is_all_done and any(act.is_a(Role.ORDER) for act in acts)


@handles(Act.FORGET)
def forget(attempt: Attempt, clause: Clause) -> Hitch | None:
    if Cue.PERHAPS in clause.cues and clause.word not in attempt.situation.places:  # "remove Bertha"
        return refuse(Say.NO_ARM("remove"))
    for room, old_number in attempt.situation.building.old_numbers.items():
        if clause.target and clause.word == old_number:  # "forget the name of room 3"
            clause = clause._replace(word=room)
    sites = {entry.site for entry in attempt.situation.entries if entry.word == clause.word}
    sites |= {fact.site for fact in attempt.moment.facts if (fact.subject, fact.word) == ("room", clause.word)}
    if sites.isdisjoint(("", attempt.situation.site)):
        if told := telling.told_of(clause.word, attempt.moment):
            return telling.gone(attempt, Clause(Act.GONE, just(among(told))))
        return attempt.say((Say.KEPT_ELSEWHERE if sites else Say.NEVER_TAUGHT)(clause.word))
    attempt.lessons.append(Forget(clause.word))
    return attempt.say(Say.FORGOTTEN(clause.word))


@handles(Act.RELABEL)
@choosing.about_one
def relabel(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    """A name that comes from the world file can only be added to."""
    situation, (old, *_) = attempt.situation, (one.symbol for one in (clause.target or Description()).traits)
    room = situation.building.numbers.get(thing.id)
    if room is not None and (situation.scene.rooms[room].names or thing.id in situation.building.hearts):
        return _name_room(attempt, room, clause.word)
    if not any(entry.word == old and entry.site == situation.site for entry in situation.entries):
        return _give_name(attempt, clause, thing) or attempt.say(Say.NAME_STAYS(old))
    vocabulary, new = situation.parser.vocabulary, clause.word
    if _is_reserved(attempt, new) or vocabulary.has_kind(new) or vocabulary.is_taught(new) or new in vocabulary.names:
        return refuse(Say.WORD_TAKEN(new))
    attempt.focus = ()  # a place's id is its name
    attempt.lessons.append(Relabel(old, new))
    return attempt.say(Say.RELABELLED(old, new))


@handles(Act.UNDO)
def undo(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not attempt.discourse.has_learned:
        return refuse(Say.NOTHING_TO_UNDO())
    attempt.lessons.append(Undo())
    taught = attempt.discourse.taught
    return attempt.say(Say.TAKEN_BACK(taught.word) if taught else Say.UNDONE())


def _give_name(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    building = attempt.situation.building
    if thing.id in building.numbers and clause.word == thing.id:
        return attempt.say(Say.KNOWN_ALREADY(clause.word))
    if thing.id in building.numbers and not building.rooms[building.numbers[thing.id]].names:
        return _name_room(attempt, building.numbers[thing.id], clause.word)
    if echo(clause.target or Description()) == building.old_numbers.get(thing.id):  # "room 3 is the lab", after all
        return _name_room(attempt, building.numbers[thing.id], clause.word, keeps_places=True)
    site = attempt.situation.site
    room = attempt.situation.building.numbers.get(thing.id)
    is_a_named_room = room is not None and attempt.situation.building.rooms[room].names  # a place would not be the room
    if (place := attempt.situation.places.get(thing.id)) and not is_a_named_room:
        entry = Entry(clause.word, "place", site=site, pose=Pose(place.x, place.y, place.yaw or 0.0))
    else:
        entry = Entry(clause.word, "name", thing.id, site)
    return _learn(attempt, entry, Say.NAMED(clause.word, attempt.name(thing)))


def _identify(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    """ "That's a crate", or "no, that's a mailbox", which first takes back what was just learned of the thing."""
    word, taught, seen, kinds = clause.word, attempt.discourse.taught, attempt.moment.seen, builtin.kinds()
    if thing.kind and kinds.symbol(word) == kinds.symbol(thing.kind):
        return attempt.say(Say.AGREED(word))
    is_mistakable = seen and thing.kind not in seen.unmistakable
    correcting = Cue.CORRECTION in clause.cues or (is_mistakable and word in kinds.symbols)
    if correcting and not (taught and taught.word == word):
        _take_back(attempt, thing)
    if not (seen and (thing.kind is None or (correcting and is_mistakable))):
        return _learn(attempt, Entry(word, "kind", thing.kind or word), Say.IS_KIND(word, thing.kind or word))
    if _is_reserved(attempt, word):
        return refuse(Say.WORD_TAKEN(word))
    if not seen.percepts.snapshots(thing.id):
        return refuse(Say.POOR_VIEW())
    attempt.lessons.append(new_kind(word, thing))
    return attempt.say(Say.LOOK_LEARNED(word))


def _take_back(attempt: Attempt, thing: Thing) -> None:
    if (taught := attempt.discourse.taught) and taught.thing_id == thing.id:
        attempt.lessons.append(Undo())
        attempt.say(Say.TAKEN_BACK(taught.word))
    elif thing.kind:
        attempt.lessons.append(Mistaken(thing.kind, thing.id))


def _learn(attempt: Attempt, entry: Entry, announcement: Sentence) -> Hitch | None:
    situation, vocabulary = attempt.situation, attempt.situation.parser.vocabulary
    if _is_reserved(attempt, entry.word) or (vocabulary.has_kind(entry.word) and not vocabulary.is_taught(entry.word)):
        return refuse(Say.WORD_TAKEN(entry.word))
    if entry.category != "place" and entry.word in (place.name for place in situation.scene.places):
        return refuse(Say.IS_A_PLACE(entry.word))
    here = ("", situation.site)
    before = [
        one._replace(weight=1.0)
        for one in situation.entries
        if one.word == entry.word and one.site in here and one.confirmed
    ]
    if entry in before:
        return attempt.say(Say.KNOWN_ALREADY(entry.word))
    editor = RoomEditor(situation.building, situation.site, attempt.moment.facts)
    attempt.lessons.append(Learn((entry,), facts=editor.kept_despite(entry.word, entry.pose) if entry.pose else ()))
    attempt.say(announcement)
    if not before and entry.word not in situation.places:
        return None
    taught = attempt.discourse.taught
    is_put_right = Mark.REVISING in attempt.errand.marks and taught and taught.word == entry.word
    if attempt.moment.may_ask and not is_put_right:
        attempt.lesson_checks[:] = [
            (Say.SHALL_I_MOVE if entry.pose and entry.word in situation.places else Say.SHALL_I_REPLACE)(entry.word)
        ]
    return attempt.say(Say.REPLACED())


def _is_a_room(attempt: Attempt, word: str) -> bool:
    return any(sense.label == "ROOM" for sense in attempt.situation.parser.vocabulary.senses(word))


def _is_reserved(attempt: Attempt, word: str) -> bool:
    vocabulary, answers = attempt.situation.parser.vocabulary, (Act.YES, Act.NONE, Act.CANCEL)
    if vocabulary.is_taught(word):
        return False
    reading, senses = attempt.situation.parser.read(word)[0], vocabulary.senses(word)
    if (
        " " in word
        and not english().lists(word.split()[0], "TALK")  # "morning run"
        and reading.is_safe
        and reading.mood is Mood.PLAIN
        and any(one.act.is_a(Role.MOTION) for one in reading.clauses)
        and not any(one.act.is_a(Role.IMPOSSIBLE) for one in reading.clauses)  # "drop-off point"
    ):
        return True  # "turn left means turn left!"
    return any(sense.label in _RESERVED or (sense.label == "TALK" and sense.symbol in answers) for sense in senses)
