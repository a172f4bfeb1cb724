"""The mood of a whole line, from those of its stretches. A line with no imperative in it has the most to prove."""

from collections.abc import Sequence
from itertools import dropwhile

from grounder.acts import Act, Role
from grounder.cues import DIRECTIONS, Cue
from grounder.meaning import NOUNS, Clause, Family
from grounder.parsing.mood import Mood, mood_of_stretch
from grounder.parsing.pieces import Part, Piece, Stretch, stretches_of
from grounder.parsing.tree import Span

_UNMEANT = (Mood.WARNING, Mood.FORBIDDING, Mood.QUESTION, Mood.REMARK, Mood.UNKNOWN)  # the first that is found counts
_DEFINITE = frozenset({"DET", "THIS", "IT_IS", "WANT"})


def mood_of(spans: Sequence[Span], marks: dict[int, str], clauses: Sequence[Clause]) -> Mood:
    """`spans` cover the line, `marks` are its punctuation by position, and `clauses` are what it was read as."""
    line = _Line(list(stretches_of(spans, marks)), clauses)
    if clauses and line.has_an_order:
        return line.with_an_order()
    mood, is_steered = line.without_an_order(), any(one.clause.act.is_a(Role.STEERING) for one in line.whole.pieces)
    is_unbidden = (
        is_steered and mood is Mood.BARE and not any(one.clause.act is Act.PATROL for one in line.whole.pieces)
    )
    return (
        Mood.HEDGED if is_unbidden and not (clauses and _is_a_timed_visit(clauses)) else mood
    )  # "back in five minutes"


class _Line:
    def __init__(self, stretches: list[Stretch], clauses: Sequence[Clause]) -> None:
        if any(clause.act is Act.IF for clause in clauses):  # "only go there if..."
            stretches = [one._replace(pieces=[p for p in one.pieces if p.words != "only"]) for one in stretches]
        if mood_of_stretch(stretches[0]) is Mood.PLAIN and stretches[0].having(Part.ORDER):
            stretches = [stretches[0], *map(_without_its_subject, stretches[1:])]
        self.stretches, self.clauses, self.moods = stretches, clauses, [*map(mood_of_stretch, stretches)]
        pieces = [piece for one in stretches for piece in one.pieces]
        self.whole = Stretch(pieces, "".join(one.mark for one in stretches))
        self.fragments = self.whole.having(Part.FRAGMENT)
        self.has_an_order = any(
            mood.may_be_meant and one.having(Part.ORDER) for one, mood in zip(stretches, self.moods, strict=True)
        )

    def with_an_order(self) -> Mood:
        opening, mood = self.stretches[0], self.moods[0]
        if mood in (Mood.QUESTION, Mood.FORBIDDING) and not (opening.mark or opening.having(Part.ASKING)):
            return mood  # "what if you stop and turn left", "how would you get there"
        if any({"NOVEL", "WORD"} & {*one.labels[:2]} for one in self.whole.having(Part.INQUIRY)):
            return Mood.QUESTION  # "what happens after you turn" is no question about "happens"
        if self.fragments and self._keeping_away(self.fragments[0]) is Mood.FORBIDDING:
            return Mood.FORBIDDING  # "no stairs, go to the lab"
        if mood is Mood.BARE and self.clauses[1:] and _names_nothing(self.fragments[0]):
            return Mood.HEDGED  # "right, and go to the box" and "next thing, go to the box" may have only one step
        is_plain = all(one in (Mood.PLAIN, Mood.BARE, Mood.ECHO) for one in self.moods) and not self._wonders()
        return Mood.PLAIN if is_plain else Mood.HEDGED

    def without_an_order(self) -> Mood:
        whole, moods, acts = self.whole, self.moods, [clause.act for clause in self.clauses]
        if self.fragments and (mood := self._keeping_away(self.fragments[0])):
            return mood
        is_described = Mood.BARE in moods or Mood.ECHO in moods or (self.fragments and whole.having(Part.STATEMENT))
        for mood in (one for one in _UNMEANT if one in moods and not (one is Mood.UNKNOWN and is_described)):
            return Mood.QUESTION if "?" in whole.mark and mood in (Mood.REMARK, Mood.UNKNOWN) else mood
        if any(act.is_a(Role.ORDER, Role.DESCRIPTION) and act is not Act.WAIT for act in acts):
            return self._of_fragments()
        if any(Cue.TOLD in clause.cues for clause in self.clauses) and self._is_more_than_news():
            return Mood.HEDGED
        is_doubted = ("?" in whole.mark or any(one.is_listed("DOUBTING") for one in whole.pieces)) and any(
            act.is_a(Role.LESSON, Role.ANSWER) for act in acts
        )
        return Mood.HEDGED if Mood.HEDGED in moods or (is_doubted and not whole.having(Part.ASKING)) else Mood.PLAIN

    def _is_more_than_news(self) -> bool:
        """ "Ugh, there's a box here" and "I think there's a box here" may not be meant to be kept."""
        plain = (Part.STATEMENT, Part.JOINT, Part.COURTESY)
        others = (one for one in self.whole.pieces if one.part not in plain or one.words in ("ugh", "argh"))
        return "?" in self.whole.mark or any(not one.is_listed("INFORMING") for one in others)

    def _of_fragments(self) -> Mood:
        """They are bare only if nothing around them makes a comment of them."""
        whole, pieces, is_correction = self.whole, self.whole.pieces, bool(self.whole.having(Part.REPAIR))
        is_all_read = all(note.safe for one in pieces for leaf in one.tree.leaves() for note in leaf.notes)
        if not is_all_read and _is_vague(self.clauses[0]):
            return Mood.UNKNOWN
        is_bidden = any(
            one.part is Part.JOINT or one.is_listed("BIDDING") or Cue.TO in one.clause.cues for one in pieces
        )
        if "!" in whole.mark and not (is_bidden or all(map(_only_picks, self.fragments))):
            return Mood.WARNING if is_correction else Mood.ECHO
        is_asked = any("?" in one.mark for one in dropwhile(lambda one: not one.having(Part.FRAGMENT), self.stretches))
        is_unsure = Mood.HEDGED in self.moods or any(one.clause.act is Act.UNSURE for one in pieces)
        if is_asked or is_unsure or whole.having(Part.INQUIRY, Part.HEDGING):
            return Mood.HEDGED
        opening = next((mood for mood in self.moods if mood is not Mood.PLAIN), None)
        is_weary = self.fragments[1:] and any(one.clause == Clause(Act.AGAIN) for one in pieces)  # "that dog again"
        is_a_count = any(one.labels[-2:] == ["KIND", "SIDE"] and one.words.endswith("left") for one in self.fragments)
        has_chatter = (
            is_weary or is_a_count or pieces[0].is_listed("THANKING") or any(one.is_chatter for one in pieces)
        )  # "one cone left", "oh, the box"
        return (
            Mood.ECHO if not is_correction and (opening is Mood.ECHO or (has_chatter and not is_bidden)) else Mood.BARE
        )

    def _wonders(self) -> bool:
        """ "Turn left?" is a question, though "could you turn left?" and "turn left, will you?" are not."""
        sentence: list[Piece] = []
        for stretch in self.stretches:
            sentence += stretch.pieces
            parts = {one.part for one in sentence}
            is_asked = Part.ASKING in parts or any(one.is_listed("TAG") or one.begins_with("SELF") for one in sentence)
            if "?" in stretch.mark and not is_asked and (Part.ORDER in parts or Part.INQUIRY not in parts):
                return True
            sentence = [] if set(stretch.mark) & set(".?!;") else sentence
        return False

    def _keeping_away(self, fragment: Piece) -> Mood | None:
        """ "No stairs", "wait, the dog" and "box ahead" name a thing to keep away from. "No, the stairs" doesn't."""
        before, target = self.whole.pieces[: self.whole.pieces.index(fragment)], fragment.clause.target
        labels, stretch = fragment.labels, next(one.pieces for one in self.stretches if fragment in one.pieces)
        is_definite, is_a_pick = labels[0] in _DEFINITE, _only_picks(fragment)
        follows_no = before and before[-1].words == "no" and before[-1] in stretch
        if (
            follows_no
            and not (is_definite or fragment.words.startswith("the "))
            and (not is_a_pick or labels[0] in ("COMPARATIVE", "MANNER"))
        ):
            return Mood.FORBIDDING
        if not is_a_pick and [one.words for one in before[-2:]] == ["oh", "no"]:
            return Mood.WARNING
        if is_a_pick or not target or (before and before[-1].part is Part.REPAIR):
            return None
        if any(one.clause.act in (Act.STOP, Act.WAIT) for one in before):
            return Mood.WARNING
        sides = target.having(Family.SIDE) if "DET" not in labels[:1] and not target.having(Family.COLOUR) else []
        if any(side.symbol in ("ahead", "astern") for side in sides):
            return Mood.WARNING
        return Mood.HEDGED if any(side.view for side in sides) else None  # "table on your left"


def _without_its_subject(stretch: Stretch) -> Stretch:
    """After an order, "then you go to the lab" is one too."""
    is_a_step = any({"then", "first", "after"} & {*one.words.split()} for one in stretch.having(Part.JOINT))
    kept = [one for one in stretch.pieces if not (is_a_step and one.part is Part.HEDGING and one.words == "you")]
    return stretch._replace(pieces=kept) if stretch.having(Part.ORDER) else stretch


def _is_a_timed_visit(clauses: Sequence[Clause]) -> bool:
    """ "The lab in five minutes", and "the lab, the hall, round and round"."""
    goals = [one.target for one in clauses if one.act not in (Act.WAIT, Act.LOOP, Act.END)]
    is_a_round = clauses[0].act is Act.LOOP and len(goals) > 1
    return (
        (is_a_round or clauses[0].act is Act.WAIT)
        and bool(goals)
        and all(one and one == one.only(Family.NAME) for one in goals)
    )


def _only_picks(fragment: Piece) -> bool:
    """ "The red one" and "left" choose among things in mind, and name no new one."""
    clause = fragment.clause
    return not clause.target.having(*NOUNS) if clause.target else bool(clause.cues & DIRECTIONS or clause.amount)


def _names_nothing(fragment: Piece) -> bool:
    target = fragment.clause.target
    return not target.having(*NOUNS, Family.COLOUR) if target else fragment.is_a_lone_way


def _is_vague(clause: Clause) -> bool:
    """It is about nothing that the robot could offer to go to."""
    target = clause.target
    return bool(target and (target.mentions(Family.NOVEL) or not target.without(Family.PRONOUN, Family.QUALITY).traits))
