"""The whole training corpus, written and generated, read by the parser into what training needs."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from corpora import rooms
from corpora.generated import Example, examples
from grounder.actions import Manoeuvre
from grounder.meaning import Clause
from grounder.parsing.parser import Parser
from grounder.parsing.vocabulary import Labels, Vocabulary
from grounder.situation import Grounder
from grounder.skimming.skim import skim
from grounder.training import Command, Reference
from grounder.weights import Fitted
from world.errors import BadInput
from world.scene import Scene, Thing


def written() -> Iterator[Example]:
    things: list[Thing] = []
    for line in _lines("references.txt"):
        if line.startswith("scene "):
            things = []
        elif " => " in line:
            text, referent = line.split(" => ")
            yield Example(text.strip(), Scene(tuple(things)), None if referent == "none" else referent)
        else:
            name, colour, kind, *numbers = line.split()
            x, y, size, z = [*map(float, numbers), None, None][:4]
            things.append(Thing(name, kind, x or 0.0, y or 0.0, colour, size or 0.3, z))


def references(seed: int = 0) -> list[Reference]:
    found = []
    for text, scene, referent in (*written(), *examples(seed)):
        if description := _clause(text, Labels.of(scene.things)._replace(colours=frozenset())).target:
            found.append(Reference(description, scene, referent))
    return found


def in_room(room: rooms.Furnished) -> list[Reference]:
    """Each is skimmed, rightly or wrongly, so the weights learn how far to trust a skim."""
    parser, found = Grounder(Fitted()).situation(room.scene).parser, []
    scanned = (Example(one.text, *faulty) for one, faulty in zip(room.examples, rooms.scanned(room), strict=True))
    for text, scene, referent in (*scanned, *rooms.by_colour(room), *rooms.contradicted(room)):
        skimmed = skim(text, parser.vocabulary)
        if skimmed and skimmed.is_of_a_known_kind:
            found.append(Reference(skimmed.target, scene, referent))
    return found


def commands() -> list[Command]:
    pairs = (line.split(" => ") for line in _lines("commands.txt"))
    return [
        Command(_clause(text.strip(), Labels()), Manoeuvre(action))
        for texts, action in pairs
        for text in texts.split("|")
    ]


def _clause(text: str, labels: Labels) -> Clause:
    reading = _parser(labels._replace(kinds=frozenset(kind for kind in labels.kinds if kind == "table"))).read(text)[0]
    if len(reading.clauses) != 1 or not reading.is_safe:
        raise BadInput(f'The corpus has "{text}", which the grammar can\'t read as one clause.')
    return reading.clauses[0]


@cache
def _parser(labels: Labels) -> Parser:
    return Parser(Vocabulary(labels))


def _lines(name: str) -> list[str]:
    text = (files(__package__) / "written" / name).read_text("utf-8")
    return [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
