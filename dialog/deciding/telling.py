"""What the user says of the building: that a thing is somewhere, has moved or is gone, and where they are."""

from dataclasses import replace

from dialog.deciding import choosing
from dialog.deciding.attempt import HANDLERS, Attempt, Hitch, ask, handles
from dialog.deciding.placing import HERE, Spot, is_somewhere, spot_for
from dialog.deciding.plainness import EVERYDAY
from dialog.state.lessons import Tell
from dialog.state.moment import Moment
from grounder.acts import Act
from grounder.building import PLACE
from grounder.cues import Cue
from grounder.lexicon import builtin
from grounder.lexicon.facts import Fact
from grounder.lexicon.objects import SPEAKER, Account, fact_about, fresh_word, overruled, report_of, speaker_in
from grounder.meaning import IN_THIS_ROOM, NOUNS, SEVERAL, Clause, Description, Family, Trait, among, just
from grounder.parsing.grammar import english
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.parsing.nouns import is_a_room, is_listed, is_solid
from grounder.parsing.people import is_a_given_name, is_a_persons_name
from grounder.parsing.rarity import frequencies, is_english, is_rare
from grounder.parsing.vocabulary import singular
from grounder.situation import Grounder
from nlg.replies import Say
from nlg.wording import a, echo, inventory, label, listed
from world.geometry import Pose, distance
from world.scene import Thing

SAME_REPORT = 1.0  # metres, within which "there's a printer here" is about the printer that is known
MOST_AT_ONCE = 30
_PASSING = ("dog", "cat", "person")  # "there's a dog here" is likelier a warning than a fixture
_LOOKS = (Family.KIND, Family.NOVEL, Family.QUALITY, Family.COLOUR, Family.SIZE)


def as_news(attempt: Attempt, clause: Clause) -> Clause | None:
    """What "there is a ball by the door" or "the ball is in the lab" tells, if it says where one thing is."""
    said = clause.target or Description()
    where, thing = said.only(Family.RELATION), said.without(Family.RELATION)
    where = HERE if IN_THIS_ROOM in where.traits or (Cue.HERE in clause.cues and not where.traits) else where
    if not is_somewhere(attempt, where) or thing.is_plural or thing.within or any(one.negated for one in thing.traits):
        return None
    if Cue.TOLD not in clause.cues or thing.without(*_LOOKS, Family.NAME).traits or not thing.having(*NOUNS):
        return None
    if thing.having(Family.NAME) and (thing.quantifier or not _is_an_object(attempt, thing)):
        return None
    return Clause(Act.PRESENT if thing.quantifier else Act.MOVED, thing, where)


@handles(Act.PRESENT)
def present(attempt: Attempt, clause: Clause) -> Hitch | None:
    """With a `point`, it was a click, and the `word` is the kind whatever it may be. With none, that is a name."""
    if clause.word and not clause.point:
        return _newcomer(attempt, clause)
    said, vocabulary = clause.target or Description(), attempt.situation.parser.vocabulary
    kind = clause.word or " ".join(one.symbol for one in said.having(Family.QUALITY, Family.KIND, Family.NOVEL))
    is_an_object = english().lists(kind, "AN_OBJECT")
    if not clause.point:
        if kind and is_a_given_name(head := kind.split()[-1]):  # "a new student, Carlos"
            return _newcomer(attempt, clause._replace(word=head))
        if not kind or is_a_room(kind, vocabulary) or not (is_an_object or _may_be_a_thing(kind, attempt, clause)):
            return ask(Say.REMARKED())
        if _is_alarmed(attempt):
            return _heed(attempt)
    if said.is_plural:
        return _several_present(attempt, clause, singular(kind))
    if isinstance(spot := _spot(attempt, clause), Hitch):
        return spot
    kind = singular(kind) if said.having(Family.NOVEL) and not is_listed(kind, vocabulary) and kind[-1] == "s" else kind
    colour = next((one.symbol for one in said.having(Family.COLOUR)), None)
    thing = Thing(fresh_word(kind, attempt.moment.facts), kind, spot.x, spot.y, colour, roughly=spot.roughly)
    if Cue.MORE not in clause.cues and (known := _already_known(attempt, thing, clause)):
        attempt.focus = (known,)
        return attempt.say(Say.KNEW_THAT(attempt.name(known)))
    is_plain = is_listed(kind, vocabulary) or is_an_object or not is_english(kind.split()[-1])
    is_judged = said.having(Family.QUALITY) and said.having(Family.KIND)  # "a stupid box"
    news = f"there is {a(label(thing))} {spot}"
    is_doubtful = Cue.PERHAPS in clause.cues or not is_plain or is_judged or builtin.kinds().symbol(kind) in _PASSING
    attempt.focus = (thing,)
    return _tell(attempt, news, Account(thing), needs_a_yes=bool(is_doubtful))


def _may_be_a_thing(kind: str, attempt: Attempt, clause: Clause) -> bool:
    """An everyday noun such as "balance" is given the benefit of the doubt, if it is said to be in a room."""
    head, rooms = kind.split()[-1], (mark for one in (clause.other or HERE).traits for mark in one.landmarks)
    if english().lists(head, "HAPPENING"):
        return False
    is_in_a_room = any(mark.having(Family.NAME) for mark in rooms)
    return is_solid(kind, attempt.situation.parser.vocabulary) or (is_in_a_room and frequencies()[head] < EVERYDAY)


def _newcomer(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "Priya is in the lab" may be about a person. "Lunch is in the kitchen" has too common a word for a name."""
    name = clause.word
    is_a_name = Cue.CAPITAL in clause.cues or is_a_persons_name(name)
    is_a_name &= not is_listed(name, attempt.situation.parser.vocabulary)
    if not is_a_name or not is_somewhere(attempt, clause.other or Description()):
        return ask(Say.REMARKED())
    if _is_alarmed(attempt):
        return _heed(attempt)
    if isinstance(spot := _spot(attempt, clause), Hitch):
        return spot
    identity = fresh_word("person", attempt.moment.facts)
    attempt.focus = (person := Thing(identity, "person", spot.x, spot.y, names=(name,), roughly=spot.roughly),)
    return _tell(attempt, f"a person called {name.title()} is {spot}", Account(person), needs_a_yes=True)


@handles(Act.MOVED)
def moved(attempt: Attempt, clause: Clause) -> Hitch | None:
    if clause.stops:
        return _as_one_lesson(attempt, [_news_of(one, clause, attempt) for one in clause.stops])
    said = clause.target or Description()
    if not is_somewhere(attempt, clause.other or Description()) or (said.is_plural and not _is_known(attempt, said)):
        return ask(Say.REMARKED())
    if _is_alarmed(attempt):
        return _heed(attempt)
    if said.is_plural:
        return _of_each(attempt, clause)
    if not _is_known(attempt, said):
        return present(attempt, clause.cued(Cue.PERHAPS))
    if isinstance(thing := _object(attempt, said), Hitch):
        return thing
    if isinstance(spot := _spot(attempt, clause, thing.size), Hitch):
        return spot
    if _is_in_the_room_said(attempt, thing, spot):
        attempt.focus = (thing,)
        return attempt.say(Say.KNEW_THAT(attempt.name(thing)))
    return _move(attempt, thing, spot, needs_a_yes=True)


def carried(attempt: Attempt, load: Thing) -> None:
    """The robot has brought it here, but can't know just where it will be put down."""
    goal = next((one for one in attempt.topic.focus if one != load), attempt.situation.building.room_of(attempt.pose))
    where = just(Trait(Family.RELATION, "near", (just(among([goal])),))) if goal else HERE
    if load.kind != PLACE and isinstance(spot := spot_for(attempt.aside(), where, load.size), Spot):
        _move(attempt, load, spot, needs_a_yes=False)


def _move(attempt: Attempt, thing: Thing, spot: Spot, *, needs_a_yes: bool) -> Hitch | None:
    attempt.focus = (now := thing._replace(x=spot.x, y=spot.y, z=None, roughly=spot.roughly),)
    report = _report_on(attempt, thing)
    news = f"{attempt.name(thing)} is now {spot}"
    return _tell(attempt, news, report._replace(thing=now._replace(id=report.thing.id)), needs_a_yes=needs_a_yes)


@handles(Act.GONE)
def gone(attempt: Attempt, clause: Clause) -> Hitch | None:
    said = clause.target or Description()
    if not _is_known(attempt, said):
        return ask(Say.REMARKED()) if not said.having(Family.KIND) else attempt.say(Say.NONE_KNOWN(said))
    if not attempt.situation.believe(said).is_seen:  # not known to be where it is said to have gone from
        return attempt.say(Say.NONE_KNOWN(said))
    if said.is_plural:
        return _of_each(attempt, clause)
    if isinstance(thing := _object(attempt, said), Hitch):
        return thing
    report, attempt.focus = _report_on(attempt, thing)._replace(is_gone=True), ()
    return _tell(attempt, f"{attempt.name(thing)} is gone", report, needs_a_yes=True)


@handles(Act.SPEAKER_AT)
def speaker_at(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not is_somewhere(attempt, clause.other or Description()):
        return ask(Say.REMARKED())
    if isinstance(spot := _spot(attempt, clause), Hitch):
        return spot
    overrules = attempt.situation.scene.speaker and attempt.focus[0].kind != PLACE
    if overrules and attempt.moment.may_ask:  # "I'm next to the box" may be only a remark on where they are known to be
        attempt.lesson_checks.append(Say.SHALL_I_NOTE(f"you are {spot}"))
    attempt.focus = ()
    # Taken to face as the robot does, so that a plain "left" is not put in doubt by a guess.
    faced = Pose(spot.x, spot.y, attempt.pose.yaw).advanced(1)
    fact = Fact(attempt.situation.site, "object", SPEAKER, ((spot.x, spot.y), (faced.x, faced.y)))
    attempt.lessons.append(Tell(f"the speaker is {spot}", (fact,)))
    return attempt.say(Say.SPEAKER_NOTED(str(spot)))


@handles(Act.SOURCE)
def source(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "Who told you that?" is about the thing in mind, or else the latest news."""
    facts = [fact for fact in attempt.moment.facts if fact.subject == "object"]
    if clause.target and isinstance(thing := choosing.one(attempt, clause.target), Hitch):
        return thing
    focus = attempt.focus or attempt.topic.focus
    fact = fact_about(focus[0], facts) if focus else next(reversed(facts), None)
    if not fact:
        return attempt.say(Say.NOBODY_TOLD())
    return attempt.say(Say.TOLD_BY(fact.teacher or "someone", fact.at[:16].replace("T", " at ")))


def told_of(word: str, moment: Moment) -> list[Thing]:
    """The things of that kind or name that the user has spoken of."""
    called = (thing for thing in moment.situation.scene.things if word in (thing.kind, *thing.names))
    return [thing for thing in called if fact_about(thing, moment.facts)]


def foreseen(moment: Moment, lesson: Tell) -> Moment:
    """As it will be once the news is saved, for the rest of the line: "I'm in the lab, come here"."""
    old, changed = moment.situation, {fact.word for fact in (*lesson.told, *lesson.dropped) if fact.subject == "object"}
    if not changed:
        return moment
    stale = [fact for fact in moment.facts if fact.word in changed]
    things = overruled(tuple(one for one in old.scene.things if not fact_about(one, stale)), lesson.told)
    scene = replace(old.scene, things=things, speaker=speaker_in(lesson.told) or old.scene.speaker)
    situation = Grounder(old.graph.weights, old.graph.cache).situation(scene, old.entries, old.site)
    return moment._replace(
        situation=situation, facts=(*(one for one in moment.facts if one not in stale), *lesson.told)
    )


def _news_of(item: Description, news: Clause, attempt: Attempt) -> Clause:
    """Of one in a list, such as "Mei and Tom"."""
    names = item.having(Family.NAME)
    if names and not attempt.situation.believe(item).is_seen:
        return Clause(Act.PRESENT, other=news.other, word=names[0].symbol)
    return Clause(Act.PRESENT if item.quantifier else Act.MOVED, item, news.other)


def _several_present(attempt: Attempt, clause: Clause, kind: str) -> Hitch | None:
    """Those that are already known there count towards the number. "Some" are at least two."""
    said, where = clause.target or Description(), clause.other or HERE
    one = said.only(Family.COLOUR).plus(Trait(Family.KIND, kind))
    known, count = (
        [thing for thing in attempt.situation.believe(one.plus(*where.traits)).fitting() if _is_a(thing, kind)],
        max(said.number, 2),
    )
    if count > MOST_AT_ONCE:
        return ask(Say.TOO_MUCH_NEWS(MOST_AT_ONCE))
    if len(known) >= count:
        attempt.focus = tuple(known)
        return attempt.say(Say.KNEW_THAT(inventory(known)))
    if isinstance(spot := _spot(attempt, clause), Hitch):
        return spot
    news = f"there are {count if said.number else 'at least 2'} {echo(one, several=True)} {spot}"
    return _as_one_lesson(attempt, [clause._replace(target=one).cued(Cue.MORE)] * (count - len(known)), news)


def _is_a(thing: Thing, kind: str) -> bool:
    """And not merely like one, as a chair is like a stool."""
    return builtin.kinds().symbol(thing.kind or "") == builtin.kinds().symbol(kind)


def _of_each(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "The boxes are gone". Of seven chairs, "two chairs" doesn't say which."""
    said = clause.target or Description()
    if isinstance(things := choosing.every(attempt, said), Hitch):
        return things
    if (
        said.number not in (SEVERAL, len(things))
        or said.quantifier == "any"
        or any(one.kind == PLACE for one in things)
    ):
        return ask(Say.ONE_AT_A_TIME())
    if len(things) > MOST_AT_ONCE:
        return ask(Say.TOO_MUCH_NEWS(MOST_AT_ONCE))
    if clause.other and isinstance(spot := _spot(attempt, clause), Hitch):
        return spot
    news = f"{inventory(things)} {'are' if things[1:] else 'is'} {f'now {spot}' if clause.other else 'gone'}"
    return _as_one_lesson(attempt, [clause._replace(target=just(among([one]))) for one in things], news)


def _as_one_lesson(attempt: Attempt, clauses: list[Clause], news: str = "") -> Hitch | None:
    """So that one "yes" saves it all, and one "undo" takes it all back. Each thing is put clear of the last."""
    moment, lesson, parts = attempt.moment, Tell(news), list[str]()
    for clause in clauses:
        part = Attempt(attempt.task, attempt.errand, attempt.discourse, moment)
        if hitch := HANDLERS[clause.act](part, clause):
            return hitch
        for one in (one for one in part.lessons if isinstance(one, Tell)):
            lesson = Tell(news, lesson.told + one.told, lesson.dropped + one.dropped)
            moment, parts = foreseen(moment, one), [*parts, one.summary]
    if not (news := news or listed(parts)):
        return attempt.say(Say.KNEW_THAT("them"))
    attempt.focus = ()
    attempt.lessons += [replace(lesson, summary=news)] if parts else []
    attempt.lesson_checks += [Say.SHALL_I_NOTE(news)] if attempt.moment.may_ask else []
    return attempt.say(Say.NOTED(news))


def _is_alarmed(attempt: Attempt) -> bool:
    """A cry is a warning, and so is word of a thing while the robot drives."""
    return bool(attempt.errand.marks & {Mark.EXCITED, Mark.HALTING}) or attempt.moment.is_busy


def _heed(attempt: Attempt) -> Hitch | None:
    attempt.halts = True
    return attempt.say(Say.IN_CASE() if attempt.moment.is_busy else Say.WARNED())


def _spot(attempt: Attempt, clause: Clause, size: float | None = None) -> Spot | Hitch:
    return Spot(*clause.point) if clause.point else spot_for(attempt, clause.other or HERE, size)


def _is_known(attempt: Attempt, said: Description) -> bool:
    """A thing that the camera can't name may be a mop, but is not known to be. "The 3D printer" is not the printer."""
    belief = attempt.situation.believe(said.without(Family.RELATION))
    is_named = not said.having(*NOUNS) or any(one.kind for one in belief.fitting())
    is_another_sort = any(is_rare(one.symbol) or one.symbol[0].isdigit() for one in said.having(Family.QUALITY))
    return not (said.having(Family.NOVEL) or is_another_sort) and belief.is_seen and is_named


def _is_an_object(attempt: Attempt, said: Description) -> bool:
    belief = attempt.situation.believe(said)
    return belief.is_seen and all(one.kind != PLACE for one in belief.fitting())


def _object(attempt: Attempt, said: Description) -> Thing | Hitch:
    thing = choosing.one(attempt, said)
    return ask(Say.REMARKED()) if isinstance(thing, Thing) and thing.kind == PLACE else thing


def _already_known(attempt: Attempt, new: Thing, clause: Clause) -> Thing | None:
    situation, looks = attempt.situation, (clause.target or Description()).only(Family.KIND, Family.COLOUR)
    if clause.point or not looks.having(Family.KIND) or not (belief := situation.believe(looks)).is_seen:
        return None
    room_of = situation.building.room_of
    for thing in (one for one in belief.fitting() if one.kind and new.colour in (None, one.colour)):
        is_close = room_of(thing) == room_of(new) and distance(thing, new) - thing.radius < SAME_REPORT
        if is_close or _is_in_the_room_said(attempt, thing, new):
            return thing
    return None


def _is_in_the_room_said(attempt: Attempt, thing: Thing, said: Spot | Thing) -> bool:
    """Settling where has left the landmark in focus."""
    room = attempt.situation.building.room_of(thing)
    return bool(said.roughly) and room is not None and room.id == attempt.focus[0].id


def _report_on(attempt: Attempt, thing: Thing) -> Account:
    """What has been said of it, or else that it is where it is."""
    facts = attempt.moment.facts
    earlier = (fact := fact_about(thing, facts)) and report_of(fact)
    return earlier or Account(thing._replace(id=fresh_word(thing.kind, facts)), Pose(thing.x, thing.y))


def _tell(attempt: Attempt, news: str, report: Account, *, needs_a_yes: bool) -> Hitch | None:
    fact, leaves_no_trace = report.fact(attempt.situation.site), report.is_gone and not report.was_at
    attempt.lessons.append(Tell(news, dropped=(fact,)) if leaves_no_trace else Tell(news, (fact,)))
    explains_a_stop = attempt.discourse.is_wary and attempt.discourse.unfinished
    if attempt.moment.may_ask and (needs_a_yes or explains_a_stop or attempt.errand.mood is Mood.HEDGED):
        attempt.lesson_checks.append(Say.SHALL_I_NOTE(news))
    return attempt.say(Say.NOTED(news))
