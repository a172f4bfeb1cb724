"""Text to readings. The parser never just fails: what fits no clause is left unread, and the reading says so."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.lexicon.entry import Entry
from grounder.meaning import NOUNS, Clause, Family
from grounder.parsing.afterthoughts import may_have_one, with_its_afterthought
from grounder.parsing.bracketing import composed
from grounder.parsing.chart import WINDOW, constituents
from grounder.parsing.chatter import without_chatter
from grounder.parsing.directions import directions_in, speaks_of_doors
from grounder.parsing.errands import unfolded
from grounder.parsing.gist import is_plainly_a_rule, lesson_in, question_in
from grounder.parsing.grammar import english
from grounder.parsing.itineraries import goes_against, itinerary_in
from grounder.parsing.lattice import UNREAD, Lattice
from grounder.parsing.leftovers import constraint_in, notes_on
from grounder.parsing.long_bans import ban_in
from grounder.parsing.marks import Mark, marks_of
from grounder.parsing.messages import opened, sealed
from grounder.parsing.mood import Mood
from grounder.parsing.recollections import without_false_questions
from grounder.parsing.signals import Signal, signals_in
from grounder.parsing.sketches import sketch_of
from grounder.parsing.tokens import BREAK, PAUSE, tokenise
from grounder.parsing.tree import GAP, Note, Span, Tree
from grounder.parsing.visiting_order import is_a_goal
from grounder.parsing.vocabulary import Vocabulary
from grounder.parsing.whole_line import mood_of
from grounder.skimming.skim import Skim, skim
from grounder.skimming.standing_in import stands_in
from world.errors import BadInput

MOST_CHARACTERS = 1000
MOST_READINGS = 6  # for each clause
SURPRISE = 1.0  # what a plain reading may cost beyond its clauses and typos
CLAUSE = 2.0  # the cost of each clause, so that one long one beats two short ones
_NAMING = frozenset({Act.NAME, Act.PLACE, Act.RENAME_ROOM, Act.RELABEL, Act.FORGET})
_STEERING = frozenset(
    {"IF", "UNLESS", "UNTIL", "FOREVER", "DIGITAL", "HALF_DAY", "NOON", "oclock", "CIRCUITS", "times"}
)
_STRICT = frozenset({"order", "single", "exactly", "each"})
_RANKING = _STRICT | {"first", "second", "third", "last", "end", "finish", "before", "after", "once"}


class Reading(NamedTuple):
    clauses: tuple[Clause, ...]
    cost: float
    notes: tuple[Note, ...]
    trees: tuple[Tree, ...]
    marks: frozenset[Mark] = frozenset()
    mood: Mood = Mood.PLAIN
    text: str = ""
    tokens: tuple[str, ...] = ()

    @property
    def unread(self) -> list[str]:
        return [note.word for note in self.notes if note.word and not (note.taken_as or note.safe)]

    @property
    def signals(self) -> frozenset[Signal]:
        """What it would tell a robot that is waiting, as it was typed or else with its slips put right."""
        words = [token for token in self.tokens if token not in (BREAK, PAUSE)]
        slips = {note.word: note.taken_as for note in self.notes if note.safe}
        return signals_in(words) or signals_in([slips.get(word) or word for word in words])

    @property
    def is_safe(self) -> bool:
        """Whether every word was accounted for well enough to move on."""
        return all(note.safe for note in self.notes)


class Cover(NamedTuple):
    cost: float
    spans: tuple[Span, ...]


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.read = lru_cache(maxsize=2048)(self._read)

    def _read(self, text: str) -> tuple[Reading, ...]:
        """The likeliest readings, best first. There is always one."""
        if len(text) > MOST_CHARACTERS:
            raise BadInput(f"That is too long for me: I read up to {MOST_CHARACTERS} characters at a time.")
        has_boxes = self.vocabulary.labels.are_of_boxes
        skimmed = skim(text, self.vocabulary) if has_boxes else None
        if skimmed and skimmed.is_unmistakable:
            return (_as_a_reading(skimmed, text),)
        line, messages = sealed(text, self.vocabulary)
        readings = self._parse(line)
        if messages:
            return tuple(one._replace(clauses=opened(one.clauses, messages), text=text) for one in readings)
        best = readings[0]
        if not (has_boxes or _is_read_in_full(best)):
            skimmed = skim(text, self.vocabulary)
        if skimmed and stands_in(skimmed, best.clauses, best.mood, is_safe=best.is_safe, has_boxes=has_boxes):
            return (_as_a_reading(skimmed, text),)
        return readings

    def _parse(self, text: str) -> tuple[Reading, ...]:
        lattice = Lattice(text, self.vocabulary)
        if changed := with_its_afterthought(text, lattice, self.read):
            return (changed,)
        # Most sentences are whole clauses between marked breaks. Only the rest need clauses to begin anywhere.
        anywhere, may_steer = range(len(lattice.tokens)), any(_may_steer(word, lattice) for word in lattice.words)
        readings = _readings(text, lattice, anywhere if may_steer else _marked_starts(lattice))
        best = readings[0]
        usual_cost = SURPRISE + (CLAUSE + 0.5) * max(len(best.clauses), 1) + 2 * len(best.notes)
        if not may_steer and (not best.is_safe or best.cost > usual_cost):
            readings = _readings(text, lattice, anywhere)
        if (way := directions_in(lattice, self.vocabulary)) and (speaks_of_doors(way) or not _is_clear(readings[0])):
            return (_as_a_whole((way.meaning,), way, text, lattice),)
        if sketched := _as_sketched(readings[0], lattice, self.vocabulary):
            return (sketched,)
        if may_have_one(readings[0]):
            return tuple(one._replace(notes=(*one.notes, Note(""))) for one in readings)
        readings = without_chatter(text, readings[0], self.read) or readings
        if gist := _gist(readings[0], lattice, self.vocabulary):
            return (gist,)
        names = self._names_taught_and_used(readings[0], " ".join(lattice.tokens))
        return Parser(self.vocabulary.with_words(names)).read(text) if names else readings

    def _names_taught_and_used(self, reading: Reading, line: str) -> list[Entry]:
        """ "Call this spot base camp, ..., then go to base camp" must be read knowing the name."""
        names = (one.word for one in reading.clauses if one.act in (Act.NAME, Act.PLACE) and Cue.A not in one.cues)
        used = (name for name in names if len(re.findall(rf"\b{re.escape(' '.join(tokenise(name)))}\b", line)) > 1)
        return [Entry(name, "name") for name in used if not self.vocabulary.is_taught(name)]


def _as_sketched(best: Reading, lattice: Lattice, vocabulary: Vocabulary) -> Reading | None:
    """In place of a list of places in which the grammar lost its way, or missed what was said of their order."""
    is_asked, is_plain = "?" in "".join(lattice.marks.values()) and not lattice.lead_ins, _is_a_plain_list(best)
    is_ranked = best.trees[1:] and not _RANKING.isdisjoint(best.tokens)
    if is_asked or (is_plain and not is_ranked) or not (sketch := sketch_of(lattice, vocabulary)):
        return None
    named = {one for clause in best.clauses for one in (clause.target, clause.other) if clause.act is not Act.BAN}
    is_read = best.is_safe and best.mood is Mood.PLAIN and named.issuperset(sketch.places)
    goals = [stop.target for one in best.clauses if is_a_goal(one) for stop in (*one.via, one) if stop.target]
    if not (clauses := ban_in(sketch, is_read=is_read) or itinerary_in(sketch)):
        return best._replace(notes=(*best.notes, Note(""))) if goals and goes_against(sketch, goals) else None
    is_strict_enough = _STRICT.isdisjoint(best.tokens) or any(one.avoiding or one.stops for one in best.clauses)
    if is_plain and is_strict_enough and goals == [one.target for one in clauses if one.target]:
        return None
    return _as_a_whole(tuple(clauses), Tree("CLAUSE", clauses[0], children=sketch.words), best.text, lattice)


def _gist(best: Reading, lattice: Lattice, vocabulary: Vocabulary) -> Reading | None:
    """In place of a reading that would come to nothing. A line with an order in it is left to say what it lacks."""
    is_meant = best.mood.may_be_meant
    has_an_order = any(one.act in (Act.GO, Act.FIND) and one.target and not one.negated for one in best.clauses)
    if best.clauses[1:] and best.clauses[0].act is Act.BAN and constraint_in(best.notes) and not has_an_order:
        return best._replace(clauses=best.clauses[:1], mood=Mood.PLAIN)  # the rest of "until the floor is dry"
    is_read = is_meant and best.is_safe and not _forbids_them(best)
    acts = [one.act for one in best.clauses]
    # As "Anna is in the lab?" is.
    is_doubted = best.mood is Mood.HEDGED and acts in ([Act.BAN], [Act.CONTEXT], [Act.STATEMENT])
    if (is_read and not is_doubted) or (is_meant and has_an_order):
        return None
    if best.mood is Mood.WARNING or Mark.HALTING in best.marks:
        return None
    if question := question_in(lattice, vocabulary):
        return best._replace(clauses=(question,), notes=(), mood=Mood.PLAIN)
    is_limited = any(one.act.is_a(Role.LESSON) for one in best.clauses) and constraint_in(best.notes)  # "until 3 pm"
    lesson = None if is_limited else lesson_in(lattice, vocabulary)
    if lesson and lesson.act is Act.BAN and is_plainly_a_rule(lattice, vocabulary):
        return best._replace(clauses=(lesson,), notes=(), mood=Mood.PLAIN)
    return best._replace(clauses=(lesson,), notes=(), mood=Mood.HEDGED) if lesson and not is_read else None


def _forbids_them(reading: Reading) -> bool:
    """As in "the lab and the hall: never go to either of those", where the grammar loses hold of what is meant."""
    banned = (one.target for one in reading.clauses if one.target and (one.negated or one.act is Act.BAN))
    return any(not any(part.having(*NOUNS, Family.COLOUR) for part in target.parts()) for target in banned)


def _is_read_in_full(reading: Reading) -> bool:
    """Then, among bare things, a skim could add nothing."""
    is_news = any(one.act.is_a(Role.SETTING, Role.LESSON) for one in reading.clauses)
    return reading.is_safe and reading.mood in (Mood.PLAIN, Mood.BARE) and not is_news


def _as_a_reading(skimmed: Skim, text: str) -> Reading:
    marks = marks_of(text, tokenise(text), [skimmed.tree]) - {Mark.ROUTING}
    return Reading((skimmed.clause,), CLAUSE, skimmed.notes, (skimmed.tree,), marks, skimmed.mood, text=text)


def _is_clear(reading: Reading) -> bool:
    """Every word was read, and no step lacks a goal, needs an arm or places one room by another."""
    is_aimless = any(one.act in (Act.GO, Act.VERBLESS) and not (one.target or one.other) for one in reading.clauses)
    is_impossible = any(one.act.is_a(Role.IMPOSSIBLE) for one in reading.clauses)
    stops = [stop.target for one in reading.clauses for stop in (one, *one.via) if stop.target]
    marks = (mark for stop in stops for trait in stop.traits for mark in trait.landmarks)
    is_tangled = any(mark != mark.only(Family.PRONOUN) for mark in marks)  # "in that room" names no other
    return reading.is_safe and not (is_aimless or is_impossible or is_tangled)


def _is_a_plain_list(reading: Reading) -> bool:
    """It holds no doubt, condition, pronoun or goal twice, so it needs no reading as an itinerary."""
    goals = [one.target for one in reading.clauses if one.target]
    is_negated = any(one.negated and Cue.BARRED not in one.cues for one in reading.clauses)
    is_muddled = is_negated or len(set(goals)) < len(goals)
    is_muddled |= any(one.act in (Act.IF, Act.EXISTS) for one in reading.clauses)
    stops = [stop for one in reading.clauses for stop in one.stops]
    is_muddled |= any(goal.having(Family.NOVEL, Family.QUALITY) or not goal.having(*NOUNS) for goal in (*goals, *stops))
    is_clear = _is_clear(reading) or (reading.is_safe and len(reading.clauses) == 1)
    return is_clear and reading.mood in (Mood.PLAIN, Mood.BARE) and not is_muddled


def _as_a_whole(clauses: tuple[Clause, ...], tree: Tree, text: str, lattice: Lattice) -> Reading:
    notes = tuple(note for word in tree.children for note in word.notes)
    return Reading(clauses, 0.0, notes, (tree,), marks_of(text, lattice.tokens, [tree]), text=text)


def _readings(text: str, lattice: Lattice, starts: Container[int]) -> tuple[Reading, ...]:
    tokens = lattice.tokens
    found = constituents(english(), lattice.words, lattice.gaps, len(tokens), "CLAUSE", starts)
    found = without_false_questions([Span(start, end, tree.with_fringe()) for start, end, tree in found], lattice)
    clauses = [_as_written(span, lattice, text) for span in found if not _asks_whether(span, lattice)]
    readings: dict[tuple[Clause, ...], Reading] = {}
    covers: dict[tuple[Clause, ...], tuple[Span, ...]] = {}
    for cost, spans in _cheapest_covers(clauses, lattice.gaps + lattice.lead_ins, tokens):
        if cost > min((one.cost for one in readings.values()), default=cost) + WINDOW:
            break
        trees = tuple(span.tree for span in spans)
        meant, doubts, misfits = composed([tree for tree in trees if tree.meaning])
        meant = unfolded(meant)
        cost += UNREAD * (len(misfits) + sum(not doubt.taken_as for doubt in doubts))
        if meant not in readings or cost < readings[meant].cost:
            readings[meant] = Reading(meant, cost, (*notes_on(spans, misfits, tokens), *doubts), trees)
            covers[meant] = spans
    if any(meant and meant[0].act.is_a(Role.SMALL_TALK) and one.is_safe for meant, one in readings.items()):
        readings.pop((), None)  # "thanks" is passed over only beside something else
    ranked = sorted(readings.values(), key=lambda reading: reading.cost)
    kept = (
        reading
        for reading in ranked[: MOST_READINGS * max(len(ranked[0].clauses), 1)]
        if reading.cost <= ranked[0].cost + WINDOW
    )
    # Most rivals differ only inside a description, and then the line has the same shape.
    shapes: dict[object, tuple[frozenset[Mark], Mood]] = {}
    judged = []
    for one in kept:
        spans = covers[one.clauses]
        shape = one.notes, *((span.end, span.tree.meaning and span.tree.meaning[:1]) for span in spans)
        if shape not in shapes:
            shapes[shape] = marks_of(text, tokens, one.trees), mood_of(spans, lattice.marks, one.clauses)
        judged.append(one._replace(marks=shapes[shape][0], mood=shapes[shape][1], text=text, tokens=tuple(tokens)))
    return tuple(judged)


def _may_steer(word: Span, lattice: Lattice) -> bool:
    """Such a phrase may begin anywhere, and an order may begin straight after it."""
    tree = word.tree
    if tree.label == "UNIT" and tree.meaning[1] == "seconds":
        return lattice.tokens[word.start - 1 : word.end] != ["the", "second"]
    return tree.label in _STEERING


def _asks_whether(span: Span, lattice: Lattice) -> bool:
    """ "See if...", "what if..." and "even if..." set no condition."""
    is_if = span.tree.meaning.act is Act.IF and lattice.tokens[span.start] == "if"
    return is_if and any(end == span.start and word.label == "WONDERING_IF" for _, end, word in lattice.words)


def _marked_starts(lattice: Lattice) -> set[int]:
    """The start, and either side of punctuation and of words such as "then" and "sorry", give or take fillers."""
    starts = {0} | {at + side for at in lattice.marks for side in (0, 1)}
    starts |= {
        edge for span in lattice.words if span.tree.label in ("LINK", "REPAIR", "TALK", "TWICE") for edge in span[:2]
    }
    for gap in sorted(lattice.gaps + lattice.lead_ins, key=lambda gap: gap.start):
        starts |= {gap.end} if gap.start in starts else set()
    return starts


def _as_written(span: Span, lattice: Lattice, text: str) -> Span:
    """Whatever follows "patrol means" is the meaning, and is not to be obeyed now. A capital makes a word a name."""
    start, end, tree = span
    clause = tree.meaning
    if clause.act == Act.DEFINITION:
        stop = _end_of_meaning(lattice, end)
        rest = " ".join(lattice.tokens[end:stop]).lstrip(f"{PAUSE} ")
        rest = rest.replace(f" {PAUSE}", PAUSE).replace(f" {BREAK}", BREAK)
        cues = frozenset({Cue.THE} if rest.startswith("the ") else ())
        return Span(start, stop, tree._replace(meaning=clause._replace(text=rest, cues=cues)))
    if not (clause.act.is_a(Role.LESSON) and clause.word):
        return span
    if _is_capitalised(clause.word.split()[0], text):
        clause = clause.cued(Cue.CAPITAL)
    if clause.act in _NAMING:
        clause = clause._replace(word=lattice.as_a_name(clause.word))
    return Span(start, end, tree._replace(meaning=clause))


def _is_capitalised(word: str, text: str) -> bool:
    """In mid-sentence, and not for emphasis: "Bertha" and "HQ", but not "HUGE"."""
    return bool(re.search(rf"[a-z] {re.escape(word.upper() if len(word) < 3 else word.capitalize())}", text))


def _end_of_meaning(lattice: Lattice, start: int) -> int:
    """A route may run over several sentences, but "rojo means red." and "crate means a box." are complete."""
    tokens = lattice.tokens
    start += tokens[start : start + 1] in (["a"], ["an"])
    enders = {"COLOUR": ([BREAK], [PAUSE]), "KIND": ([BREAK],)}  # "tour means box, then table" goes on
    labels = (span for span in lattice.words if span.start == start and not span.tree.notes)
    ends = [end for _, end, tree in labels if tokens[end : end + 1] in enders.get(tree.label, ())]
    return max(ends, default=len(tokens))


def _cheapest_covers(clauses: list[Span], gaps: list[Span], tokens: list[str]) -> list[Cover]:
    """For each clause or gap, the cheapest way to cover the tokens with it and others.

    So the rivals of one step of a long command are the same as if it had been said alone.
    """
    pieces = [(span, span.tree.cost + CLAUSE) for span in clauses] + [(span, span.tree.cost) for span in gaps]
    for at, token in enumerate(tokens):
        mark, unread = (
            Tree(token, Clause(Act.LINK, word=token), word=token),
            Tree(GAP, None, word=token, notes=(Note(token),)),
        )
        pieces.append((Span(at, at + 1, mark), 0.0) if token in (BREAK, PAUSE) else (Span(at, at + 1, unread), UNREAD))
    before, after = {0: Cover(0.0, ())}, {len(tokens): Cover(0.0, ())}
    for span, cost in sorted(pieces, key=lambda piece: piece[0].end):
        start, end, _ = span
        if end not in before or before[start].cost + cost < before[end].cost:
            before[end] = Cover(before[start].cost + cost, (*before[start].spans, span))
    for span, cost in sorted(pieces, key=lambda piece: -piece[0].start):
        start, end, _ = span
        if start not in after or cost + after[end].cost < after[start].cost:
            after[start] = Cover(cost + after[end].cost, (span, *after[end].spans))
    through = [(before[span.start].cost + cost + after[span.end].cost, span) for span, cost in pieces]
    steps = sum(bool(tree.meaning and tree.meaning.target) for *_, tree in after[0].spans)
    covers: dict[tuple[Clause, ...], Cover] = {}
    for cost, span in sorted(through, key=lambda pair: pair[0]):
        if cost > after[0].cost + WINDOW + 1 or len(covers) == MOST_READINGS * (steps + 1):
            break
        spans = (*before[span.start].spans, span, *after[span.end].spans)
        covers.setdefault(tuple(tree.meaning for *_, tree in spans if tree.meaning), Cover(cost, spans))
    return [*covers.values()] or [after[0]]
