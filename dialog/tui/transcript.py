"""The chat pane. Only the lines in view are drawn, so a long conversation costs no more than a short one."""

from dataclasses import dataclass
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from dialog.state.turn import Stance, Turn
from dialog.state.view import Remark, Tone
from dialog.tui.themes import Inks, inks
from nlg.wording import listed
from world.text import printable

MOST_KEPT = 1000
PROMPT = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}"
_TONES = {Tone.NOTE: ("", "muted"), Tone.SUCCESS: ("✓", "success")}
_TONES |= {Tone.WARNING: ("!", "warning"), Tone.ALARM: ("‼", "error")}
_STANCES = {Stance.ASK: ("?", "accent"), Stance.REFUSE: ("!", "warning")}


class Paragraph(NamedTuple):
    """Inks are named, so that an entry outlives a change of theme."""

    text: str
    ink: str = "plain"
    mark: str = ""
    mark_ink: str = "muted"
    indent: int = 0
    offer: str = ""  # what a click on it says
    question: Turn | None = None  # that it is an answer to


class Transcript(ScrollView, can_focus=False):
    BORDER_TITLE = "Chat"
    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        entry: Paragraph

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Paragraph] = []
        self._question: Turn | None = None
        self._lines: list[tuple[Paragraph, Strip]] = []
        self._laid_out: tuple[int, Inks | None] = (0, None)

    def welcome(self, suggestions: list[str]) -> None:
        offers = [Paragraph(text, "primary", "·", indent=2, offer=text) for text in suggestions]
        self.add(
            Paragraph("Tell me what to do. For example:" if offers else "Tell me what to do.", "plain", "●"), *offers
        )

    def said(self, text: str) -> None:
        self.add(Paragraph(""), Paragraph(text, "strong", PROMPT, "primary"))
        self.scroll_end(animate=False)

    def replied(self, turn: Turn) -> None:
        mark, ink = _STANCES.get(turn.decision, ("●", "muted"))
        answers = [(str(number), option.text, str(number)) for number, option in enumerate(turn.options, 1)]
        if turn.is_yes_or_no:
            answers = [("y", "yes", "yes"), ("n", "no", "no")]
        lead, rest = _around_the_options(turn)
        self.add(
            Paragraph(lead, "error", "‼", "error") if turn.failed else Paragraph(lead, "plain", mark, ink),
            *(Paragraph(text, "accent", f" {key} ", "badge", 1, offer, turn) for key, text, offer in answers),
            *([Paragraph(rest, mark=" ")] if rest else []),
        )

    def remarked(self, remark: Remark) -> None:
        mark, ink = _TONES[remark.tone]
        first, *rest = remark.text.split("\n")
        entries = [Paragraph(first, ink, mark or " ", ink), *(Paragraph(line, ink, " ") for line in rest)]
        if entries != self.entries[-1:]:  # Esc gets pressed again and again when the link is down
            self.add(*entries)

    def ask(self, turn: Turn | None) -> None:
        """Only the open question's options are bright, and only they can be clicked."""
        before, self._question = self._question, turn
        for index in range(max(len(self._lines) - 400, 0), len(self._lines)) if before is not turn else ():
            entry = self._lines[index][0]
            if entry.question and (index == 0 or self._lines[index - 1][0] is not entry):
                lines = self._wrapped(entry)
                self._lines[index : index + len(lines)] = lines
        self.refresh()

    def add(self, *entries: Paragraph) -> None:
        self.entries += entries
        if len(self.entries) > 1.2 * MOST_KEPT:
            del self.entries[:-MOST_KEPT]
            self._laid_out = (0, None)
        elif self._laid_out[0]:
            self._lines += [line for entry in entries for line in self._wrapped(entry)]
        self.lay_out()

    def clear(self) -> None:
        self.entries, self._lines = [], []
        self.lay_out()

    def lay_out(self) -> None:
        at_end = self.is_vertical_scroll_end
        wanted = (self.scrollable_content_region.width, inks(self.app))
        if wanted != self._laid_out and wanted[0]:
            self._laid_out = wanted
            self._lines = [line for entry in self.entries for line in self._wrapped(entry)]
        self.virtual_size = Size(0, len(self._lines))
        if at_end:
            self.scroll_end(animate=False)
        self.refresh()

    def _wrapped(self, entry: Paragraph) -> list[tuple[Paragraph, Strip]]:
        ink, console = inks(self.app), self.app.console
        closed = entry.question is not None and entry.question is not self._question
        style, mark_style = (ink.muted if closed else getattr(ink, name) for name in (entry.ink, entry.mark_ink))
        hang = entry.indent + len(entry.mark) + 1
        lines = Text(printable(entry.text)).wrap(console, max(self._laid_out[0] - hang, 1), overflow="fold")
        leads = [Text.assemble(" " * entry.indent, (entry.mark, mark_style), " "), Text(" " * hang)]
        texts = [Text.assemble(leads[number > 0], (line.plain, style)) for number, line in enumerate(lines)]
        return [(entry, Strip(text.render(console))) for text in texts]

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        strip = self._lines[y][1] if y < len(self._lines) else Strip([])
        return strip.adjust_cell_length(self.size.width, Style()).apply_style(self.rich_style)

    def on_resize(self) -> None:
        self.lay_out()
        self.scroll_end(animate=False)

    def on_click(self, event: events.Click) -> None:
        cell = event.get_content_offset(self)
        if cell is not None and event.chain == 1 and (y := cell.y + self.scroll_offset.y) < len(self._lines):
            entry = self._lines[y][0]
            if entry.offer and (entry.question is None or entry.question is self._question):
                self.post_message(self.Chosen(entry))


def _around_the_options(turn: Turn) -> tuple[str, str]:
    """The reply before and after its list of the options, since they get rows of their own."""
    texts = [option.text for option in turn.options]
    if len(texts) > 1 and not turn.is_yes_or_no:
        for spoken in (f" {listed(texts, 'or')}?", f" {', '.join(texts)} "):  # "or another one" may follow
            before, found, after = turn.reply.rpartition(spoken)
            if found:
                return f"{before}:", after.strip()
    return turn.reply, ""
