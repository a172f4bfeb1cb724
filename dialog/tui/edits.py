"""The forms that edit a lexicon. Each edit is saved off the thread that takes keys, since the file may be busy."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast, get_args

from textual.app import App

from dialog.tui.dialogs import Confirm, Field, Form
from grounder.lexicon import editing, history
from grounder.lexicon.browsing import SenseRow
from grounder.lexicon.entry import Category
from grounder.lexicon.facts import Subject
from grounder.lexicon.history import Change
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.scene import Thing
from world.text import counted, normalise, printable

TEACHER = "lexicon screen"
T = TypeVar("T")


@dataclass
class Editor:
    app: App[Any]
    lexicon: Lexicon
    site: str  # that new places and names belong to
    things: Sequence[Thing]
    on_change: Callable[[str], None]  # given the word that is now of interest

    def add(self, word: str) -> None:
        fields = [Field("Word", word, "crate"), *_meaning_fields("", "")]
        self._form("Add a word", fields, partial(self._learn, site=self.site, replacing=False))

    def repoint(self, sense: SenseRow) -> None:
        meaning = ", ".join(f"{number:.10g}" for number in sense.pose) if sense.pose else sense.meaning
        learn = partial(self._learn, sense.word, site=sense.site or self.site, replacing=True)
        self._form(f'Re-point "{sense.word}"', _meaning_fields(meaning, sense.category), learn, sense.word)

    def rename(self, sense: SenseRow) -> None:
        rename = partial(editing.rename, self.lexicon, sense.word, sites=(sense.site,), teacher=TEACHER)
        self._form(f'Rename "{sense.word}"', [Field("To", hint=printable(sense.word))], rename)

    def merge(self, sense: SenseRow) -> None:
        merge = partial(editing.merge, self.lexicon, sense.word, sites=(sense.site,), teacher=TEACHER)
        self._form(f'Merge "{sense.word}"', [Field("Into this word, which gains its snapshots")], merge, sense.word)

    def forget(self, sense: SenseRow) -> None:
        meaning = sense.meaning if sense.status == "guess" else None
        forget = partial(self.lexicon.forget, sense.word, meaning=meaning, sites=(sense.site,), teacher=TEACHER)
        guess = f' as "{meaning}"' if meaning else ""
        where = sense.site and f" at the site {sense.site}"
        question = f'Forget "{sense.word}"{guess}{where}? It can be undone.'
        self.app.push_screen(Confirm(question, lambda: self._save(forget, sense.word)))

    def retract(self, fact: SenseRow) -> None:
        subject = cast(Subject, fact.category)
        retract = partial(editing.retract, self.lexicon, fact.word, subject, fact.site, teacher=TEACHER)
        what = "Lift the rule" if subject == "rule" else "Forget the fact"
        self.app.push_screen(Confirm(f'{what} "{fact.word}"? It can be undone.', lambda: self._save(retract)))

    def drop(self, snapshot: int) -> None:
        self._save(partial(editing.split, self.lexicon, [snapshot], teacher=TEACHER))

    def move(self, snapshot: int) -> None:
        move = partial(editing.split, self.lexicon, [snapshot], teacher=TEACHER)
        self._form(f"Move snapshot {snapshot}", [Field("To this kind, which may be new")], move, word="")

    def undo(self, change: int) -> None:
        def undo() -> int:
            self.lexicon.undo(change, teacher=TEACHER)
            return self.lexicon.history(limit=1)[0].id

        self._save(undo)

    def offer_undo(self) -> None:
        def latest() -> Change:
            with self.lexicon.database.reading() as connection:
                return history.to_undo(connection, None)

        def offer(change: Change) -> None:
            self.app.push_screen(Confirm(f"Undo change {change.id}: {change.summary}?", lambda: self.undo(change.id)))

        self.app.run_worker(self.attempt(latest, offer))

    async def attempt(self, work: Callable[[], T], show: Callable[[T], None], form: Form | None = None) -> None:
        """Work on a thread, then show the result. A failure shows in the form, if that is still open."""
        try:
            result = await asyncio.to_thread(work)
        except WaywordError as error:
            if form and form.is_active:
                form.complain(str(error))
            else:
                self.app.notify(printable(str(error)), severity="warning", markup=False)
        else:
            show(result)

    def _save(self, edit: Callable[[], int], word: str = "", form: Form | None = None) -> None:
        def report(effect: tuple[Change, int]) -> None:
            if form and form.is_active:
                form.dismiss()
            change, lost = effect
            loss = f" {counted(lost, 'snapshot')} went with it." if lost else ""
            self.app.notify(printable(f"{change.summary[:1].upper()}{change.summary[1:]}.{loss}"), markup=False)
            self.on_change(normalise(word))

        self.app.run_worker(self.attempt(lambda: editing.effect(self.lexicon, edit()), report, form))

    def _form(self, title: str, fields: list[Field], edit: Callable[..., int], word: str | None = None) -> None:
        """`edit` is given the fields' text. The word of interest is by default the one in the first field."""

        def accept(form: Form, texts: list[str]) -> None:
            self._save(partial(edit, *texts), texts[0] if word is None else word, form)

        self.app.push_screen(Form(title, fields, accept))

    def _learn(self, word: str, meaning: str, named: str, *, site: str, replacing: bool) -> int:
        category = cast(Category | None, normalise(named).replace("color", "colour") or None)  # entry_for checks it
        pose = editing.read_pose(meaning) if category in (None, "place") else None
        things = self.things if site == self.site else ()
        try:
            entry = editing.entry_for(self.lexicon, word, pose or meaning, category, site, things)
        except editing.UnknownMeaning as error:
            raise BadInput(f"{error} To use it anyway, give its category.") from error
        known = ((old.word, old.site) for old in self.lexicon.entries() if old.confirmed)
        if not replacing and (entry.word, entry.site) in known:
            raise BadInput(f'"{entry.word}" has a meaning already. Re-point it instead.')
        return self.lexicon.learn([entry], teacher=TEACHER)


def _meaning_fields(meaning: str, category: str) -> list[Field]:
    return [
        Field("Meaning", meaning, "cube, red, an object's id, a position as 4, -2, or a command"),
        Field("Category, if that isn't clear", category, ", ".join(get_args(Category))),
    ]
