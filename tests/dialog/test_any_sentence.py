"""Whatever the grammar allows, the conversation has an answer for."""

import json
from collections import defaultdict
from random import Random

import pytest

from grounder.parsing.grammar import category, english
from tests.worlds import FLAT, talking, world
from world.worldfile import demo_world

OPEN_CLASSES = {
    "KIND": ["ball", "sofa", "table", "cone"],
    "KINDS": ["balls", "cones"],
    "COLOUR": ["blue", "red"],
    "NAME": ["kitchen"],
    "NUMERAL": ["0", "2", "0.5", "90"],
}
WORLDS = [FLAT, FLAT, world(), world("a blue ball 0 0", "b blue ball 0 0", "c - cone 1 0")]
WORLDS += [demo_world("office")] * 2
DEEPEST = 7

# The expansions of one line of the grammar share a meaning, and together get one line's chance.
LINES = defaultdict(lambda: defaultdict(list))
for rule in english().rules:
    LINES[rule.label][rule.meaning, rule.cost].append(rule.body)
PHRASES = defaultdict(list, OPEN_CLASSES)
for phrase, senses in english().senses.items():
    for sense in senses:
        PHRASES[sense.label].append(phrase)


def generated(label, rng, depth=0):
    if label == "NP" and (depth >= DEEPEST or rng.random() < 0.5):
        return rng.choice(
            ["the sofa", "the blue ball", "the balls", "a cone", "it", "me", "you", "the kitchen", "the zib"]
        )
    if label not in LINES or depth > 2 * DEEPEST:
        return rng.choice(PHRASES.get(label) or ["zib"])
    body = rng.choice(rng.choice(list(LINES[label].values())))
    return " ".join(generated(category(part), rng, depth + 1) if part.isupper() else part for part in body)


def sentence(rng):
    if rng.random() < 0.15:
        return rng.choice(["1", "yes", "no", "none"])
    opening, label = rng.choice(
        [
            ("", "CLAUSE"),
            ("", "COMMAND"),
            ("", "QUESTION"),
            ("", "MOTION"),
            ("go to", "NP"),
            ("go", "REGION"),
            ("face", "REGION"),
        ]
    )
    return f"{opening} {generated(label, rng)}" + (f", {sentence(rng)}" if rng.random() < 0.2 else "")


@pytest.mark.parametrize("seed", range(12))
def test_no_grammatical_sentence_breaks_a_conversation(seed):
    rng = Random(seed)
    with talking(WORLDS[seed % len(WORLDS)], may_ask=seed % 5 > 0) as say:
        for text in (sentence(rng) for _ in range(60)):
            turn = say(text)
            assert turn.reply, text
            json.dumps(turn.record(), allow_nan=False)
