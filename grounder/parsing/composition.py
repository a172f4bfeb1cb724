"""Works out how an utterance's clauses bear on each other: order, repairs, scene-setting and afterthoughts."""

from typing import NamedTuple

from grounder.meaning import Clause, Description, Trait, just
from grounder.parsing.anaphora import NOUNS, compatible, corrected, hinted, joined, pronoun_of, resolved
from grounder.parsing.semantics import DIRECTIONS, LATERAL, LENGTHWISE, merged
from grounder.parsing.settling import settled
from grounder.parsing.tree import Note, Tree

MOTIONS = frozenset({"go", "turn", "face", "find", "motion"})
SMALL_TALK = frozenset({"greet", "thanks", "wellbeing", "bye"})
_SCENE_SETTING = frozenset({"context", "statement", "exists"})
_REPAIRS = ("", "sorry", "no", "wrong")  # from the weakest
_STEP_LINKS = frozenset({"and", "then", "after", "before", "beforehand"})


class Piece(NamedTuple):
    clause: Clause
    tree: Tree


def compose(pieces: list[Piece]) -> tuple[tuple[Clause, ...], list[Note]]:
    """The clauses to act on, in order, and notes of the pieces that could not be fitted in."""
    story = _Story()
    several = sum(piece.clause.act not in ("link", "repair", "again", *SMALL_TALK) for piece in pieces) > 1
    for piece in pieces:
        # Beside a real clause, a stray unknown word is not a place to go to.
        if several and _is_stray(piece):
            story.doubts.append(Note(piece.tree.text))
        else:
            story.add(piece)
    return story.finish(), story.doubts


def _is_stray(piece: Piece) -> bool:
    target = piece.clause.target
    if piece.clause.act != "mention" or not (target and target.having("novel")):
        return False
    return not any(leaf.label in ("DET", "SOME", "THIS") for leaf in piece.tree.leaves())


class _Story:
    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.doubts: list[Note] = []
        self._described: list[Description] = []
        self._links: set[str] = set()  # since the last clause
        self._repair = ""
        self._opening: Description | None = None  # "counting from the left, ..."
        self._talk: Clause | None = None
        self._next_goes_first = self._began_with_first = False

    def add(self, piece: Piece) -> None:
        clause = piece.clause
        if clause.word == "first" and clause.act == "link" and not self._links and len(self.clauses) > 1:
            self.clauses.insert(0, self.clauses.pop())  # "go to the desk, but visit the door first"
            self._links.add("then")
        elif clause.act == "link":
            self._began_with_first |= clause.word == "first"
            in_order = clause.word == "first" or (clause.word == "after" and self._began_with_first)
            self._links.add("then" if in_order else clause.word)  # "first the desk, after the door"
        elif clause.act == "repair":
            self._repair = max(self._repair, clause.word, key=_REPAIRS.index)
        elif clause.act in SMALL_TALK:
            self._talk = clause
        else:
            if "later" in self._links:  # "after going there" puts that first, but "after, go there" means "then"
                is_object = clause.act == "mention" or piece.tree.text.split()[0].endswith("ing")
                self._links ^= {"later", "after" if is_object and not self._began_with_first else "then"}
            self._add(clause, piece.tree)
            self._links, self._repair = set(), ""

    def finish(self) -> tuple[Clause, ...]:
        if self._repair == "wrong" and not self.clauses:
            return (Clause("mention", just(Trait("pronoun", "other")), cues=frozenset({"correction"})),)
        if self._repair in ("no", "wrong"):  # "go to the cone... no"
            return (Clause("cancel" if self.clauses else "no"),)
        if self._links & {"but", "after", "before"} and self.clauses:
            self.doubts.append(Note(min(self._links & {"but", "after", "before"})))
        if self._next_goes_first:
            self.doubts.append(Note("before"))
        if self._opening and self.clauses and self.clauses[-1].act in MOTIONS:
            self.doubts.append(Note("that description"))
        if not self.clauses:
            return (self._talk,) if self._talk else (Clause("sorry"),) if self._repair else ()
        meant = [clause for clause in self.clauses if clause.act not in ("context", "statement")]
        return tuple(map(self._settled, meant or self.clauses[-1:]))

    @property
    def _is_set_off(self) -> bool:
        return bool(self._links or self._repair)

    def _settled(self, clause: Clause) -> Clause:
        target, other = clause.target and settled(clause.target), clause.other and settled(clause.other)
        for description in filter(None, (target, other)):
            self.doubts += [Note("from") for part in description.parts() if part.having("origin")]
        return clause._replace(target=target, other=other)

    def _add(self, clause: Clause, tree: Tree) -> None:
        last = self.clauses[-1] if self.clauses else None
        stepped, is_fragment = bool(self._links & _STEP_LINKS), clause.act in ("motion", "mention", "remark")
        if last and clause.act == "choice":  # a number is an option's only at the start
            clause = clause._replace(act="motion")
        if "hesitation" in self._links and not stepped:  # "the brown shoe, er, yellow"
            self._links.discard("hesitation")
            restates = last and (is_fragment or clause.act == "remark") and _is_same_sort(last, clause)
            self._repair = self._repair or ("sorry" if restates else "")
        if self._repair == "wrong" and is_fragment and not self._links:
            self._doubt(tree)  # "not that one by the door" rules it out, and is no correction to it
        elif last and last.act == "choice" and not self._is_set_off:
            self.doubts.append(Note(f"{last.amount.value:g}" if last.amount else "the number"))
            self.clauses.pop()
            self._add(clause, tree)
        elif last and (clause.act == "cancel" or (clause.act == "stop" and not stepped)):
            self.clauses = [clause]
        elif last and clause.act == "stop":
            pass  # "and then stop" is what the robot does anyway
        elif last and last.act in ("stop", "wait") and is_fragment and not self._is_set_off:
            self._doubt(tree)  # "wait for the cone"
        elif last and last.act == "cancel" and (clause.act == "whichever" or (is_fragment and not self._is_set_off)):
            self.doubts += [Note(tree.text)] * (clause.act != "whichever")
        elif (
            last
            and (
                clause.act in ("none", "whichever")
                or (is_fragment and self._links & {"but"} and clause.act != "remark")
            )
            and last.act != "cancel"
        ):
            self._doubt(tree)
        elif last and clause == Clause("go") and last.act == "mention":
            pass  # "the door, go"
        elif last and (last.act in ("yes", "cancel", "stop", "wait", "none") and not last.amount and not stepped):
            self.clauses.pop()  # "yes, the left one"; "wait, go to the door"
            self._repair = self._repair or ("" if last.act == "yes" else "sorry")
            self._add(clause, tree)
        elif last and self._repair and clause.act == "remark" and last.act == "turn" and not last.target:
            self._doubt(tree)  # in "turn right, no, to the left", nothing on the left is meant
        elif last and self._repair and not stepped and last.act not in _SCENE_SETTING and not last.negated:
            self.clauses[-1] = corrected(last, clause)
            self._described += filter(None, [self.clauses[-1].target])
        elif not (last and self._absorbed(last, clause, tree, stepped)):
            self._append(clause)

    def _absorbed(self, last: Clause, clause: Clause, tree: Tree, stepped: bool) -> bool:
        """Fold the clause into the one before, if it only goes on with it."""
        if clause.act in ("remark", "statement", "mention") and clause.target:
            return self._absorbed_description(last, clause, clause.target, tree, stepped)
        if (
            last.act in MOTIONS
            and last == Clause(last.act)
            and clause.act in (*MOTIONS - {"motion"}, "photo", "beyond")
        ):
            self.clauses.pop()  # "go and find", "turn and face"
            if last.act == "go" and clause.act == "face" and clause.target:  # "go and look at"
                self._append(clause._replace(act="go"))
                return True
        elif clause.act == "motion" and last.act in MOTIONS and not self._links & {"then", "."}:
            # "turn to the right, 90 degrees"
            if not (clause.cues & DIRECTIONS and last.amount) and (whole := merged(last, clause)):
                self.clauses[-1] = whole._replace(negated=last.negated or clause.negated)
                return True
            if not self._links and (_is_same_sort(last, clause) or not (clause.cues & DIRECTIONS and clause.amount)):
                return self._doubt(tree)
        elif clause.act == "motion" and not self._links:
            return self._doubt(tree)
        elif clause.act == "again" and not stepped and last.act in (*MOTIONS, "mention", "photo", "route"):
            if clause.amount:
                self.clauses.append(clause._replace(cues=frozenset({"in all"})))
            return True  # "take a photo again" is one photo
        elif last.act in ("why", "why_not") and not self._links:
            return self._doubt(tree)  # "why would you go there" commands nothing
        elif clause.act == "context" and last.act not in _SCENE_SETTING:
            return self._doubt(tree)
        elif clause.act == "yes":
            return True
        return False

    def _absorbed_description(self, last: Clause, clause: Clause, new: Description, tree: Tree, stepped: bool) -> bool:
        if not last.target:
            return not (clause.act == "mention" and self._links) and self._doubt(tree)
        if clause.act == "mention":
            if Trait("ellipsis", "bare") in new.traits and not stepped and not compatible(last.target, new):
                return self._doubt(tree)  # "the brown shoe, yellow"
            listed = stepped and "stated" not in clause.cues
            if last.act in _SCENE_SETTING or listed or not compatible(last.target, new) or last.negated:
                return not (self._links or last.act in _SCENE_SETTING) and self._doubt(tree)
            if (
                self._links == {","}
                and last.act != "remark"
                and (new.having(*NOUNS) or pronoun_of(new))
                and _rivals(last.target, new)
            ):
                return False  # "the left cone, the right cone"
        elif not compatible(last.target, new):
            return last.act not in _SCENE_SETTING and self._doubt(tree)
        old, new = last.target, resolved(new.without("ellipsis", "pronoun"), self._described[:-1])
        for excluded in old.having("except") if last.act == "remark" else ():  # "not the red ball, the other one"
            new, last = hinted(new, excluded.landmarks[0].only("kind")), last._replace(act="mention")
        whole = joined(old, new) if clause.act == "mention" else _told_more(old, new)
        self.clauses[-1] = last._replace(target=whole)
        self._described[-1:] = [whole]
        return True

    def _append(self, clause: Clause) -> None:
        last = self.clauses[-1] if self.clauses else None
        if last and last.act == "remark" and last.target:
            self._opening, last = self.clauses.pop().target, None
        if clause.target:
            clause = self._in_context(clause, clause.target, last)
            last = self.clauses[-1] if self.clauses else None
        if clause.other:
            clause = clause._replace(other=resolved(clause.other, self._described))
        if last and last.negated and self._links == {"and"} and "dismissed" not in last.cues:
            clause = clause._replace(negated=True)
        if last and last.negated and "choose" in clause.cues and last.act == "go":  # "not the desk, I want the door"
            clause = Clause("go", clause.target)
        if last and last.target and clause.act == "mention" and last.act not in _SCENE_SETTING:
            clause = last._replace(target=clause.target)  # "face the cone, then the chair"
        if self._repair and not last:
            # "No go to the door" may be broken English for "don't".
            abrupt = {"abrupt"} if self._repair == "no" and not self._links and clause.act in MOTIONS else set()
            clause = clause._replace(cues=clause.cues | {"correction"} | abrupt)
        self._place(clause, has_last=last is not None)

    def _in_context(self, clause: Clause, said: Description, last: Clause | None) -> Clause:
        target = resolved(said, self._described)
        points_back = any(part.having("pronoun") for part in said.parts()) or bool(said.having("ellipsis"))
        if last and last.target and clause.act not in ("context", "exists"):
            introduces = last.act in _SCENE_SETTING or (last.act == "find" and not self._links & {"and", "then"})
            introduces |= last.act in ("find", "face") and (clause.act == "beyond" or last.target.is_plural)
            same = compatible(last.target, said) and not any(part.having("pronoun") for part in said.parts())
            if introduces and same and (last.target.is_plural or last.target.quantifier or last.act == "statement"):
                target = joined(last.target, target)
                clause = clause._replace(cues=clause.cues | {"one of them"}) if last.target.is_plural else clause
            marks = [mark for trait in last.target.traits for mark in trait.landmarks]
            if pronoun_of(said) == "it" and not last.target.quantifier and any(mark.quantifier for mark in marks):
                self.doubts.append(
                    Note("that", "the first thing named")
                )  # "the desk has a ball on it; go to that" may mean either
            wished_for = (
                "choose" in last.cues and last.word in ("fetch", "pick") and clause.act == "go"
            )  # "I need the vase, go there"
            if (
                (wished_for and points_back)
                or (introduces and (same or points_back))
                or (last.act == "mention" and len(self.clauses) == 1 and pronoun_of(said) in ("it", "them"))
                or (last.act == "find" and pronoun_of(said) == "it")
            ):
                self.clauses.pop()
                clause = clause._replace(cues=clause.cues | (last.cues & {"stated"}))
        if self._opening:
            target, self._opening = _told_more(target, self._opening), None
        if not target.having("person"):
            self._described.append(target)
        return clause._replace(target=target)

    def _place(self, clause: Clause, has_last: bool) -> None:
        """ "A after B" and "before A, B" both do B first."""
        fronted = not has_last or bool(self._links & {"then", ".", "and"})
        goes_first = self._next_goes_first or "beforehand" in self._links or ("after" in self._links and not fronted)
        self._next_goes_first = "before" in self._links and fronted
        self.clauses.insert(len(self.clauses) - (goes_first and has_last), clause)

    def _doubt(self, tree: Tree) -> bool:
        self.doubts.append(Note(tree.text))
        return True


def _told_more(old: Description, new: Description) -> Description:
    return joined(old._replace(number=1), new)._replace(number=old.number) if not old.shape else old.plus(*new.traits)


def _is_same_sort(first: Clause, second: Clause) -> bool:
    """Both name a thing, both turn, or both go straight."""
    ways = (LATERAL, LENGTHWISE)
    return bool(first.target and second.target) or any(first.cues & way and second.cues & way for way in ways)


def _rivals(first: Description, second: Description) -> bool:
    """Whether the two pick by the same means, and so can hardly be one object."""
    return bool(pronoun_of(second)) or any(first.having(way) and second.having(way) for way in ("side", "rank", "size"))
