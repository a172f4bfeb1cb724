"""The forms that edit a lexicon. Each edit is saved off the thread that takes keys, since the file may be busy."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast, get_args

from textual.app import App

from dialog.tui.dialogs import Confirm, Field, Form
from grounder.lexicon import editing, history
from grounder.lexicon.browsing import SenseRow
from grounder.lexicon.entry import Category, Entry
from grounder.lexicon.history import Change
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.geometry import Pose
from world.scene import Thing
from world.text import counted, normalise, printable

TEACHER = "lexicon screen"
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*"
_POSITION = re.compile(rf"\(?{_NUMBER},{_NUMBER}(?:,{_NUMBER})?\)?")


@dataclass
class Editor:
    app: App[Any]
    lexicon: Lexicon
    site: str  # that new places and names belong to
    things: Sequence[Thing]
    on_change: Callable[[str], None]  # given the word that is now of interest

    def add(self, word: str) -> None:
        fields = [Field("Word", word, "crate"), *self._meaning_fields("", "")]
        self._form("Add a word", fields, lambda *texts: self._learn(*texts, site=self.site, replacing=False))

    def repoint(self, sense: SenseRow) -> None:
        meaning = ", ".join(f"{number:.10g}" for number in sense.pose) if sense.pose else sense.meaning
        fields = self._meaning_fields(meaning, sense.category)
        site = sense.site or self.site
        self._form(f'Re-point "{sense.word}"', fields, lambda *texts: self._learn(sense.word, *texts, site=site))

    def rename(self, sense: SenseRow) -> None:
        def rename(new: str) -> tuple[int, str]:
            return editing.rename(self.lexicon, sense.word, new, teacher=TEACHER), new

        self._form(f'Rename "{sense.word}"', [Field("To", hint=printable(sense.word))], rename)

    def merge(self, sense: SenseRow) -> None:
        def merge(into: str) -> tuple[int, str]:
            return editing.merge(self.lexicon, sense.word, into, teacher=TEACHER), sense.word

        self._form(f'Merge "{sense.word}"', [Field("Into this word, which gains its snapshots")], merge)

    def forget(self, sense: SenseRow) -> None:
        meaning = sense.meaning if sense.status == "guess" else None
        site = sense.site or None

        def forget() -> tuple[int, str]:
            return self.lexicon.forget(sense.word, meaning=meaning, site=site, teacher=TEACHER), sense.word

        guess = f' as "{meaning}"' if meaning else ""
        self.app.push_screen(Confirm(f'Forget "{sense.word}"{guess}? It can be undone.', lambda: self.save(forget)))

    def drop(self, snapshot: int) -> None:
        self.save(lambda: (editing.split(self.lexicon, [snapshot], teacher=TEACHER), ""))

    def move(self, snapshot: int) -> None:
        def move(kind: str) -> tuple[int, str]:
            return editing.split(self.lexicon, [snapshot], kind, teacher=TEACHER), ""

        self._form(f"Move snapshot {snapshot}", [Field("To this kind, which may be new")], move)

    def undo(self, change: int) -> None:
        def undo() -> tuple[int, str]:
            self.lexicon.undo(change, teacher=TEACHER)
            return self.lexicon.history(limit=1)[0].id, ""

        self.save(undo)

    def offer_undo(self) -> None:
        def latest() -> Change:
            with self.lexicon.database.reading() as connection:
                return history.to_undo(connection, None)

        async def offer() -> None:
            try:
                change = await asyncio.to_thread(latest)
            except WaywordError as error:
                self._tell(str(error), failed=True)
                return
            self.app.push_screen(Confirm(f"Undo change {change.id}: {change.summary}?", lambda: self.undo(change.id)))

        self.app.run_worker(offer())

    def save(self, edit: Callable[[], tuple[int, str]], form: Form | None = None) -> None:
        def attempt() -> tuple[str, str]:
            number, word = edit()
            change, lost = editing.effect(self.lexicon, number)
            loss = f" {counted(lost, 'snapshot')} went with it." if lost else ""
            return f"{change.summary[:1].upper()}{change.summary[1:]}.{loss}", normalise(word)

        async def save() -> None:
            try:
                told, word = await asyncio.to_thread(attempt)
            except WaywordError as error:
                if form and form.is_active:
                    form.complain(str(error))
                else:
                    self._tell(str(error), failed=True)
                return
            if form and form.is_active:
                form.dismiss()
            self._tell(told)
            self.on_change(word)

        self.app.run_worker(save())

    def _tell(self, text: str, *, failed: bool = False) -> None:
        self.app.notify(printable(text), severity="warning" if failed else "information", markup=False)

    def _form(self, title: str, fields: list[Field], edit: Callable[..., tuple[int, str]]) -> None:
        self.app.push_screen(Form(title, fields, lambda form, texts: self.save(lambda: edit(*texts), form)))

    @staticmethod
    def _meaning_fields(meaning: str, category: str) -> list[Field]:
        return [
            Field("Meaning", meaning, "cube, red, an object's id, a position as 4, -2, or a command"),
            Field("Category, if that isn't clear", category, ", ".join(get_args(Category))),
        ]

    def _learn(self, word: str, meaning: str, named: str, *, site: str, replacing: bool = True) -> tuple[int, str]:
        named = normalise(named).replace("color", "colour")
        if named and named not in get_args(Category):
            raise BadInput(f"The category is one of {', '.join(get_args(Category))}.")
        position = _POSITION.fullmatch(meaning) if named in ("", "place") else None
        pose = Pose(*(float(number or 0) for number in position.groups())) if position else None
        category = "place" if pose else cast(Category | None, named or None)
        try:
            things = self.things if site == self.site else ()
            category, meaning = editing.interpret(self.lexicon, "" if pose else meaning, category, things)
        except editing.UnknownMeaning as error:
            raise BadInput(f"{error} To use it anyway, give its category.") from error
        if category not in ("name", "place"):
            site = ""
        elif not site:
            raise BadInput(f"A {category} belongs to a world. Open the lexicon from its chat, or with --world.")
        known = ((entry.word, entry.site) for entry in self.lexicon.entries() if entry.confirmed)
        if not replacing and (normalise(word), site) in known:
            raise BadInput(f'"{normalise(word)}" has a meaning already. Re-point it instead.')
        return self.lexicon.learn([Entry(word, category, meaning, site, pose)], teacher=TEACHER), word
