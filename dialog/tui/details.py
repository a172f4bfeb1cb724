"""All that is known of one word, as the lexicon screen shows it."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from PIL import Image as Picture
from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from dialog.tui.pictures import half_blocks
from dialog.tui.themes import Inks
from grounder.lexicon import rules
from grounder.lexicon.browsing import Details, SenseRow, origin
from grounder.lexicon.database import Row
from grounder.lexicon.entry import Entry
from grounder.lexicon.history import Change
from world.errors import BadInput
from world.text import counted, printable

LATEST = 8
THUMBNAIL = (14, 7)  # columns and rows


def thumbnail(image: bytes, columns: int, rows: int, *, coloured: bool) -> list[list[Segment]]:
    from world.perception.pictures import decode  # slow to import

    try:
        return half_blocks(Picture.fromarray(decode(image, "snapshot")), columns, rows, coloured=coloured)
    except BadInput:
        return [[Segment("unreadable")]]


def page(found: Details, images: dict[int, bytes], width: int, ink: Inks, *, coloured: bool) -> list[RenderableType]:
    lines: list[RenderableType] = [line for sense in found.senses for line in _sense(sense, ink)]

    def section(heading: str, body: Sequence[RenderableType]) -> None:
        if body:
            lines.extend([Text(heading, ink.primary), *body, Text()])

    section("Same as", [Text(printable(", ".join(found.synonyms[:30])))] if found.synonyms else [])
    shown = [row for row in found.snapshots if row["id"] in images][-max(width // (THUMBNAIL[0] + 1), 1) :]
    section(counted(len(found.snapshots), "snapshot"), [_gallery(shown, images, coloured)] if shown else [])
    section("Confirmations and denials", [_verdict(row, ink) for row in found.feedback[: -LATEST - 1 : -1]])
    section("Changes", [_change(change, ink) for change in found.changes[:LATEST]])
    return lines


def _sense(sense: SenseRow, ink: Inks) -> Iterator[Text]:
    entry = Entry(sense.word, sense.category, sense.meaning, pose=sense.pose)  # type: ignore[arg-type]
    meaning = rules.describe(entry) if sense.category else f'used for "{sense.meaning}"'
    yield Text.assemble((printable(sense.word), ink.strong), f" is {printable(meaning)}")
    standing = f"a guess, at {sense.weight:.0%}" if sense.status == "guess" else sense.status
    yield Text(standing + printable(sense.site and f", for the site {sense.site}"), ink.muted)
    if sense.at:
        yield Text(f"taught {origin(sense.at, sense.teacher, sense.utterance)}", ink.muted)
    yield Text.assemble(
        (f"✓ {sense.confirmations:,} confirmed  ", ink.success if sense.confirmations else ink.muted),
        (f"✗ {sense.denials:,} denied\n", ink.error if sense.denials else ink.muted),
    )


def _verdict(row: Row, ink: Inks) -> Text:
    mark = ("✓", ink.success) if row["verdict"] == "confirmed" else ("✗", ink.error)
    when = origin(row["at"], row["teacher"], row["utterance"])
    return Text.assemble(mark, f" {printable(row['meaning'])} ", (when, ink.muted))


def _change(change: Change, ink: Inks) -> Text:
    mark, when = " (undone)" if change.undone else "", origin(change.at, change.teacher, change.utterance)
    return Text.assemble(printable(change.summary), (f"{mark}\n{when}", ink.muted))


def _gallery(snapshots: list[Row], images: dict[int, bytes], coloured: bool) -> Segments:
    pictures = [thumbnail(images[row["id"]], *THUMBNAIL, coloured=coloured) for row in snapshots]
    segments = []
    for lines in zip_longest(*pictures, fillvalue=list[Segment]()):
        segments += [part for line in lines for part in Segment.adjust_line_length(line, THUMBNAIL[0] + 1)]
        segments.append(Segment.line())
    return Segments(segments)
