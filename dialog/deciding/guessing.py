"""Learning a word with no questions: rival meanings stay alive, and each scene is evidence about them."""

from itertools import count

from dialog.deciding.unknowns import Suspects
from dialog.state.lessons import Learn
from dialog.state.moment import Seen
from grounder.lexicon.entry import Entry, guessed_look, is_guessed_look
from grounder.situation import Situation
from world.scene import Thing

FRESH_START = 0.03  # the prior that every earlier guess was wrong
LEAST_WEIGHT = 0.02
MOST_RIVALS = 4
NO_TELLING = 0.3  # the likeness of a thing that was seen too poorly to compare


def guess(situation: Situation, seen: Seen | None, word: str, suspects: Suspects) -> tuple[Thing, Learn]:
    """The likeliest thing, and the word's meanings as they stand after this scene."""
    guesses = [entry for entry in situation.entries if not entry.confirmed and entry.category == "kind"]
    rivals = [entry for entry in guesses if entry.word == word]
    unused = (guessed_look(word, n) for n in count(1) if guessed_look(word, n) not in {one.meaning for one in rivals})
    weights = {entry.meaning: 0.0 for entry in rivals}
    pictured: dict[str, str] = {}
    new_looks: dict[str, str] = {}  # by group of look-alikes
    chances = {}
    for thing, prior in suspects:
        # A thing that another word probably names is less likely to have this name too.
        taken = max((one.weight * _likeness(seen, thing, one) for one in guesses if one.word != word), default=0)
        prior *= 1 - 0.8 * taken * (thing.kind is None)
        support = {entry.meaning: entry.weight * _likeness(seen, thing, entry) for entry in rivals}
        if not any(_likeness(seen, thing, entry) > 0.5 for entry in rivals):
            if thing.kind and all(thing.kind != entry.word for entry in guesses):
                meaning = thing.kind
            else:
                meaning = new_looks.get(thing.lookalikes or thing.id) or next(unused)
                new_looks[thing.lookalikes or thing.id], pictured[meaning] = meaning, thing.id
            support[meaning] = FRESH_START if rivals else 1.0
        for meaning, value in support.items():
            weights[meaning] = weights.get(meaning, 0.0) + prior * value
        chances[thing] = prior * sum(support.values())

    total = sum(weights.values())
    kept = [
        one
        for one in sorted(weights, key=lambda one: -weights[one])[:MOST_RIVALS]
        if weights[one] >= LEAST_WEIGHT * total
    ]
    shares = dict.fromkeys((entry.meaning for entry in rivals), 0.0)
    shares |= {one: round(weights[one] / sum(weights[other] for other in kept), 3) for one in kept}
    chosen = max(chances, key=chances.__getitem__)
    pictured |= {
        one.meaning: chosen.id for one in rivals if is_guessed_look(one) and _likeness(seen, chosen, one) > 0.9
    }
    entries = tuple(Entry(word, "kind", one, confirmed=False, weight=share) for one, share in shares.items())
    return chosen, Learn(entries, tuple(pair for pair in pictured.items() if pair[0] in kept))


def _likeness(seen: Seen | None, thing: Thing, entry: Entry) -> float:
    if not is_guessed_look(entry):
        return float(thing.kind == entry.meaning)
    likeness = seen.likeness(thing, entry.meaning) if seen else 0.0
    return NO_TELLING if likeness is None else likeness
