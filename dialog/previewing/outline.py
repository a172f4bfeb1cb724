"""A reading's parse tree as lines to show, with what each phrase is grounded to."""

from collections.abc import Iterator

from dialog.deciding.referring import resolved
from dialog.state.discourse import Discourse
from dialog.state.view import Branch, Ranked
from grounder.belief import Belief
from grounder.building import PLACE
from grounder.cues import DIRECTIONS
from grounder.meaning import Clause, Description, Family
from grounder.parsing.settling import settled
from grounder.parsing.tree import ASKING, GAP, HEDGING, Tree
from grounder.parsing.vocabulary import plural
from grounder.situation import Situation
from nlg.wording import label, metres
from world.geometry import distance

_NOUN_PHRASES = frozenset({"NP", "DEFINITE", "NESTED", "MODIFIED", "NOM"})


def referents(belief: Belief, situation: Situation) -> Ranked:
    """The plausible ones. Of a set, that is every member."""
    if not (belief.is_seen and belief.ranked):
        return ()
    if belief.description.is_plural:
        sets = situation.graph.ground_set(belief.description)
        if sets.members:
            best = int(sets.scores.argmax())
            return tuple((thing, 1.0) for thing in sets.members[best].things.tolist())
    return tuple(belief.rivals())


def gist(ranked: Ranked, situation: Situation) -> str:
    if not ranked:
        return ""
    thing, p = ranked[0]
    if len(ranked) == 1 or 0.8 <= p < 1:
        chance = "" if thing.kind == PLACE else f", {p:.0%}"
        return f"{label(thing)}, {metres(round(distance(situation.scene.robot, thing), 1))} away{chance}"
    looks = {label(other._replace(names=())) for other, _ in ranked}
    looks = looks if len(looks) == 1 else {other.kind or "object" for other, _ in ranked}
    count = f"{len(ranked):,} {plural(looks.pop()) if len(looks) == 1 else 'things'}"
    return count if p == 1 else f"one of {count}"


def outline(
    tree: Tree, situation: Situation, discourse: Discourse, guide: str = "", below: str = ""
) -> Iterator[Branch]:
    chain = [tree]
    while len(chain[-1].children) == 1:  # a run of only children says nothing more than its ends do
        chain.append(chain[-1].children[0])
    last = chain[-1]
    noun_phrase = next((one for one in chain if one.label in _NOUN_PHRASES), None)
    name = "" if last.label == last.word else (tree if last.children else last).label
    yield Branch(guide, name, tree.text or last.word, _grounding(noun_phrase or tree, situation, discourse))
    for number, child in enumerate(last.children, 1):
        fork, stem = ("└ ", "  ") if number == len(last.children) else ("├ ", "│ ")
        yield from outline(child, situation, discourse, below + fork, below + stem)


def _grounding(tree: Tree, situation: Situation, discourse: Discourse) -> str:
    meaning = tree.meaning
    if tree.label in (GAP, ASKING, HEDGING):
        return "passed over"
    if isinstance(meaning, Clause) and tree.label == "CLAUSE":
        amount = meaning.amount and f"{meaning.amount.value:.4g} {meaning.amount.unit}".strip()
        parts = ["not" if meaning.negated else "", meaning.act, *sorted(meaning.cues & DIRECTIONS), amount]
        return " ".join(filter(None, parts))
    if isinstance(meaning, Description) and tree.label in _NOUN_PHRASES:
        description = resolved(settled(meaning), discourse)
        if people := description.having(Family.PERSON):
            return f"the {people[0].symbol}"
        return gist(referents(situation.believe(description), situation), situation) or "nothing that I know of"
    return ""
