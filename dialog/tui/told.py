"""What the robot was told about buildings, as rows and pages of the lexicon screen."""

from rich.text import Text

from dialog.tui.themes import Inks
from grounder.lexicon import facts
from grounder.lexicon.browsing import SenseRow, origin
from grounder.lexicon.facts import SPOKEN, Fact
from world.text import printable

_HEADINGS = {"rule": "A standing rule", "room": "A fact about rooms", "object": "A fact about where something is"}


def row(fact: Fact) -> SenseRow:
    meaning = (
        f"keep out of {dict(fact.details).get(SPOKEN, fact.word)}" if fact.subject == "rule" else facts.describe(fact)
    )
    return SenseRow(fact.word, fact.subject, meaning, "told", fact.site, at=fact.at, teacher=fact.teacher)


def page(fact: SenseRow, ink: Inks) -> Text:
    return Text.assemble(
        (printable(fact.word), ink.strong),
        *(f"\n{printable(part)}" for part in fact.meaning.split("; ")),
        (f"\n\n{_HEADINGS[fact.category]}{printable(fact.site and f', for the site {fact.site}')}", ink.muted),
        (f"\ntold {origin(fact.at, fact.teacher, '')}", ink.muted),
    )
