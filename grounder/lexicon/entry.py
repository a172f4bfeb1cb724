"""One meaning of one word."""

from typing import Literal, NamedTuple

from world.geometry import Pose

Category = Literal["kind", "colour", "name", "place", "route", "phrase"]
Sites = tuple[str, ...] | None  # those that an edit reaches, or None for all. "" is that of kinds, colours and so on.

PRESUMED = 0.8  # the weight at which a guess is acted on as if it were known


class Entry(NamedTuple):
    """What `meaning` holds depends on the category.

    kind    a kind: another ("crate" is "cube"), or the word itself for a new kind known by its snapshots
    colour  a colour: "rojo" is "red"
    name    the id of one object at `site`, or else its anchor
    place   nothing; `pose` at `site` is the place
    route   a command: "patrol" is "go to the door, then the kitchen"
    phrase  any other words that the grammar knows: "izquierda" is "left"
    """

    word: str  # lower case and single-spaced; may be several words
    category: Category
    meaning: str = ""
    site: str = ""  # the map or world that a name or place belongs to
    pose: Pose | None = None
    confirmed: bool = True  # False is a guess, which may have rivals for the same word
    weight: float = 1.0  # a guess's share of the belief among its rivals


def guessed_look(word: str, number: int) -> str:
    """The kind under which the snapshots for one guess at a word are kept."""
    return f"{word} guess {number}"


def is_guessed_look(entry: Entry) -> bool:
    return not entry.confirmed and entry.meaning.startswith(f"{entry.word} guess ")
