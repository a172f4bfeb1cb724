"""Lines that list some goals and end by changing the list: "..., actually skip the lab", "..., only the first two"."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from grounder.acts import Act
from grounder.meaning import NOUNS, Clause, Description, Family
from grounder.parsing.anaphora import compatible
from grounder.parsing.lattice import Lattice
from grounder.parsing.mood import Mood
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import GAP, Note, Tree
from grounder.parsing.visiting_order import is_a_goal

if TYPE_CHECKING:
    from grounder.parsing.parser import Reading

Read = Callable[[str], "tuple[Reading, ...]"]

LONGEST = 20  # tokens

_GO = r"(?:(?:go(?:ing)?|head|drive) to |visit(?:ing)? |do |make (?:it|that) |to )"
_WANT = r"(?:(?:need|want|have) (?:you )?(?:to )?)"
_OLD, _NEW = r"(?P<old>[^.]+?)", rf"{_GO}?(?P<new>[^,.]+?)"
_DROP = (
    r"(?:(?:you can|lets) )?(?:skip|omit|drop|cancel|scratch|scrap|strike|ignore|disregard|remove|forget(?: about)?"
    r"|(?:leave|miss|cut|take) (?:out|off))|never ?mind(?: about)?|not|except(?: for)?|minus|no need(?: for| to)?"
    r"|(?:you )?(?:dont|do not)(?: (?:bother|worry)(?: with| about)?| (?:need|have)(?: to)?)?"
)
_UNWANTED = (
    r"(?:isnt|arent|(?:(?:is|are) )?(?:not|no longer|no)) (?:need|needed|necessary|required)|(?:is|are) unnecessary"
    r"|can (?:wait|be skipped)|you can skip"
)
_OVER = r"(?: (?:after all|any ?more|(?:from|off) (?:the|that|your) list))?"
_KEEPING = (
    rf"(?:(?:i|we|you|lets) )?(?:only|just) {_WANT}?{_GO}?{_OLD}(?: (?:is enough|is fine|will do))?",
    rf"{_GO}?{_OLD} (?:only|(?:is|are) enough)",
)
_CHANGING = (
    rf"{_NEW} (?:, )?(?:instead of|rather than|in place of|(?:and )?not) {_GO}?{_OLD}",
    rf"(?:swap|replace|change|switch) {_OLD} (?:for|with|to) {_NEW}",
    rf"instead of {_GO}?{_OLD} (?:, |(?=go |visit )){_NEW}",
    rf"(?:{_DROP}) {_GO}?{_OLD} (?:(?:[,.] )?(?:but|and) |[,.] |(?=go |visit )){_NEW} instead",
    rf"(?:not|no(?! the)) {_GO}?{_OLD} (?:(?:, )?but|,) {_NEW}",
    rf"(?:{_DROP}) {_GO}?{_OLD}{_OVER}",
    rf"(?:leave|miss|cut|take) {_OLD} (?:out|off the list)",
    rf"{_OLD} (?:{_UNWANTED}){_OVER}",
)
_REMINDING = rf"(?:dont|do not) (?:forget|skip|miss) {_OLD}"
_FORMS = [re.compile(form) for form in (_REMINDING, *_KEEPING, *_CHANGING)]
_TELLTALE = re.compile(
    rf"\b(?:{_DROP}|{_UNWANTED}|no|only|just|enough|instead|rather|place of|swap|replace|change|switch|out|off)\b"
)
_LEADS_ON = re.compile(r"\b(?:then|and|that|not|dont|never|(?:after(?! th| to)|after the|once|when)\b[^,.]*)$")
_PICKING = re.compile(r"(?:[,.] |only |just )(?:the \w+ one|(?:either |any )?one of (?:them|those|the two))(?: only)?$")
_TOLD_BACKWARDS = re.compile(
    r"(?<!the )(?<!at )\blast (?:[,.]|and) .*\bfirst\b|\bbefore that\b.*\bbefore that\b|\bonce before\b.*\bonce after$"
)
_MERELY = re.compile(r", (?:only|just) (?!go )")
_APPROVING = re.compile(r"@.*[,.] (?:the )?@ (?:is|would be) (?:better|fine|good|best|ok|okay|alright)\b")
_QUALIFYING = re.compile(r"^,|\b(?:again|only|just|twice|yet)\b")
_POSITIONS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3}
_POSITIONS |= {"last": -1, "final": -1, "latter": -1}
_COUNTS = {"two": 2, "2": 2, "three": 3, "3": 3}
_BY_POSITION = re.compile(rf"(?:the )?({'|'.join(_POSITIONS)})(?: ({'|'.join(_COUNTS)}))?(?: ones?| places?)?")


def with_its_afterthought(text: str, lattice: Lattice, read: Read) -> "Reading | None":
    """The list as it was finally meant. It is only offered if anything before the afterthought is in doubt."""
    if not _TELLTALE.search(" ".join(lattice.tokens[4:])):
        return None
    found = [*filter(None, (_changed(*parts, read) for parts in _splits(lattice)))]
    if not (best := min(found, key=lambda one: not one.is_safe, default=None)):
        return None
    return best._replace(text=text, mood=Mood.HEDGED if text.rstrip().endswith("?") else best.mood)


def may_have_one(reading: "Reading") -> bool:
    """Whether a list that has been read as it stands is followed by words that may well change it."""
    goals, line = [goal for clause in reading.clauses for goal in _goals_of(clause)], " ".join(reading.tokens)
    if not goals[1:]:
        return bool(goals) and _approves_another(reading)
    is_a_pick = goals[-1].having(Family.NAME) and _PICKING.search(line)  # a name leaves only the goals to pick among
    is_unlearned = any(one.act in (Act.FORGET, Act.SKIP) for one in reading.clauses) and "then forget" not in line
    acts = [tree.meaning.act for tree in reading.trees if tree.meaning and tree.text not in (PAUSE, BREAK)]
    is_restated = Act.REPAIR in acts and len({*goals}) < len(goals)
    # In "go to the lab and the hall, no, go to the shed", the shed may replace the hall or both.
    ending = [act for act, _ in groupby(acts)][-3:] if " then " not in line else []
    is_replaced = ending == [Act.MENTION, Act.REPAIR, Act.MENTION if _MERELY.search(line) else Act.GO]
    is_muddled = _TOLD_BACKWARDS.search(line) or _approves_another(reading)
    return bool(is_a_pick or is_unlearned or is_restated or is_replaced or is_muddled)


def _approves_another(reading: "Reading") -> bool:
    """In "go to the lab, the hall is fine", the hall may be a second goal, the only one, or none."""
    leaves = _leaves(reading)
    line = " ".join("@" if leaf.label in ("NAME", "KIND") else leaf.word for leaf in leaves)
    return bool(_APPROVING.search(line)) and all(leaf.label != "REPAIR" for leaf in leaves)


def _leaves(reading: "Reading") -> list[Tree]:
    return [leaf for tree in reading.trees for leaf in tree.leaves()]


def _splits(lattice: Lattice) -> Iterator[tuple[str, re.Match[str]]]:
    """Each way to part the line into a list and an afterthought."""
    tokens, idle = lattice.tokens, _idle_starts(lattice)
    names = {span.tree.meaning: span.start for span in reversed(lattice.words) if span.tree.label == "NAME"}
    for end in _going_back(len(tokens), idle):
        for start in range(max(end - LONGEST, 3), end):
            cut, tail = min(_going_back(start, idle)), " ".join(tokens[start:end])
            if _LEADS_ON.search(listing := " ".join(tokens[:cut])):
                continue
            for match in filter(None, (form.fullmatch(tail) for form in _FORMS)):
                if cut == start and (match.re.pattern in _KEEPING or match.re.pattern.startswith(_NEW)):
                    continue  # only a pause could show where these begin
                named = (one.tree.meaning for one in lattice.words if one.start >= start and one.tree.label == "NAME")
                is_said_again = {*match["old"].split()} & {*tokens[:cut]} - {"the", "a", "and", "to", PAUSE}
                if is_said_again or _BY_POSITION.fullmatch(match["old"]) or any(names[one] < cut for one in named):
                    yield listing, match


def _idle_starts(lattice: Lattice) -> dict[int, list[int]]:
    """Where the likes of "oh", "sorry", "hang on" and commas begin, by where they end."""
    starts = {at + 1: [at] for at, token in enumerate(lattice.tokens) if token in (BREAK, PAUSE, "but")}
    turns = (one for one in lattice.words if one.tree.label in ("REPAIR", "WAIT") or one.tree.meaning == Act.CANCEL)
    for span in (*turns, *lattice.gaps):
        if not span.tree.notes and "," not in span.tree.word[1:]:
            starts.setdefault(span.end, []).append(span.start)
    return starts


def _going_back(end: int, idle: dict[int, list[int]]) -> list[int]:
    """Every position from which there is nothing but idle words up to `end`, the nearest first."""
    reached = {end}
    for at in range(end, 0, -1):
        reached.update(idle.get(at, ()) if at in reached else ())
    return sorted(reached, reverse=True)


def _changed(listing: str, afterthought: re.Match[str], read: Read) -> "Reading | None":
    reading = read(listing)[0]
    goals = [goal for clause in reading.clauses for goal in _goals_of(clause)]
    if len({*goals}) < 2 or not reading.mood.may_be_meant or not (old := _meant(afterthought["old"], goals, read)):
        return None
    if afterthought.re.pattern == _REMINDING:
        return reading
    new = _named_in(afterthought["new"], read) if "new" in afterthought.re.groupindex else []
    if "new" in afterthought.re.groupindex and not (len(new) == len(old) == 1 and new[0].having(*NOUNS)):
        return None
    changes = {goal: new for goal in goals if (goal in old) != (afterthought.re.pattern in _KEEPING)}
    clauses = tuple(one for clause in reading.clauses for one in _with_changes(clause, changes))
    if not any(map(_goals_of, clauses)):
        return reading._replace(clauses=(Clause(Act.CANCEL),))
    # What was to be done at a goal may go with it or not, and "the first one" may be the first of the cones.
    has_more = any(not _goals_of(one) and one.act not in (Act.LOOP, Act.END) for one in reading.clauses)
    is_unclear = _BY_POSITION.fullmatch(afterthought["old"]) and not goals[-1].having(Family.NAME)
    return reading._replace(clauses=clauses, notes=(*reading.notes, *([Note("")] if has_more or is_unclear else [])))


def _goals_of(clause: Clause) -> tuple[Description, ...]:
    if clause.act in (Act.TOUR, Act.PATROL) and not clause.negated:
        return clause.stops
    return (clause.target,) if clause.target and is_a_goal(clause) else ()


def _meant(words: str, goals: list[Description], read: Read) -> list[Description]:
    """Those of the goals that the words name. None unless each name fits just one, and adds nothing to it."""
    if position := _BY_POSITION.fullmatch(words):
        at, count = _POSITIONS[position[1]], _COUNTS.get(position[2], 1)
        return goals[-count:] if at < 0 else goals[at : at + count]
    fits = [
        [goal for goal in dict.fromkeys(goals) if compatible(goal, one) and _says_no_more(one, goal)]
        for one in _named_in(words, read)
    ]
    return [goal for goal, *_ in fits] if all(len(one) == 1 for one in fits) else []


def _says_no_more(short: Description, full: Description) -> bool:
    traits = short.without(Family.ELLIPSIS).traits
    return bool(traits) and traits <= full.traits and short.is_plural == full.is_plural


def _named_in(words: str, read: Read) -> list[Description]:
    """None if they do more than list things, as "the lab again" and "just the lab" do."""
    reading = read(f"go to {words.replace(' or ', ' and ')}")[0]
    joints = {leaf.word for leaf in _leaves(reading) if leaf.label in (GAP, "LINK", "REPAIR")}
    is_bare = all(one == Clause(Act.GO, one.target, cues=one.cues) for one in reading.clauses)
    is_bare &= all(tree.meaning.target for tree in reading.trees if tree.label == "CLAUSE")
    is_a_list = reading.is_safe and is_bare and joints <= {"and", PAUSE} and not _QUALIFYING.search(words)
    return [one.target for one in reading.clauses if one.target] if is_a_list else []


def _with_changes(clause: Clause, changes: dict[Description, list[Description]]) -> list[Clause]:
    goals = [new for old in _goals_of(clause) for new in changes.get(old, [old])]
    if not _goals_of(clause):
        return [clause]
    clause = clause._replace(avoiding=tuple(one for one in clause.avoiding if one.target not in changes))
    if clause.stops:
        return [clause._replace(stops=tuple(goals))] if goals else []
    return [clause._replace(target=goal) for goal in goals]
