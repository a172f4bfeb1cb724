"""The grammar's examples, in written/grammar. `python -m corpora.sentences` writes each one's digest as it is now read.

A line is `text => digest`. `world NAME` gives the demo, or the world file beside it, for the lines that follow.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from corpora.digests import digest
from grounder.lexicon.entry import Entry
from grounder.parsing.notation import statements
from grounder.parsing.parser import Parser, Reading
from grounder.parsing.tree import Tree
from grounder.situation import Grounder
from world.worldfile import demo_world, load_world

FOLDER = Path(__file__).parent / "written" / "grammar"
TAUGHT = (Entry("milk run", "route", "go to the kitchen"),)


class Specimen(NamedTuple):
    text: str
    meant: str  # the digest that is written beside it
    world: str
    file: Path
    row: int

    @property
    def readings(self) -> tuple[Reading, ...]:
        return _parser(self.world).read(self.text)


def sentences() -> Iterator[Specimen]:
    for file in sorted(FOLDER.glob("*.txt")):
        world = ""
        for row, line in enumerate(file.read_text("utf-8").splitlines()):
            if line.startswith("world "):
                world = line.removeprefix("world ")
            elif line and not line.startswith("#"):
                text, _, meant = line.partition(" => ")
                yield Specimen(text.strip(), meant, world, file, row)


def unused_rules() -> list[str]:
    """The lines of the grammar that are in no example's best reading."""
    used = {rule for sentence in sentences() for tree in sentence.readings[0].trees for rule in rules_in(tree)}
    return [line for line in statements(".rules") if line not in used]


def rules_in(tree: Tree) -> Iterator[str]:
    if tree.rule:
        yield tree.rule
    for child in tree.children:
        yield from rules_in(child)


@cache
def _parser(world: str) -> Parser:
    found = load_world(FOLDER / world) if world.endswith(".yaml") else demo_world(world)
    return Grounder().situation(found.scene, TAUGHT).parser


def _write_digests() -> None:
    for sentence in sentences():
        if (now := digest(sentence.readings[0])) != sentence.meant:
            lines = sentence.file.read_text("utf-8").splitlines()
            lines[sentence.row] = f"{sentence.text} => {now}"
            sentence.file.write_text("\n".join([*lines, ""]), "utf-8")
            print(lines[sentence.row])
    for rule in unused_rules():
        print("No example uses", " ".join(rule.split()))


if __name__ == "__main__":
    _write_digests()
