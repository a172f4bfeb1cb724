"""What the robot was told about buildings, as pages of the lexicon screen."""

from rich.text import Text

from dialog.tui.themes import Inks
from grounder.lexicon.browsing import SenseRow, origin
from world.text import printable

_HEADINGS = {"rule": "A standing rule", "room": "A fact about rooms", "object": "A fact about where something is"}


def page(fact: SenseRow, ink: Inks) -> Text:
    return Text.assemble(
        (printable(fact.word), ink.strong),
        *(f"\n{printable(part)}" for part in fact.meaning.split("; ")),
        (f"\n\n{_HEADINGS[fact.category]}{printable(fact.site and f', for the site {fact.site}')}", ink.muted),
        (f"\ntold {origin(fact.at, fact.teacher, '')}", ink.muted),
    )
