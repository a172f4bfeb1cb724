"""Turns the scopes of a line into clauses between brackets, and its patrols into loops of ordinary orders."""

from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.lexicon.rules import STOP_WORD
from grounder.meaning import GATES, SEVERAL, Amount, Clause, Control, Description, Family, Trait, just
from grounder.parsing.composition import compose
from grounder.parsing.rounds import as_a_search, at_each_stop, is_a_stop, searched, seeks
from grounder.parsing.scoping import Linked, Node, Scope, Step, is_steered, scoped, steps_in
from grounder.parsing.semantics import conditions
from grounder.parsing.settling import settled
from grounder.parsing.tree import Note, Tree

_END, _OTHERWISE = Clause(Act.END), Clause(Act.OTHERWISE)
_IT, _HERE = just(Trait(Family.PRONOUN, "it")), just(Trait(Family.PERSON, "robot"))
_EVERY_ROOM = Description(frozenset({Trait(Family.KIND, "room")}), SEVERAL, "all")
_MERE_JOINTS = frozenset({",", ".", "and", "then", "but", "later", "first", "hesitation"})


def composed(trees: list[Tree]) -> tuple[tuple[Clause, ...], list[Note], list[Tree]]:
    """As `compose`, for any line."""
    if not is_steered(trees):
        clauses, doubts, strays = compose(trees)
    else:
        clauses, doubts, strays = _steered(trees)
    if (spread := at_each_stop(clauses)) is None:
        return clauses, [*doubts, Note("at each")], strays
    return tuple(step for clause in spread for step in searched(clause)), doubts, strays


def _steered(trees: list[Tree]) -> tuple[tuple[Clause, ...], list[Note], list[Tree]]:
    nodes, misfits = scoped(trees)
    writer = _Writer()
    clauses = _avoiding_throughout(writer.block(nodes, is_last=True))
    strays = [
        one for one in trees if any(one.children is tree.children and one.children for tree in misfits + writer.misfits)
    ]
    return (writer.halt,) if writer.halt else tuple(clauses), writer.doubts, strays


class _Writer:
    def __init__(self) -> None:
        self.doubts: list[Note] = []
        self.misfits: list[Tree] = []
        self.halt: Clause | None = None  # "... no, never mind" takes back all of the line
        self._asked: Clause | None = None  # the latest question, for "if so"

    def block(self, nodes: list[Node], *, is_last: bool = False) -> list[Clause]:
        """A patrol that nothing follows or bounds goes on for ever."""
        clauses: list[Clause] = []
        nodes = _with_stops_folded(nodes)
        for is_scope, run in groupby(nodes, key=lambda node: isinstance(node, Scope)):
            group = list(run)
            ends = is_last and group[-1] is nodes[-1]
            if is_scope:
                for scope in (node for node in group if isinstance(node, Scope)):
                    clauses += self._scope(scope, ends and scope is nodes[-1])
                continue
            orders = self._orders([*steps_in(group)], follows=bool(clauses))
            for number, order in enumerate(orders, 1):
                is_endless = ends and Cue.EVER in order.cues and all(one.act is Act.NAME for one in orders[number:])
                clauses += _patrol(order, Control(is_endless=is_endless)) if _is_a_patrol(order) else [order]
        return clauses

    def _orders(self, steps: list[Step], *, follows: bool = False) -> list[Clause]:
        trees = [tree for step in steps for item in step for tree in (*item.leads, item.tree)]
        clauses, doubts, misfits = compose([*dropwhile(_is_a_mere_joint, trees)])
        self.doubts += doubts
        self.misfits += misfits
        if follows and [one.act for one in clauses] == [Act.STOP] and steps[0][0].links & {"then", "and"}:
            return []
        self.doubts += [Note("") for one in clauses if _is_a_patrol(one) and one.amount and one.amount.unit != "laps"]
        self.halt = next((one for one in clauses if one.act.is_a(Role.HALT)), self.halt)
        self._asked = next((one for one in reversed(clauses) if one.act in (Act.EXISTS, Act.CHECK)), self._asked)
        return list(clauses)

    def _scope(self, scope: Scope, is_last: bool) -> list[Clause]:
        """What can't be governed so is left as it was said, and the phrase is then not understood."""
        write = {Act.IF: self._condition, Act.LOOP: self._loop, Act.DELAY: self._delay}[scope.act]
        if (clauses := write(scope, is_last)) is None or not all(map(_can_be_steered, clauses)):
            self.misfits.append(scope.head.tree)
            return self.block([*scope.body, *(scope.otherwise or [])])
        return clauses

    def _condition(self, scope: Scope, is_last: bool) -> list[Clause] | None:
        control = scope.control if scope.control.tests else self._as_asked(scope.head.clause)
        if not (control and scope.body) or scope.otherwise == []:
            return None
        if not scope.is_fronted and (only := _only(scope.body)) and only.negated:
            return None  # "go to the lab, but don't go if..." is about the order before
        place = next((test.other for test in control.tests if test.other not in (None, _IT, _HERE)), None)
        then, otherwise = (
            self._branch(_going_there(nodes, place), is_last) for nodes in (scope.body, scope.otherwise or [])
        )
        goal = None if scope.is_fronted else next((one.target for one in then if one.act.is_a(Role.ORDER)), None)
        head = Clause(Act.IF, control=_about(control, goal))
        return [head, *then, *([_OTHERWISE, *otherwise] if otherwise else []), _END]

    def _branch(self, nodes: list[Node], is_last: bool) -> list[Clause]:
        return [Clause(Act.FINISH)] if _stops(nodes) else [] if _stays(nodes) else self.block(nodes, is_last=is_last)

    def _as_asked(self, head: Clause) -> Control | None:
        """ "Is Omar in the lab? If so, ..." """
        if not (self._asked and (target := self._asked.target)):
            return None
        claim = self._asked.other
        test = conditions.claimed(conditions.subject(target), claim) if claim else conditions.some(target)
        return test and Control((conditions.untrue(test) if Cue.UNTRUE in head.cues else test,))

    def _delay(self, scope: Scope, is_last: bool) -> list[Clause] | None:
        if scope.is_fronted and is_last:
            return None
        if any(leaf.word == "be" for step in steps_in(scope.body) for leaf in step[0].tree.leaves()):
            return None  # "be there at 5 pm" gives a time to arrive
        if _stays(scope.body):  # "stop in five minutes"
            return None
        then = self.block(scope.body, is_last=is_last)
        goal = next((one.target for one in then if one.act.is_a(Role.ORDER)), None)
        return [*_wait(_about(scope.control, goal)), *then]

    def _loop(self, scope: Scope, is_last: bool) -> list[Clause] | None:
        before, control, body = _gathered(scope)
        if not body:
            return None
        if _stays(body):
            return None if control.times or control.every else _wait(control)
        is_plain = not any(isinstance(node, Scope) for node in body)
        looped = _looped(self._orders([*steps_in(body)]) if is_plain else self.block(body), control)
        return looped and [*before, *looped]


def _gathered(loop: Scope) -> tuple[list[Clause], Control, list[Node]]:
    """ "Every hour, from 5 pm, until I say stop" is one loop. Gives the wait before it, its control and its body."""
    before, control, body = list[Clause](), loop.control, _with_stops_folded(loop.body, is_looped=True)
    while body and isinstance(inner := body[0], Scope):
        if inner.act is Act.DELAY and len(body) == 1 + inner.is_fronted and not (inner.is_fronted and control.times):
            before, body = _wait(_about(inner.control, None)), inner.body or body[1:]
        elif (
            inner.act is Act.LOOP and not (body[1:] or _stays(inner.body)) and (both := _merged(control, inner.control))
        ):
            control, body = both, _with_stops_folded(inner.body, is_looped=True)
        else:
            break
    return before, _about(control, None), body


def _looped(orders: list[Clause], control: Control) -> list[Clause] | None:
    if search := as_a_search(orders, control):
        return search
    if len(orders) == 1:
        only, times = _as_a_shuttle(orders[0]), control.times if control == Control(times=control.times) else None
        if _is_a_patrol(only) and not only.amount:
            return _patrol(only, control)
        if times and only == Clause(Act.AGAIN):
            return [Clause(Act.AGAIN, amount=Amount(times, ""))]
        if times and times > 1 and _is_one_spot(only):  # to go there again, it must first come away
            return [Clause(Act.LOOP, control=Control(times=times - 1)), only, _coming_back(only), _END, only]
        is_a_span = bool(control.lasting or control.at) and control == Control(lasting=control.lasting, at=control.at)
        if is_a_span and only.act.is_a(Role.MOTION):  # "go to the lab for five minutes"
            return [only, *_wait(control)] if only.target and not only.amount else None
        if control.tests and only.act.is_a(Role.MOTION) and not control.every:
            return None  # "turn left until you see the door" needs watching as it moves
    laps = (one for order in orders for one in (_patrol(order, Control()) if _is_a_patrol(order) else [order]))
    return [Clause(Act.LOOP, control=control), *laps, _END]


def _with_stops_folded(nodes: list[Node], *, is_looped: bool = False) -> list[Node]:
    """ "Stop if..." and "stop at 5 pm" give an end to the loop that they follow."""
    for at, (last, node) in enumerate(pairwise(nodes)):
        if isinstance(node, Scope) and node.act is not Act.LOOP and node.otherwise is None and _stops(node.body):
            is_a_loop = last.act is Act.LOOP if isinstance(last, Scope) else _is_a_patrol(last[0].clause)
            stops = [item for step in steps_in(nodes[: at + 1]) for item in step if is_a_stop(item.clause)]
            ends_a_search = node is nodes[-1] and seeks(node.control) and len(stops) > 1
            if is_a_loop or ends_a_search or (is_looped and node.act is Act.DELAY):
                start, control = at if is_a_loop else 0, node.control._replace(lasting=node.control.after, after=None)
                ended = Scope(node.head.meaning(Clause(Act.LOOP, control=control)), nodes[start : at + 1])
                return [*nodes[:start], ended, *nodes[at + 2 :]]
    return nodes


def _avoiding_throughout(clauses: list[Clause]) -> list[Clause]:
    """ "... but keep out of the lab" holds for both branches of a condition, and for all of a loop."""
    avoided = [one for clause in clauses for one in clause.avoiding if Cue.IN_ORDER not in one.cues]
    return [
        one._replace(avoiding=tuple(dict.fromkeys((*one.avoiding, *avoided)))) if one.act.is_a(Role.ORDER) else one
        for one in clauses
    ]


def _coming_back(going: Clause) -> Clause:
    """In the same manner."""
    return going._replace(target=None).uncued(Cue.TO).cued(Cue.BACK, Cue.HITHER)


def _only(nodes: list[Node]) -> Clause | None:
    return nodes[0][0].clause if len(nodes) == 1 and isinstance(nodes[0], list) and len(nodes[0]) == 1 else None


def _stops(nodes: list[Node]) -> bool:
    """ "Stop", and not "stay put"."""
    clause = _only(nodes)
    return bool(clause and clause.act is Act.STOP and STOP_WORD.search(next(steps_in(nodes))[0].tree.text))


def _stays(nodes: list[Node]) -> bool:
    """ "Stay put", "wait there", "never mind", "don't go"."""
    if not (clause := _only(nodes)):
        return False
    is_idle = clause.act.is_a(Role.HALT) or clause == Clause(Act.WAIT)
    return is_idle or clause == Clause(Act.GO, negated=True)


def _is_a_mere_joint(tree: Tree) -> bool:
    return tree.meaning.act is Act.LINK and tree.meaning.word in _MERE_JOINTS


def _is_a_patrol(clause: Clause) -> bool:
    return clause.act is Act.PATROL and not clause.negated


def _as_a_shuttle(order: Clause) -> Clause:
    """To go between two things again and again is to go from one to the other."""
    between = order.other.having(Family.BETWEEN) if order.act is Act.GO and order.other else []
    return order._replace(act=Act.PATROL, other=None, stops=between[0].landmarks).cued(Cue.BACK) if between else order


def _is_one_spot(order: Clause) -> bool:
    target = order.target
    return order.act is Act.GO and not order.amount and bool(target and target.traits and target == target.only(*GATES))


def _can_be_steered(clause: Clause) -> bool:
    """No lesson or ban holds only at times."""
    return not clause.negated and clause.act.is_a(Role.ORDER, Role.INQUIRY, Role.STEERING, Role.IMPOSSIBLE)


def _merged(first: Control, second: Control) -> Control | None:
    """ "For five minutes every hour" is one loop inside another."""
    every, lasting = first.every or second.every, first.lasting or second.lasting
    if (every and lasting and lasting < every) or any(
        a and b and a is not True for a, b in zip(first, second, strict=True)
    ):
        return None
    return Control._make(its if mine in (None, (), False) else mine for mine, its in zip(first, second, strict=True))


def _wait(control: Control) -> list[Clause]:
    if seconds := control.after or control.lasting:
        return [Clause(Act.WAIT, amount=Amount(seconds, "seconds"))]
    if control.tests:
        return [Clause(Act.LOOP, control=control), _END]
    return [Clause(Act.DELAY, control=control) if control.at else Clause(Act.WAIT)]


def _patrol(order: Clause, control: Control) -> list[Clause]:
    """A round trip ends where it began, and one with a single stop begins here."""
    said = [settled(stop) for stop in (*order.stops, *filter(None, [order.target]))] or [_EVERY_ROOM]
    is_shuttle, is_endless = Cue.BACK in order.cues, control.is_endless and not order.amount
    times = order.amount.value if order.amount and order.amount.unit == "laps" else control.times
    control = control._replace(times=times, is_endless=is_endless, is_a_round=True)
    control = control._replace(times=1) if control == Control(is_a_round=True) else control
    go = order._replace(act=Act.GO, stops=(), amount=None).uncued(Cue.EVER, Cue.BACK)
    goals = [stop for stop in said if stop != _HERE]
    laps = [go._replace(target=stop._replace(quantifier="all") if stop.is_plural else stop) for stop in goals]
    if len(laps) < len(said) or (is_shuttle and len(laps) == 1 and not said[0].is_plural):
        laps, is_shuttle = [*laps, _coming_back(go)], False
    elif len(laps) == 1:
        laps = [laps[0]._replace(act=Act.PATROL)]
    return [
        Clause(Act.LOOP, control=control),
        *laps,
        _END,
        *(laps[:1] if is_shuttle and control.times and laps[1:] else []),
    ]


def _about(control: Control, goal: Description | None) -> Control:
    """In "go to the lab unless there's someone in it", the order has yet to be carried out when "it" is needed."""
    return control._replace(tests=tuple(_test_about(test, goal) for test in control.tests))


def _test_about(test: Clause, goal: Description | None) -> Clause:
    if goal and not goal.mentions(Family.PRONOUN):
        if test.target and test.target.only(Family.ELLIPSIS).traits == test.target.traits != frozenset():
            test = test._replace(target=goal)  # "if there is one"
        elif test.other == _IT:
            test = test._replace(other=goal)
        elif test.target == _IT:
            test = test._replace(target=goal)
        elif test.amount and test.target and (not test.other or Cue.PERHAPS in test.cues):
            test = test._replace(other=goal).cued(Cue.PERHAPS)
    return test._replace(target=test.target and settled(test.target), other=test.other and settled(test.other))


def _going_there(nodes: list[Node], place: Description | None) -> list[Node]:
    """After "if Omar is in the lab", "there" is the lab, and "him" is Omar."""

    def tied(step: Step) -> Iterator[Linked]:
        for item in step:
            is_there = item.clause.target == _IT and "there" in item.tree.text.split()
            yield item.meaning(item.clause._replace(target=place)) if is_there else item

    return [[*tied(node)] if place and node is nodes[0] and isinstance(node, list) else node for node in nodes]
