"""Finds the thing that a line is about, and ties each of the other phrases to it or to a landmark."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from grounder import likeness
from grounder.meaning import Family, Trait
from grounder.parsing.semantics.descriptions import CONVERSE
from grounder.skimming.chunks import Chunk, Tie

ZONES = (Family.SIDE, Family.RANK, Family.MIDDLE, Family.EDGE)
_GOVERNING = frozenset(
    {"RELATION", "NEAREST", "BETWEEN", "HAS", "WITHOUT", "VIEW", "OF", "TO", "NOT", "AND", "ENTERING"}
)
_OF_A_LANDMARK = {"left": "left", "right": "right", "front": "front", "back": "behind", "top": "on", "bottom": "under"}
_OF_A_LANDMARK |= {"corner": "end", "end": "end", "": "at"}
_OF_NOTHING = {"above": "top", "under": "bottom", "front": "front", "behind": "back"}  # "the one above"
_CONVERSE = CONVERSE | {"on": "bearing", "in": "bearing", "under": "above", "above": "under", "facing": "front"}
_CONVERSE |= {"front": "front", "behind": "behind", "end": "near", "backing": "near"}  # each is as often the other
_STANCES = {"front": "facing", "behind": "away", "your back": "away"}
_SURFACES = ("wall", "floor", "ground", "ceiling")


class Attached:
    """Reads the chunks from left to right, keeping track of what is being spoken of."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks, self.at = [one for one in chunks if one.label != "IDLE"], 0
        self.named = _the_one_meant(self.chunks)
        self.target = Chunk("PHRASE", self.named.symbol, head=self.named.head) if self.named else Chunk("PHRASE")
        self.unread: list[str] = []
        self.is_mentioned = False  # other than to be ruled out
        self.has_asides = False  # something was said that was not plainly about the target
        self._landmarks: list[Chunk] = []
        self._begin_sentence()
        while self.at < len(self.chunks):
            self._read(self._next())
        self._end_clause()

    def _begin_sentence(self) -> None:
        self._subject: Chunk | None = None
        self._last: Tie | None = None  # what was just said, if a landmark of it could take the next phrase
        self._fronted: list[str] = []  # "to its left is ..."
        self._is_untied = self._negated = self._has_a_verb = False

    def _next(self) -> Chunk:
        self.at += 1
        return self.chunks[self.at - 1]

    def _sees(self, *labels: str, ahead: int = 0) -> bool:
        at = self.at + ahead
        return 0 <= at < len(self.chunks) and self.chunks[at].label in labels

    def _read(self, chunk: Chunk) -> None:
        self._has_a_verb |= chunk.label in ("BE", "HAS", "THERE")
        match chunk.label:
            case "BREAK":
                self._end_clause()
                self._begin_sentence()
            case "PHRASE":
                self._phrase(chunk)
            case "PREDICATE":
                self._predicate(chunk)
            case "RELATION" | "NEAREST" | "BETWEEN" | "HAS" | "WITHOUT" | "OF" | "TO":
                self._relation(chunk)
            case "VIEW" | "ENTERING":
                self._viewpoint(chunk)
            case "NOT":
                self._negated = True
            case "IT" | "IT_IS" | "PICK" | "ORDER":
                self._speak_of(self.target)
            case "AND" | "PAUSE":
                self._conjunction(chunk)
            case "BE" if not self._sees("THAT", ahead=-2):
                self._last = None
            case "UNREAD":
                self.unread.append(chunk.text)
            case "CONDITIONAL" if not self._sees("VIEW", "ENTERING", "PAUSE"):
                self.unread.append(chunk.text)

    def _end_clause(self) -> None:
        """Whatever is spoken of along with the target is likely to be near it."""
        if self._is_untied and self._subject and self._subject.symbol:
            self.target.ties.append(Tie(Trait(Family.RELATION, "near", is_loose=True), [self._subject]))
        if self._is_untied and self._subject and not self._has_a_verb:  # "the chair, the table" is two things
            self.unread.append(self._subject.text)
        if self._negated:
            self.unread.append("not")
        self._is_untied = self._negated = False

    def _speak_of(self, subject: Chunk) -> None:
        self._end_clause()
        self._subject, self._last = subject, None

    def _conjunction(self, chunk: Chunk) -> None:
        last, self._last = self._last, None
        is_another = self._sees("PHRASE") and not self._sees("BE", "HAS", ahead=1)
        if (
            last
            and is_another
            and not self._is_the_target(self.chunks[self.at])
            and last.trait.family != Family.VIEWPOINT
        ):
            self.has_asides = True  # "by the desk and the door" may be two places to go to
            self._tie(Tie(last.trait, [self._next()], last.negated), self._subject or self.target)
        elif chunk.label == "PAUSE" and self._subject is not self.target and not self._is_untied:
            self._subject = None

    def _phrase(self, phrase: Chunk) -> None:
        negated, self._negated = self._negated, False
        is_equated = self._sees("BE", "IT_IS", ahead=-2) and self._subject is self.target
        if self._is_its_set(phrase) and not negated:
            self._join(phrase)
        elif phrase.head == "PIECE":  # "its legs are black" tells nothing that can be checked
            self.target.traits.append(Trait(Family.LOOK, phrase.text))
            self._speak_of(phrase if self._sees("BE") else self._subject or self.target)
        elif negated:
            self.target.ties.append(Tie(Trait(Family.EXCEPT), [phrase]))
            self._speak_of(phrase)
        elif phrase is self.named or (not self._fronted and (is_equated or self._is_the_target(phrase))):
            self._merge(phrase)
        elif known := self._earlier(phrase):
            known.traits += phrase.traits
            self._speak_of(known)
        else:
            self._speak_of(phrase)
            self._is_untied = self.has_asides = True
            self._has_a_verb = self._sees("THERE", "BE", ahead=-2)
            self._landmarks.append(phrase)
            for relation in self._fronted:
                self._converse(relation)
            self._fronted = []

    def _is_its_set(self, phrase: Chunk) -> bool:
        return bool(phrase.shape) and (not phrase.symbol or _likeness(phrase, self.target) <= likeness.SYNONYM)

    def _join(self, group: Chunk) -> None:
        """The target is one of this row or group, and what comes next may be about either."""
        if self.target.within:  # it has been spoken of before
            self.target.within.traits += group.traits
        self.target.within = self.target.within or group
        self._last = Tie(Trait(Family.WITHIN), [self.target.within])

    def _merge(self, phrase: Chunk) -> None:
        if self._is_its_set(phrase):
            self._join(phrase)
            return
        self._speak_of(self.target)
        self.is_mentioned = True
        self.target.traits += phrase.traits
        self.target.strange += phrase.strange
        self._count(phrase)
        if phrase.article == "other" and not any(one.trait.family is Family.EXCEPT for one in self.target.ties):
            self.unread.append(phrase.text)

    def _count(self, phrase: Chunk) -> None:
        """ "Of the three windows" speaks of three that are together."""
        if phrase.number > 1:
            self.target.traits.append(Trait(Family.ALONE, "together", rank=phrase.number))

    def _is_the_target(self, phrase: Chunk) -> bool:
        if phrase is self.named or phrase.is_picked:
            return True
        if phrase.head == "ONE":
            return phrase.article != "a" and (phrase.article != "other" or not self.is_mentioned)
        is_new = phrase.article in ("a", "other") or phrase.number != 1
        match = _likeness(phrase, self.target)
        is_renamed = match == likeness.SIMILAR and phrase.article == "this"
        return (match <= likeness.SYNONYM or is_renamed) and not (is_new and self.is_mentioned)

    def _earlier(self, phrase: Chunk) -> Chunk | None:
        alike = (one for one in reversed(self._landmarks) if _likeness(phrase, one) <= likeness.SYNONYM)
        return next(alike, None) if phrase.article in ("the", "this") else None

    def _predicate(self, predicate: Chunk) -> None:
        zones = [trait for trait in predicate.traits if _is_a_zone(trait)]
        sides = [_OF_A_LANDMARK[one.symbol] for one in zones if one.symbol in _OF_A_LANDMARK]
        has_a_landmark = self._sees("OF") or (self._sees("TO") and self.chunks[self.at].text != "off")
        if sides and has_a_landmark and self._sees("PHRASE", "IT", ahead=1):
            self._next()
            self._part_of(self._next(), predicate.traits, sides)
        elif sides and (predicate.article == "its" or self._awaits_a_converse() or self._is_fronted()):
            self._converse(sides[0])
        else:
            self._say(predicate.traits)

    def _is_fronted(self) -> bool:
        """ "On the left is a lamp", once the target has been named."""
        is_inverted = self._sees("BE", "THERE") or (self._sees("PAUSE") and self._sees("THERE", ahead=1))
        return self.is_mentioned and self._subject is None and is_inverted

    def _say(self, traits: list[Trait]) -> None:
        negated, self._negated = self._negated, False
        last, subject = self._last, self._subject or self.target
        for trait in traits:
            self._last = last if _is_a_zone(trait) or self._sees("THAT", ahead=-2) else None
            self._attach(Tie(trait, negated=negated), subject)
        self._last = None

    def _part_of(self, whole: Chunk, traits: list[Trait], sides: list[str]) -> None:
        """ "The left of the room" and "the left of the two" are sides, and "the left of the desk" is a relation."""
        is_alike = whole.head == "ONE" or _likeness(whole, self.target) <= likeness.SYNONYM
        if whole.head == "ROOM":
            self._say([one._replace(symbol="room") if one.family is Family.MIDDLE else one for one in traits])
        elif self._is_its_set(whole) or (whole is self.named and whole.number != 1):
            self._say(traits)
            self._merge(whole)
        elif (is_alike and whole.number != 1 and whole.article != "other") or whole.symbol == "wall":
            self._say(traits)
            self._count(whole)
        elif sides == ["at"] and whole.number != 1:
            self._attach(Tie(Trait(Family.BETWEEN), [whole, whole]), self._subject or self.target)
        else:
            last = self._last
            for side in sides:
                self._last = last
                self._relate(Trait(Family.RELATION, side), whole)

    def _relation(self, chunk: Chunk) -> None:
        symbol = {"WITHOUT": "with", "BETWEEN": "near"}.get(chunk.label, chunk.symbol)
        self._negated ^= chunk.label == "WITHOUT"
        self.at += chunk.label != "OF" and self._sees("OF")  # "across from the foot of the bed"
        if chunk.label == "HAS" and self._subject is None and self._sets_a_view():
            return
        if self._sees("NOTHING"):
            self._negated = not self._negated
            self.chunks[self.at] = Chunk("PHRASE", head="ONE", article="a")
        if self._sees("PREDICATE") and chunk.label in ("HAS", "WITHOUT"):
            self._say([Trait(Family.LOOK, self._next().text)])
        elif not self._sees("PHRASE", "IT"):
            self._dangling(chunk)
        elif chunk.label in ("OF", "TO"):
            self._belonging(chunk, self._next())
        elif chunk.label == "BETWEEN":
            self._between(self._next())
        else:
            self._relate(Trait(Family.RANK if chunk.label == "NEAREST" else Family.RELATION, symbol), self._next())

    def _sets_a_view(self) -> bool:
        """ "With the door behind you", "with the stove at your back"."""
        if not (
            self._sees("PHRASE") and self._sees("RELATION", ahead=1) and self._sees("PHRASE", "PREDICATE", ahead=2)
        ):
            return False
        mark, relation, rest = self.chunks[self.at : self.at + 3]
        where = relation.symbol if rest.head == "PERSON" else rest.text
        if stance := _STANCES.get(where):
            self.target.ties.append(Tie(Trait(Family.VIEWPOINT, stance), [mark]))
            self.at += 3
        return bool(stance)

    def _dangling(self, chunk: Chunk) -> None:
        if chunk.label == "NEAREST" and not self._sees("PREDICATE", "UNREAD"):
            (self._subject or self.target).traits.append(Trait(Family.RANK, chunk.symbol))
        if chunk.label != "RELATION" or self._sees("PREDICATE", "RELATION", "NEAREST"):
            return
        if self._awaits_a_converse() or self._is_fronted():
            self._converse(chunk.symbol)
        elif chunk.symbol in _OF_NOTHING:
            self._say([Trait(Family.SIDE, _OF_NOTHING[chunk.symbol])])

    def _between(self, first: Chunk) -> None:
        has_second = self._sees("AND") and self._sees("PHRASE", ahead=1)
        self.at += has_second
        marks = [first, self._next() if has_second else first]
        self._attach(Tie(Trait(Family.BETWEEN), marks, self._negated), self._subject or self.target)

    def _belonging(self, chunk: Chunk, phrase: Chunk) -> None:
        """ "Of the two chairs", "the closest chair to the door", "the second from the window"."""
        host = self._subject or self.target
        ranks = [one for one in host.traits if one.family is Family.RANK and one.symbol in ("near", "far", "first")]
        is_alike = phrase.head == "ONE" or _likeness(phrase, self.target) <= likeness.SYNONYM
        if chunk.label == "TO" and ranks:
            host.traits = [one for one in host.traits if one not in ranks]
            symbol, place = "far" if ranks[-1].symbol == "far" else "near", max(one.rank for one in ranks)
            self._last = None
            self._relate(Trait(Family.RANK, symbol, rank=place), phrase)
        elif phrase is self.named or self._is_its_set(phrase) or (is_alike and chunk.text != "than" and not self._last):
            self._merge(phrase)
        elif not is_alike:
            self.has_asides = True
            self._relate(Trait(Family.RELATION, "near", is_loose=True), phrase)

    def _relate(self, trait: Trait, mark: Chunk) -> None:
        subject = self._subject or self.target
        is_elsewhere = self._subject is not self.target and (self._is_untied or self._subject is None)
        is_this = mark is self.named or (is_elsewhere and self.is_mentioned and self._is_the_target(mark))
        if self._is_its_set(mark) and trait.symbol in ("in", "on", "at", "touching") and not self._negated:
            self._join(mark)
        elif mark is self.named and mark.number != 1:  # "the desk with two monitors, the left one"
            self._count(mark)
        elif mark.label == "IT" or is_this:
            self.target.traits += mark.traits
            self.is_mentioned |= is_this
            self._converse(trait.symbol if trait.family is Family.RELATION else "near")
        elif mark.head == "PIECE":
            (self._last.marks[-1] if self._last else subject).traits.append(Trait(Family.LOOK, mark.text))
            self._negated = False
        elif mark.head == "ROOM":
            self._negated, self._last = False, None
        else:
            known = self._earlier(mark) if mark.article == "this" else None
            self._attach(Tie(trait, [known or mark], self._negated), subject)

    def _awaits_a_converse(self) -> bool:
        return self._is_untied or bool(self._last and self._last.trait.symbol == "with")

    def _converse(self, relation: str) -> None:
        """The landmark came first, as in "with a lamp on it". Or it is still to come: "on it is a lamp"."""
        trait = Trait(Family.RELATION, _CONVERSE.get(relation, relation))
        if self._last and self._last.trait.symbol == "with":
            self._last.trait, self._last = trait._replace(is_loose=self._last.trait.is_loose), None
        elif self._subject is None:
            self._fronted.append(relation)
        elif self._subject is not self.target:
            self.target.ties.append(Tie(trait, [self._subject], self._negated))
            self._is_untied = self._negated = False
        elif self._last:  # "by the lamp on its left"
            self._last = None
        elif not self._has_a_verb:  # it must be something that was spoken of before
            self.unread.append("it")

    def _attach(self, tie: Tie, subject: Chunk) -> None:
        """What follows a landmark is about that, but may well be true of the subject too."""
        landmark = self._last.marks[-1] if self._last else None
        is_having = tie.trait.symbol in ("with", "bearing")
        if self._last and self._last.trait.family is Family.WITHIN and not self._is_about_the_set(tie):
            landmark = None
        if landmark is None or (landmark.symbol in _SURFACES and not (is_having and landmark.symbol == "wall")):
            self._tie(tie, subject)
            return
        is_a_place = tie.marks[-1].symbol in _SURFACES if tie.marks else not _is_a_zone(tie.trait)
        if not (is_having or is_a_place or landmark.shape or (self._last and self._last.negated)):
            subject.ties.append(Tie(tie.trait._replace(is_loose=True), tie.marks, tie.negated))
        self._tie(tie, landmark)

    def _is_about_the_set(self, tie: Tie) -> bool:
        """In "the last chair in the row by the door", the chair has been picked out already."""
        return bool(self.target.traits or self.target.ties or not self.is_mentioned) and tie.trait.rank == 1

    def _tie(self, tie: Tie, host: Chunk) -> None:
        host.ties.append(tie)
        self._landmarks += tie.marks
        self._last, self._negated = tie if tie.marks else None, False

    def _viewpoint(self, chunk: Chunk) -> None:
        while self._sees("PREDICATE", "OF"):  # "facing the front of the bed"
            self._next()
        door = Chunk("PHRASE", "door", head="KIND")
        is_entering = chunk.label == "ENTERING"
        is_named = self._sees("PHRASE", "IT") and not (is_entering and self._is_the_target(self.chunks[self.at]))
        mark = self._next() if is_named else door if is_entering else None
        if mark is None or mark.head == "ROOM":
            return
        is_itself = mark.label == "IT" or self._is_the_target(mark) or _likeness(mark, self.target) <= likeness.SYNONYM
        # One stands at a door to look into the room, but at a sink to look at the sink.
        is_away = (
            is_entering
            or chunk.symbol == "away"
            or (chunk.symbol == "at" and _likeness(mark, door) <= likeness.SIMILAR)
        )
        trait = Trait(Family.VIEWPOINT, "away" if is_away else "facing")
        self.target.ties.append(Tie(trait, [] if is_itself and trait.symbol == "facing" else [mark]))
        if self._is_its_set(mark):
            self._join(mark)
        elif is_itself:
            self._count(mark)
        if self._subject is None and mark is not door:
            self._subject = self.target if is_itself else mark
        self._last = None


def _the_one_meant(chunks: list[Chunk]) -> Chunk | None:
    """The phrase whose noun is the target's: one that is pointed out, or else the first that no other word governs."""
    phrases = [
        (before.label, one) for before, one in pairwise([Chunk("BREAK"), *chunks]) if one.symbol or one.head == "ONE"
    ]
    phrases = [(before, one) for before, one in phrases if one.label == "PHRASE"]
    opening = [*takewhile(lambda one: one.label != "BREAK", chunks)]
    picked = [one for before, one in phrases if one.is_picked or before in ("PICK", "ORDER")]
    pointed = [one for before, one in phrases if before == "IT_IS" or one.text.startswith("this ")]
    pointed = [one for one in pointed if one in opening and one.number == 1 and one.symbol not in _SURFACES]
    free = [one for before, one in phrases if before not in _GOVERNING and (one.symbol or not one.shape)]
    first = next(iter([*picked, *pointed, *free]), None)
    if first and first.symbol:
        return first
    # "The one on the left" is one of several that were offered or faced, or is like the one that was ruled out.
    several = [one for label in ("OF", "VIEW", "HAS") for before, one in phrases if before == label and one.number != 1]
    several += [one for _, one in phrases if one.shape]
    several = [
        one
        for one in several
        if not first or one.shape or chunks.index(one) < chunks.index(first) or _follows("OF", one, chunks)
    ]
    ruled_out = [one for before, one in phrases if before == "NOT"]
    return next((one for one in (*free[:1], *several, *ruled_out, *free) if one.symbol), first)


def _follows(label: str, chunk: Chunk, chunks: list[Chunk]) -> bool:
    return chunks[chunks.index(chunk) - 1].label == label


def _likeness(first: Chunk, second: Chunk) -> int:
    if not (first.symbol and second.symbol):
        return likeness.OTHER
    return min(likeness.of_kinds(first.symbol, second.symbol), likeness.of_kinds(second.symbol, first.symbol))


def _is_a_zone(trait: Trait) -> bool:
    return trait.family in ZONES and (trait.symbol in _OF_A_LANDMARK or trait.symbol in ("room", "first", "last"))
