"""Works out what each "if", "every ten minutes" or "three times" of a line governs.

The clauses come out flat, with brackets: "go to the lab if X, or else dock" is IF, go, OTHERWISE, dock, END.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Control
from grounder.parsing.grammar import english
from grounder.parsing.pieces import Part, part_of
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import Tree

_STEPPING = frozenset({BREAK, "then", "later"})
_IF_SO = Clause(Act.IF, control=Control())
_REORDERING = frozenset({"after", "before", "beforehand"})


class Linked(NamedTuple):
    """A clause, and the links and repairs that lead up to it."""

    leads: list[Tree]
    tree: Tree
    is_about_all: bool = False  # "do that ...", which stands for all that came before

    @property
    def clause(self) -> Clause:
        clause: Clause = self.tree.meaning
        return clause

    def meaning(self, clause: Clause) -> "Linked":
        return self._replace(tree=self.tree._replace(meaning=clause))

    @property
    def links(self) -> set[str]:
        return {lead.meaning.word for lead in self.leads if lead.meaning.act is Act.LINK} - {"hesitation"}

    @property
    def is_repair(self) -> bool:
        return any(lead.meaning.act is Act.REPAIR for lead in self.leads)

    @property
    def steers(self) -> bool:
        return self.clause.act.is_a(Role.STEERING)

    @property
    def has_a_verb(self) -> bool:
        return part_of(self.tree, []) is not Part.FRAGMENT


@dataclass(eq=False)
class Scope:
    head: Linked
    body: "list[Node]" = field(default_factory=list)
    otherwise: "list[Node] | None" = None
    is_fronted: bool = False

    @property
    def act(self) -> Act:
        return self.head.clause.act

    @property
    def control(self) -> Control:
        return self.head.clause.control or Control()

    @property
    def open_end(self) -> "list[Node]":
        return self.body if self.otherwise is None else self.otherwise


Step = list[Linked]  # an order, with whatever goes on with it
Node = Step | Scope


def is_steered(trees: list[Tree]) -> bool:
    """A count by itself is about the last line, and is no business of this module."""
    meant = [tree.meaning for tree in trees if tree.meaning.act not in (Act.LINK, Act.REPAIR)]
    is_counted = any(_is_again(one) and (Cue.EVER in one.cues or (one.amount and meant[1:])) for one in meant)
    return is_counted or any(one.act.is_a(Role.STEERING) or one.act is Act.PATROL for one in meant)


def scoped(trees: list[Tree]) -> tuple[list[Node], list[Tree]]:
    """The line as a tree, and the phrases that govern nothing."""
    items, line = list(_items(trees)), _Line()
    for number, item in enumerate(items):
        if item.steers:
            line.steer(item, _order_after(items[number + 1 :], item))
        else:
            line.add(item)
    return line.whole, line.misfits


def steps_in(nodes: list[Node]) -> Iterator[Step]:
    for node in nodes:
        yield from steps_in([*node.body, *(node.otherwise or [])]) if isinstance(node, Scope) else [node]


def _items(trees: list[Tree]) -> Iterator[Linked]:
    """ "Do that" is no order where a count or a period follows it. It only says how far that reaches."""
    leads: list[Tree] = []
    is_about_all = False
    for number, tree in enumerate(trees):
        clause: Clause = tree.meaning
        later = (one.meaning for one in trees[number + 1 :] if one.word != PAUSE)
        is_counted = (after := next(later, None)) and (after.act is Act.LOOP or _is_a_count(after))
        if clause.act in (Act.LINK, Act.REPAIR):
            leads += [] if is_about_all else [tree]
        elif clause.act in (Act.AGAIN, Act.RESUME) and is_counted and not (clause.amount or clause.negated):
            leads, is_about_all = [*leads, tree._replace(meaning=Clause(Act.LINK, word="hesitation"))], True
        elif _is_again(clause) and (clause.amount or Cue.EVER in clause.cues):
            control = Control(times=clause.amount.value) if clause.amount else Control(is_endless=True)
            has_a_verb = not clause.amount or part_of(tree, []) is Part.ORDER
            yield Linked(leads, tree._replace(meaning=Clause(Act.LOOP, control=control)), is_about_all or has_a_verb)
            leads, is_about_all = [], False
        elif not clause.act.is_a(Role.SMALL_TALK):
            yield Linked(leads, tree, is_about_all)
            leads, is_about_all = [], False
    if any(lead.word not in (BREAK, PAUSE) for lead in leads):  # the line is cut short, or is taken back
        yield Linked(leads[:-1], leads[-1])


def _is_again(clause: Clause) -> bool:
    return clause.act is Act.AGAIN and not clause.negated


def _is_a_count(clause: Clause) -> bool:
    return _is_again(clause) and bool(clause.amount)


def _order_after(later: list[Linked], phrase: Linked) -> bool:
    """Whether the phrase runs straight on into an order."""
    allowed = {PAUSE, "first"} | ({"then"} if phrase.clause.act in (Act.IF, Act.OTHERWISE) else set())
    for item in later:
        if item.clause.act in (Act.OTHERWISE, Act.END, Act.LINK, Act.REPAIR) or not item.links <= allowed:
            return False
        if not item.steers:
            is_an_afterthought = item.clause.act in (Act.VERBLESS, Act.PATH, Act.BAN) and not _is_aimed(item.clause)
            return not is_an_afterthought
    return False


def _is_aimed(clause: Clause) -> bool:
    return clause.act is Act.VERBLESS and bool(clause.target or clause.amount or clause.cues - {Cue.VIA, Cue.EN_ROUTE})


def _says(item: Linked, *words: str) -> bool:
    return any(word in tree.text.split() for tree in (*item.leads, item.tree) for word in words)


class _Line:
    def __init__(self) -> None:
        self.whole: list[Node] = []
        self.misfits: list[Tree] = []
        self._open: list[Scope] = []
        self._step: Step = []  # the latest, while it can still be added to
        self._is_listing = False

    @property
    def _block(self) -> list[Node]:
        return self._open[-1].open_end if self._open else self.whole

    @property
    def _follows_a_denial(self) -> bool:
        """ "If there are no boxes, dock. If there are, ..." """
        last = self.whole[-1] if self.whole else None
        return isinstance(last, Scope) and any(Cue.UNTRUE in test.cues for test in last.control.tests)

    def add(self, item: Linked) -> None:
        self._close_at(item)
        last = self._block[-1] if self._block else None
        is_past_a_test = isinstance(last, Scope) and last.act is Act.IF and _is_a_goal(item.clause)
        begins = is_past_a_test or (item.links & _STEPPING if not item.has_a_verb else _is_a_deed(item.clause))
        if self._step and self._step[-1].clause.negated and item.links == {"and"}:  # the "don't" covers this too
            begins = False
        if self._step and self._lists_a_stop(item):
            patrol = self._step[0]
            longer = patrol.clause._replace(stops=(*patrol.clause.stops, *filter(None, [item.clause.target])))
            self._step[0], self._is_listing = patrol.meaning(longer), True
        elif self._step and (not begins or item.is_repair or item.links & _REORDERING):
            if item.is_repair and item.has_a_verb and _is_a_deed(item.clause):
                self.misfits.append(item.leads[-1])  # how much does it take back?
            self._step.append(item)
        else:
            self._step = [item]
            self._block.append(self._step)

    def _lists_a_stop(self, item: Linked) -> bool:
        """ "Loop for ever: the lab, the hall"."""
        first = self._step[0].clause
        is_open = first.act is Act.PATROL and (self._is_listing or not first.stops)
        return is_open and item.clause.act is Act.MENTION and not (item.is_repair or BREAK in item.links)

    def steer(self, item: Linked, leads_on: bool) -> None:
        act, is_first = item.clause.act, not self._block
        if item.is_repair and self.whole:
            self.misfits.append(item.tree)
        elif act is Act.OTHERWISE or (item.clause == _IF_SO and self._follows_a_denial):
            self._otherwise(item, leads_on)
        elif act is Act.END:
            self._open, self._step = [], []
        elif item.tree.text == "loop" and not (self.whole or leads_on):  # too slight to repeat the last line for ever
            self.misfits.append(item.tree)
        elif item.is_about_all and not (leads_on and _points_ahead(item)):
            self._about_all(item)
        elif is_first or (leads_on and item.links and not self._goes_with_the_last(item)):
            self._front(item)
        else:
            self._trail(item)

    def _goes_with_the_last(self, item: Linked) -> bool:
        """In "patrol the labs, every ten minutes, come back..." nothing but a comma parts it from its order."""
        return item.links == {PAUSE} and item.clause.act is Act.LOOP and _is_a_round(self._block[-1])

    def _front(self, item: Linked) -> None:
        if item.clause.act is Act.IF and self._is_another_case(item):
            return
        self._close_at(item)
        tests = (item.clause.control or Control()).tests
        is_about_there = any(Cue.NEAR in test.cues for test in tests)  # which the orders before it lead to
        stands_apart = item.clause.act is Act.IF and not (is_about_there or item.links & {"then", "later"})
        if stands_apart and self._block and self._open and self._open[-1].act is Act.IF:
            self._open.pop()
        self._block.append(scope := Scope(item, is_fronted=True))
        self._open += [] if item.clause.act is Act.DELAY else [scope]
        self._step = []

    def _is_another_case(self, item: Linked) -> bool:
        """ "If you're in the hall, go to the lab. If you're in the lab, ..." takes only one of the two."""
        before, control = self._open[-1] if self._open else None, item.clause.control or Control()
        if not (before and before.body and _lacks_an_else(before)) or item.links & {"then", "later"}:
            return False
        if not len(before.control.tests) == len(control.tests) == 1:
            return False
        (old,), (new,) = before.control.tests, control.tests
        is_elsewhere = new.other not in (None, old.other) and (new.amount or Cue.NEAR in new.cues)
        if (
            new.target != old.target
            or is_elsewhere
            or (new.other, new.cues, new.word) == (old.other, old.cues, old.word)
        ):
            return False
        head = item.meaning(item.clause._replace(control=Control((new._replace(other=new.other or old.other),))))
        before.otherwise, self._step = [case := Scope(head, is_fronted=True)], []
        self._open.append(case)
        return True

    def _trail(self, item: Linked) -> None:
        if BREAK in item.links and item.clause.act is Act.LOOP:
            return self._about_all(item)
        start = self._reach(item)
        self._block[start:] = [Scope(item, self._block[start:])]
        return None

    def _reach(self, item: Linked) -> int:
        """How far back a phrase at the end of an order governs."""
        block, control = self._block, item.clause.control or Control()
        step = [*steps_in(block[-1:]), [item]][0]
        first, is_set_off = step[0].clause, bool(item.links)
        if _is_a_round(block[-1]) or (first.act in (Act.WAIT, Act.STOP) and not control.times and not control.every):
            return len(block) - 1
        if item.clause.act is not Act.LOOP:
            return _back_to(block, _STEPPING) if is_set_off else len(block) - 1
        is_done_once = _is_a_goal(first) or (Cue.BACK in first.cues and not first.amount)  # no use by itself
        if control == Control(lasting=control.lasting) and not isinstance(block[-1], Scope):
            return len(block) - 1  # "go to the lab for five minutes"
        is_one_step = control == Control(times=control.times) and not (is_set_off or is_done_once)
        return len(block) - 1 if is_one_step else _back_to(block, frozenset({BREAK}))

    def _about_all(self, item: Linked) -> None:
        """All of the line so far, or with none, the last command."""
        if self._block or not self._open:
            self._open = []
        block = self._block
        if not block:
            block.append([Linked([], item.tree._replace(meaning=Clause(Act.AGAIN)))])
        elif (control := item.clause.control) and control.times and _says(item, "again", "more"):
            more = item.clause._replace(control=control._replace(times=control.times + 1))
            item = item.meaning(more)
        block[:], self._step = [Scope(item, block[:])], []

    def _otherwise(self, item: Linked, leads_on: bool) -> None:
        while self._open and not any(map(_lacks_an_else, self._block)):
            self._open.pop()
        block, self._step = self._block, []
        found = [(at, node) for at, node in enumerate(block) if isinstance(node, Scope) and _lacks_an_else(node)]
        if not found:  # "is Omar in? If not, ..."
            unless = Clause(Act.IF, control=Control(), cues=frozenset({Cue.UNTRUE}))
            return self._front(item.meaning(unless))
        at, scope = found[-1]
        between, block[at + 1 :] = block[at + 1 :], []
        scope.body, scope.otherwise = (scope.body + between, []) if leads_on else (scope.body, between)
        for before, earlier in reversed(found[:-1]):  # "if A ..., if B ..., otherwise ..." takes one of the three
            if before == len(block) - 2:
                earlier.otherwise = [block.pop()]
        self._open += [scope] if leads_on else []
        return None

    def _close_at(self, item: Linked) -> None:
        while self._open and self._block and _ends(self._open[-1], item):
            self._open.pop()
            self._step = []
        goes_on = item.clause.act is Act.IF or (_is_a_deed(item.clause) and item.has_a_verb)
        if goes_on and item.clause.act is not Act.NAME and self._block:
            self._open += _periodic(self._block[-1])  # "go to the lab every hour and come back"


def _periodic(node: Node) -> list[Scope]:
    """The loops that end the line so far, if they have a period and no end."""
    loops = []
    while isinstance(node, Scope) and node.act is Act.LOOP and node.body:
        loops.append(node)
        node = node.body[-1]
    return loops if any(one.control.every for one in loops) and not any(map(_may_end, loops)) else []


def _may_end(loop: Scope) -> bool:
    control = loop.control
    return bool(control.times or control.lasting or control.at or control.tests)


def _ends(scope: Scope, item: Linked) -> bool:
    """Whether a phrase that stood before its orders has no say over this one."""
    if item.clause.act is Act.NAME:
        return True
    is_last = any(english().lists(lead.text, "CONCLUDING") for lead in item.leads)
    if scope.act is Act.LOOP:
        is_past_a_round = item.links & _STEPPING and _is_a_round(scope.body[-1]) and not scope.control.every
        return bool(_may_end(scope) and (is_last or is_past_a_round or BREAK in item.links))
    if scope.otherwise is None:
        return BREAK in item.links and "then" not in item.links
    has_its_own = any(_is_a_return(step[0].clause) for step in steps_in(scope.body))
    return BREAK in item.links or is_last or ("then" in item.links and _is_a_return(item.clause) and not has_its_own)


def _back_to(block: list[Node], links: frozenset[str]) -> int:
    firsts = (node.head if isinstance(node, Scope) and node.is_fronted else next(steps_in([node]))[0] for node in block)
    return max((at for at, first in enumerate(firsts) if first.links & links), default=0)


def _points_ahead(item: Linked) -> bool:
    """ "Do this twice: ...", but not "do that twice, go on"."""
    return _says(item, "this", "following", "these") or not _says(item, "that", "it", "again")


def _lacks_an_else(node: Node) -> bool:
    return isinstance(node, Scope) and node.act is Act.IF and node.otherwise is None


def _is_a_round(node: Node) -> bool:
    return [step[0].clause.act for step in steps_in([node])] == [Act.PATROL]


def _is_a_deed(clause: Clause) -> bool:
    """Rather than a limit on the one before, such as "keep out of the lab"."""
    is_done = clause.act.is_a(Role.ORDER, Role.INQUIRY, Role.HALT) or clause.act in (Act.NAME, Act.PLACE)
    return is_done and not clause.negated


def _is_a_goal(clause: Clause) -> bool:
    return clause.act in (Act.GO, Act.MENTION, Act.VERBLESS) and bool(clause.target) and not clause.negated


def _is_a_return(clause: Clause) -> bool:
    return clause.act is Act.GO and Cue.BACK in clause.cues and not (clause.target or clause.amount)
