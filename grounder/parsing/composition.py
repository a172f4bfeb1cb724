"""Works out how an utterance's clauses bear on each other: order, repairs, scene-setting and afterthoughts."""

import re
from itertools import pairwise

from grounder.acts import Act, Role
from grounder.cues import DIRECTIONS, LATERAL, LENGTHWISE, Cue
from grounder.meaning import NOUNS, Clause, Description, Family, Trait, just
from grounder.parsing.anaphora import compatible, corrected, hinted, joined, pronoun_of, resolved
from grounder.parsing.avoidance import is_only_a_way, only_forbids
from grounder.parsing.routing import routed
from grounder.parsing.semantics.clauses import merged
from grounder.parsing.semantics.manner import spread
from grounder.parsing.settling import settled
from grounder.parsing.tree import Note, Tree
from grounder.parsing.visiting_order import is_a_goal

_REPAIRS = ("", "sorry", "no", "wrong")  # from the weakest
_GIVING_WAY = frozenset({Act.YES, Act.UNSURE, Act.CANCEL, Act.STOP, Act.WAIT, Act.NONE})  # to what follows them
_AFTERTHOUGHTS = ("instead", "actually", "sorry", "i mean", "i meant")  # may end a line; other repairs need a sequel
_ARTICLES = ("the", "a", "an")
_NEWS = frozenset({Act.CONTEXT, Act.STATEMENT, Act.MOVED, Act.GONE, Act.SPEAKER_AT})
_REPORTING = re.compile(r"(?:theres|there is) an? |(?:\w+ ){1,2}(?:left|put|parked|placed) (?:an?|the|my|our) ")
_ONCE_FOUND = frozenset(
    {Act.ERRAND, Act.WHAT, Act.WHERE, Act.COLOUR, Act.CHECK}
)  # "find Anna and tell me where she is"
_FRONTING = frozenset({"then", ".", "and"})  # after these, "before" and "after" open a new sentence
_ORDERING = frozenset({"first", "strictly", "before", "after", "later", "beforehand"})
_STEP_LINKS = frozenset({"and", "then", "after", "before", "beforehand"})


def compose(pieces: list[Tree]) -> tuple[tuple[Clause, ...], list[Note], list[Tree]]:
    """The clauses to act on, in order; doubts about the whole; and the pieces that could not be fitted in."""
    story = _Story()
    meant = [piece for piece in pieces if not piece.meaning.act.is_a(Role.SMALL_TALK)]
    several = sum(piece.meaning.act not in (Act.LINK, Act.REPAIR, Act.AGAIN) for piece in meant) > 1
    story.is_a_list = sum(piece.meaning.act is Act.MENTION for piece in pieces[1:]) > 1
    for piece in pieces:
        if _is_stray(piece, several):
            story.misfits.append(piece)
        else:
            story.add(piece)
            story.doubts += _unknown_verbs(piece) + _times_in_a_ban(piece)
    return spread(story.finish()), story.doubts, story.misfits


def _unknown_verbs(piece: Tree) -> list[Note]:
    """In "polish the box" and "my boss loves the box", the new word stands where a verb does."""
    pairs = pairwise(piece.leaves())
    return [Note(word.word) for word, after in pairs if word.label == "QUALITY" and after.word in _ARTICLES]


def _times_in_a_ban(piece: Tree) -> list[Note]:
    """In "never go to the lab before the hall", "before" hardly means "in front of"."""
    words = piece.leaves() if piece.meaning.act is Act.BAN or Cue.BARRED in piece.meaning.cues else ()
    return [Note(word.word) for word in words if (word.label, word.word) == ("RELATION", "before")]


def _with_pointing_words(piece: Tree) -> Clause:
    """ "Call this the lab" may name the spot, and "come back" is no mere "go back"."""
    clause: Clause = piece.meaning
    target = clause.target
    if clause.act in (Act.NAME, Act.IDENTIFY) and "this" in piece.text.split():
        return clause.cued(Cue.THIS)
    if clause.act is Act.CONTEXT and _REPORTING.match(piece.text):
        return clause.cued(Cue.TOLD, Cue.HERE) if "here" in piece.text.split() else clause.cued(Cue.TOLD)
    may_be_hither = Cue.BACK in clause.cues or (target and target.having(Family.PERSON) and "here" in piece.text)
    if may_be_hither and {"come", "coming", "here"}.intersection(piece.text.split()):
        return clause.cued(Cue.HITHER)
    return clause


def _is_stray(piece: Tree, is_one_of_several: bool) -> bool:
    """An unknown word with no article is no place to go to, if it stands alone or beside a real clause."""
    target = piece.meaning.target
    if piece.meaning.act is Act.CONTEXT and is_one_of_several:  # "there's always a box here"
        return [leaf.label for leaf in piece.leaves()] == ["THERE_IS", "NOVEL"]
    if piece.meaning.act not in (Act.MENTION, Act.VERBLESS) or not (target and target.having(Family.NOVEL)):
        return False
    if not is_one_of_several and target.without(Family.NOVEL, Family.QUALITY).traits:
        return False
    return not any(leaf.label in ("DET", "SOME", "THIS") for leaf in piece.leaves())


class _Story:
    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.doubts: list[Note] = []
        self.misfits: list[Tree] = []
        self.is_a_list = False  # two or more bare descriptions follow the line's opening
        self._described: list[Description] = []
        self._asides: list[Clause] = []  # about the route as a whole, and no steps of it
        self._links: set[str] = set()  # since the last clause
        self._repair = ""
        self._opening: Description | None = None  # "counting from the left, ..."
        self._talk: Clause | None = None
        self._next_goes_first = self._began_with_first = self._stresses_order = self._opens_with_after = False
        self._is_put_off = self._says_each = False
        self._last_word = ""

    def add(self, piece: Tree) -> None:
        clause, self._last_word = _with_pointing_words(piece), piece.text
        if clause.word == "first" and clause.act == Act.LINK and not self._links and len(self.clauses) > 1:
            moved = self.clauses.pop()  # "go to the desk, but face it first"
            points_back = moved.target and moved.target.mentions(Family.PRONOUN, Family.ELLIPSIS) and self._described
            self.clauses.insert(0, moved._replace(target=self._described[-1]) if points_back else moved)
            self._links.add("then")
        elif clause.act == Act.LINK:
            self._began_with_first |= clause.word == "first"
            self._stresses_order |= clause.word in _ORDERING
            in_order = clause.word in ("first", "strictly") or (clause.word == "after" and self._began_with_first)
            self._links.add("then" if in_order else clause.word)  # "first the desk, after the door"
        elif clause.act == Act.REPAIR:
            self._repair = max(self._repair, clause.word, key=_REPAIRS.index)
        elif clause.act.is_a(Role.SMALL_TALK):
            self._talk = clause
        elif clause.act is Act.ORDERING or (clause.act is Act.VERBLESS and self._is_about_the_way(clause)):
            self._asides.append(clause)
            self._links -= {"and", "but"}
        else:
            if "later" in self._links:  # "after going there" puts that first, but "after, go there" means "then"
                is_object = clause.act == Act.MENTION or piece.text.split()[0].endswith("ing")
                self._links ^= {"later", "after" if is_object and not self._began_with_first else "then"}
            self._opens_with_after |= "after" in self._links and not self.clauses
            self._add(clause, piece)
            self._links, self._repair = set(), ""
            self._says_each = any(leaf.label == "ALL" and leaf.word in ("each", "every") for leaf in piece.leaves())

    def finish(self) -> tuple[Clause, ...]:
        if self._repair == "wrong" and not self.clauses:
            return (Clause(Act.MENTION, just(Trait(Family.PRONOUN, "other")), cues=frozenset({Cue.CORRECTION})),)
        if self._repair in ("no", "wrong"):  # "go to the cone... no"
            return (Clause(Act.CANCEL if self.clauses else Act.NO),)
        is_afterwards = self._links == {"later"} and len(self.clauses) > 1  # "go to the lab and come back after"
        is_cut_off = bool(self.clauses and self._links & {"but", "after", "before", "later", "beforehand"})
        is_cut_off = (is_cut_off and not is_afterwards) or self._last_word.startswith(". later")
        is_cut_off |= bool(self.clauses) and ("and" in self._links or self._last_word in ("and then", "followed by"))
        is_cut_off |= bool(self.clauses) and "," in self._links and self._last_word in ("next", "after that", "finally")
        is_unused = self._opening and self.clauses and self.clauses[-1].act.is_a(Role.MOTION)
        is_cut_off |= bool(self.clauses and self._repair and self._last_word not in _AFTERTHOUGHTS)
        if is_unused or ((is_cut_off or self._next_goes_first) and not self.misfits):
            self.doubts.append(Note(""))
        if self._stresses_order and sum(map(is_a_goal, self.clauses)) > 1:
            self._asides.append(Clause(Act.ORDERING).cued(Cue.IN_ORDER))
        elif self._opens_with_after and self.clauses[1:] and all(map(only_forbids, self.clauses[1:])):
            self.doubts.append(Note(""))  # "once you've been to the lab, never go to the hall" orders no visit
        elif self._last_word == "first" and self.clauses and all(map(only_forbids, self.clauses)):
            self.doubts.append(Note("first"))
        self.clauses += self._asides
        if not self.clauses:
            return (self._talk,) if self._talk else (Clause(Act.SORRY),) if self._repair else ()
        meant = [clause for clause in self.clauses if clause.act not in (Act.CONTEXT, Act.STATEMENT)]
        is_all_news = all(Cue.TOLD in clause.cues for clause in self.clauses)
        steps, is_whole = routed(self.clauses if is_all_news else meant or self.clauses[-1:])
        self.doubts += [] if is_whole else [Note("")]
        return tuple(step.each(self._settled) for step in steps)

    def _is_about_the_way(self, clause: Clause) -> bool:
        """ "Avoiding the lab", with no motion before it to be part of."""
        is_bare = clause.avoiding and not (clause.target or clause.other or clause.amount or clause.via)
        return bool(is_bare) and not (
            self.clauses and self.clauses[-1].act.is_a(Role.MOTION) and "." not in self._links
        )

    @property
    def _is_set_off(self) -> bool:
        return bool(self._links or self._repair)

    @property
    def _goes_first(self) -> bool:
        """ "A after B" and "before A, B" both do B first."""
        trails = "after" in self._links and not self._links & _FRONTING
        return self._next_goes_first or "beforehand" in self._links or trails

    def _settled(self, description: Description) -> Description:
        description = settled(description)
        self.doubts += [Note("") for part in description.parts() if part.having(Family.ORIGIN)]
        return description

    def _add(self, clause: Clause, tree: Tree) -> None:
        last = self.clauses[-1] if self.clauses else None
        if last and Cue.TOLD in last.cues and self._links - {","} == {"and"} and _is_one_more(clause):
            said_here = [Cue.HERE] if "here" in tree.text.split() else []
            clause = clause._replace(act=Act.CONTEXT).cued(Cue.TOLD, *said_here)
        if (
            last
            and last.act is Act.CONTEXT
            and self.is_a_list
            and clause.act is Act.MENTION
            and self._links <= {",", "and"}
        ):
            clause = clause._replace(act=Act.CONTEXT)  # "there's the lab, the hall and the shed"
        stepped, is_fragment = bool(self._links & _STEP_LINKS), clause.act in (Act.VERBLESS, Act.MENTION, Act.REMARK)
        is_contrary = "but" in self._links and clause.act in (Act.VERBLESS, Act.MENTION)
        if last and clause.act == Act.CHOICE:  # a number is an option's only at the start
            clause = clause._replace(act=Act.VERBLESS)
        if "hesitation" in self._links and not stepped:  # "the brown shoe, er, yellow"
            self._links.discard("hesitation")
            restates = last and (is_fragment or clause.act == Act.REMARK) and _is_same_sort(last, clause)
            self._repair = self._repair or ("sorry" if restates else "")
        if self._repair == "wrong" and (is_fragment or clause.act is Act.AGAIN) and not self._links:
            self._doubt(tree)  # "not that one by the door" rules it out, and is no correction to it
        elif last and self._sits_badly(last, clause, tree):
            self._doubt(tree)
        elif self._withdrew_a_goal(clause):
            pass
        elif last and last.act == Act.CHOICE and not self._is_set_off:
            self.doubts.append(Note(f"{last.amount.value:g}" if last.amount else ""))
            self.clauses.pop()
            self._add(clause, tree)
        elif last and (clause.act in (Act.CANCEL, Act.NO) or (clause.act == Act.STOP and not stepped)):
            self.clauses = [clause]
        elif last and clause.act == Act.STOP:
            pass  # "and then stop" is what the robot does anyway
        elif last and last.act in (Act.STOP, Act.WAIT, Act.CANCEL) and is_fragment and not self._is_set_off:
            self._doubt(tree)  # "wait for the cone"
        elif last and (last.act, clause.act) in ((Act.CANCEL, Act.WHICHEVER), (Act.YES, Act.AGAIN)) and not stepped:
            pass  # "never mind, whatever"; "yes, do it"
        elif last and last.act != Act.CANCEL and (clause.act in (Act.NONE, Act.WHICHEVER) or is_contrary):
            self._doubt(tree)
        elif last and clause == Clause(Act.GO) and (last.act == Act.MENTION or (is_a_goal(last) and not stepped)):
            pass  # "the door, go"
        elif last and last.act in _GIVING_WAY and not (last.amount or stepped):
            self.clauses.pop()  # "yes, the left one"; "wait, go to the door"
            self._repair = self._repair or ("" if last.act in (Act.YES, Act.UNSURE) else "sorry")
            self._add(clause, tree)
        elif last and self._repair and last.act.is_a(Role.MOTION) and not last.target and _names_nothing(clause):
            self._doubt(tree)  # in "turn right, no, to the left", nothing on the left is meant
        elif last and self._repair and not stepped and not last.act.is_a(Role.SETTING) and not last.negated:
            self.clauses[-1] = corrected(last, clause)
            self._described += filter(None, [self.clauses[-1].target])
        elif last and self._absorbed(last, clause, tree, stepped):
            pass
        elif last and clause.act is Act.VERBLESS and clause.amount and not clause.cues & {*DIRECTIONS, Cue.MORE}:
            self._doubt(tree)  # which way, and is it a second move at all?
        else:
            self._append(clause)

    def _sits_badly(self, last: Clause, clause: Clause, tree: Tree) -> bool:
        """Whether the clause, if taken as the next step, would likely not be what was meant."""
        is_a_step, is_named = bool(self._links & _STEP_LINKS), clause.act is Act.MENTION
        is_another = _names_a_thing(clause) and clause.target != last.target
        is_hailed = last.act is Act.MENTION and last.target and last.target == last.target.only(Family.NAME)
        if is_hailed and is_another and clause.act is Act.GO and self._links <= {","} and not self.clauses[1:]:
            return not self._repair  # "Anna, go to the lab" is said to Anna
        if is_a_goal(last):
            is_put_first = is_a_goal(clause) and tree.text.startswith(("start with", "begin with"))
            return is_put_first or (clause == Clause(Act.GO, negated=True) and not is_a_step)  # "don't move"
        if last.act in (Act.LIFT, Act.FORGET, Act.NONE):  # "drop the rule that makes the lab off limits"
            return clause.act is Act.BAN and not self._is_set_off
        if last.act is Act.REMARK:  # "you went to the lab and the hall"
            return is_named and is_a_step and _names_a_thing(last)
        # "Never go to the lab before the hall" bans neither.
        return is_named and Cue.BARRED in last.cues and bool(self._links & {"before", "after"})

    def _withdrew_a_goal(self, clause: Clause) -> bool:
        """ "Go to the lab and the hall, actually skip the lab, then take a photo"."""
        goals, target = [one for one in self.clauses if is_a_goal(one)], clause.target or Description()
        is_withdrawn = clause.negated and not clause.via and (self._repair or Cue.DISMISSED in clause.cues)
        if not (goals[1:] and is_withdrawn) or "then" in self._links:
            return False
        same = [one for one in goals if target.having(*NOUNS) and one.target and target.traits <= one.target.traits]
        self.clauses = [one for one in self.clauses if one not in same]
        self._repair = ""  # which is not about the last goal in particular
        if same[1:] or (same and not all(map(is_a_goal, self.clauses))):  # what was to be done there may go or stay
            self.doubts.append(Note(""))
        return bool(same)

    def _absorbed(self, last: Clause, clause: Clause, tree: Tree, stepped: bool) -> bool:
        """Fold the clause into the one before, if it only goes on with it."""
        if clause.act in (Act.REMARK, Act.STATEMENT, Act.MENTION) and clause.target:
            return self._absorbed_description(last, clause, clause.target, tree, stepped)
        has_verb = clause.act in (Act.GO, Act.TURN, Act.FACE, Act.FIND, Act.PHOTO, Act.BEYOND)
        if last.act.is_a(Role.MOTION) and last == Clause(last.act) and has_verb:
            self.clauses.pop()  # "go and find", "turn and face"
            if last.act == Act.GO and clause.act == Act.FACE and clause.target:  # "go and look at"
                self._append(clause._replace(act=Act.GO))
                return True
        elif clause.act == Act.VERBLESS and last.act.is_a(Role.MOTION) and not self._links & {"then", "."}:
            # "turn to the right, 90 degrees"
            if not (clause.cues & DIRECTIONS and last.amount) and (whole := merged(last, clause)):
                self.clauses[-1] = whole._replace(negated=last.negated or clause.negated)
                return True
            if not self._links and (_is_same_sort(last, clause) or not (clause.cues & DIRECTIONS and clause.amount)):
                return self._doubt(tree)
        elif clause.act == Act.VERBLESS and not self._links:
            return self._doubt(tree)
        elif clause.act == Act.AGAIN and not stepped and last.act.is_a(Role.ORDER) and last.act != Act.AGAIN:
            return True  # "take a photo again" is one photo
        elif clause.act == Act.AGAIN and not stepped and last.act in _NEWS:
            return self._doubt(tree)  # "there's a box here again" repeats no drive
        elif last.act in (Act.WHY, Act.WHY_NOT) and not self._links:
            return self._doubt(tree)  # "why would you go there" commands nothing
        elif clause.act == Act.CONTEXT and not last.act.is_a(Role.SETTING):
            return self._doubt(tree)
        elif clause.act == Act.YES:
            return True
        return False

    def _absorbed_description(self, last: Clause, clause: Clause, new: Description, tree: Tree, stepped: bool) -> bool:
        if not last.target or (last.target.having(Family.PERSON) and clause.act is not Act.MENTION):
            return not (clause.act == Act.MENTION and self._links) and self._doubt(tree)
        if clause.act == Act.MENTION and last.act in (Act.BAN, Act.LIFT) and self._links:
            return False  # "stay out of the lab, the hall and the kitchen"
        if clause.act == Act.MENTION:
            if new == just(Trait(Family.PRONOUN, "it")) and not self._is_set_off:
                return self._doubt(tree)  # "come to me on that"
            if Trait(Family.ELLIPSIS, "bare") in new.traits and not stepped and not compatible(last.target, new):
                return self._doubt(tree)  # "the brown shoe, yellow"
            # "Go to Bertha, the table" names one thing twice, but "Bertha, the table and the door" are three.
            is_beside_a_name = all(one.having(*NOUNS) for one in (last.target, new)) and any(
                one.having(Family.NAME) for one in (last.target, new)
            )
            is_an_item = self.is_a_list and self._links == {","} and is_beside_a_name
            listed = (stepped or is_an_item) and Cue.STATED not in clause.cues
            if last.act.is_a(Role.SETTING) or listed or not compatible(last.target, new) or last.negated:
                return not (self._links or last.act.is_a(Role.SETTING)) and self._doubt(tree)
            if (
                self._links == {","}
                and last.act != Act.REMARK
                and (new.is_plural or not last.target.shape)  # "the back row, the left chair" is one thing
                and (new.having(*NOUNS) or pronoun_of(new))
                and _rivals(last.target, new)
            ):
                return False  # "the left cone, the right cone"
        elif not compatible(last.target, new):
            return not last.act.is_a(Role.SETTING) and self._doubt(tree)
        old, new = last.target, resolved(new.without(Family.ELLIPSIS, Family.PRONOUN), self._described[:-1])
        # "Not the red ball, the other one"
        for excluded in old.having(Family.EXCEPT) if last.act == Act.REMARK else ():
            new, last = hinted(new, excluded.landmarks[0].only(Family.KIND)), last._replace(act=Act.MENTION)
        whole = joined(old, new) if clause.act == Act.MENTION else _told_more(old, new)
        self.clauses[-1] = last._replace(target=whole)
        self._described[-1:] = [whole]
        return True

    def _append(self, clause: Clause) -> None:
        last = self.clauses[-1] if self.clauses else None
        if last and last.act == Act.REMARK and last.target:
            self._opening, last = self.clauses.pop().target, None
        if clause.target:
            clause = self._in_context(clause, clause.target, last)
            last = self.clauses[-1] if self.clauses else None
        if clause.other:
            other = self._unless_a_step(clause, clause.other, resolved(clause.other, self._described))
            clause = clause._replace(other=other)
        if (
            clause.act is Act.BAN
            and self._links == ({","} if clause.other else {"and"})
            and Cue.EN_ROUTE not in clause.cues
        ):  # "the lab, the hall and the kitchen are"
            self.clauses = [one._replace(act=Act.BAN) if one.act is Act.MENTION else one for one in self.clauses]
        if (
            last
            and last.negated
            and self._links == {"and"}
            and not (Cue.DISMISSED in last.cues or last.via or last.avoiding or clause.avoiding)
        ):
            clause = clause._replace(negated=True)
        is_after_each = last and is_a_goal(last) and self._says_each and self._links == {"and"}
        if is_after_each and clause.act in (Act.MESSAGE, Act.PHOTO, Act.WAIT, Act.SURVEY) and not clause.target:
            clause = clause.cued(Cue.EACH)  # "go to each lab and take a photo"
        if last and is_a_goal(last) and is_only_a_way(clause) and not self._links & {"then", "before", "after"}:
            clause = clause.cued(Cue.EN_ROUTE)  # "go to the lab, come through the hall"
        if last and last.negated and Cue.CHOOSE in clause.cues and last.act == Act.GO:
            clause = Clause(Act.GO, clause.target)  # "not the desk, I want the door"
        if last and last.target and clause.act == Act.MENTION and not last.act.is_a(Role.SETTING):
            clause = last._replace(target=clause.target, via=(), avoiding=()).uncued(Cue.VIA)  # "face A, then B"
        if self._repair and not last:
            # "No go to the door" may be broken English for "don't".
            is_abrupt = self._repair == "no" and not self._links and clause.act.is_a(Role.MOTION)
            clause = clause.cued(Cue.CORRECTION, Cue.ABRUPT) if is_abrupt else clause.cued(Cue.CORRECTION)
        self._place(clause, has_last=last is not None)

    def _in_context(self, clause: Clause, said: Description, last: Clause | None) -> Clause:
        target = resolved(said, self._described)
        points_back = said.mentions(Family.PRONOUN) or bool(said.having(Family.ELLIPSIS))
        if last and last.target and clause.act not in (Act.CONTEXT, Act.EXISTS):
            introduces = last.act.is_a(Role.SETTING) or (last.act == Act.FIND and not self._links & {"and", "then"})
            introduces |= last.act in (Act.FIND, Act.FACE) and (clause.act == Act.BEYOND or last.target.is_plural)
            same = compatible(last.target, said) and not said.mentions(Family.PRONOUN)
            same &= not (last.target.having(Family.NAME) and "then" in self._links)  # "see Anna, then go to the lab"
            if introduces and same and (last.target.is_plural or last.target.quantifier or last.act == Act.STATEMENT):
                target = joined(last.target, target)
                clause = clause.cued(Cue.ONE_OF_THEM) if last.target.is_plural else clause
            marks = [mark for trait in last.target.traits for mark in trait.landmarks]
            if pronoun_of(said) == "it" and not last.target.quantifier and any(mark.quantifier for mark in marks):
                # "The desk has a ball on it; go to that" may mean either.
                self.doubts.append(Note("that", "the first thing named"))
            wished_for = Cue.CHOOSE in last.cues and last.word in ("fetch", "pick") and clause.act == Act.GO
            if (
                (wished_for and points_back)  # "I need the vase, go there"
                or (introduces and (same or points_back))
                or (last.act == Act.MENTION and len(self.clauses) == 1 and pronoun_of(said) in ("it", "them"))
                or (last.act == Act.FIND and pronoun_of(said) == "it" and clause.act not in _ONCE_FOUND)
            ):
                self.clauses.pop()
                clause = clause.cued(*last.cues & {Cue.STATED})
        if self._opening:
            target, self._opening = _told_more(target, self._opening), None
        clause = clause._replace(target=self._unless_a_step(clause, said, target))
        if not target.having(Family.PERSON):
            self._described.append(target)
        return clause

    def _unless_a_step(self, clause: Clause, said: Description, filled_in: Description) -> Description:
        """In "go to the farthest ball and face it", "it" is whichever ball that turns out to be, so it stays "it"."""
        before = next((one for one in reversed(self.clauses) if one.target), None)
        is_step = before and not (before.negated or before.act.is_a(Role.SETTING, Role.IMPOSSIBLE))
        if before and before.act is Act.NAME and before.target and before.target == before.target.only(Family.NAME):
            return filled_in  # "room 3 is the lab, go there"
        is_next = not (self._goes_first or clause.act.is_a(Role.IMPOSSIBLE))
        points_at_it = is_step and is_next and filled_in != said and filled_in == resolved(said, self._described[-1:])
        return resolved(said, []) if points_at_it else filled_in

    def _place(self, clause: Clause, has_last: bool) -> None:
        # "Go to the lab, but first the hall and then the kitchen"
        self._is_put_off = "beforehand" in self._links or (self._is_put_off and self._links <= {"and", "then"})
        self.clauses.insert(len(self.clauses) - ((self._goes_first or self._is_put_off) and has_last), clause)
        self._next_goes_first = "before" in self._links and (not has_last or bool(self._links & _FRONTING))

    def _doubt(self, tree: Tree) -> bool:
        self.misfits.append(tree)
        return True


def _is_one_more(clause: Clause) -> bool:
    """ "There's a mop here and a broom in the lab" sends nobody to a broom."""
    return clause.act is Act.MENTION and clause.target is not None and clause.target.quantifier == "any"


def _names_a_thing(clause: Clause) -> bool:
    return bool(clause.target and clause.target.having(*NOUNS))


def _names_nothing(clause: Clause) -> bool:
    return clause.act is Act.REMARK or (clause.act is Act.MENTION and not _names_a_thing(clause))


def _told_more(old: Description, new: Description) -> Description:
    return joined(old._replace(number=1), new)._replace(number=old.number) if not old.shape else old.plus(*new.traits)


def _is_same_sort(first: Clause, second: Clause) -> bool:
    """Both name a thing, both turn, or both go straight."""
    ways = (LATERAL, LENGTHWISE)
    return bool(first.target and second.target) or any(first.cues & way and second.cues & way for way in ways)


def _rivals(first: Description, second: Description) -> bool:
    """Whether the two pick by the same means, and so can hardly be one object."""
    ways = (Family.SIDE, Family.RANK, Family.SIZE)
    return bool(pronoun_of(second)) or any(first.having(way) and second.having(way) for way in ways)
