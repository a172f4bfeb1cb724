"""What the user has typed, kept from one chat to the next."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from dialog.paths import history_file
from world.text import printable

MOST_KEPT = 2000


class TypingHistory:
    """Oldest first, with no repeats. It is a convenience, so a file that can't be used is simply done without."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.lines: list[str] = []
        if path:
            with suppress(OSError):
                saved = path.read_text("utf-8-sig", "replace").splitlines()
                latest_first = dict.fromkeys(printable(line) for line in reversed(saved) if line.strip())
                self.lines = list(latest_first)[:MOST_KEPT][::-1]

    @classmethod
    def of(cls, is_logged: bool, participant: bool) -> "TypingHistory":
        """A participant neither sees nor leaves any, and what is kept out of the log is kept out of this file too."""
        return cls(history_file() if is_logged and not participant else None)

    def add(self, line: str) -> None:
        line = printable(line)
        if self.lines[-1:] == [line]:
            return
        self.lines = [*(other for other in self.lines[1 - MOST_KEPT :] if other != line), line]
        if self._path:
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with open(self._path, "a", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
                    file.write(f"{line}\n")

    def search(self, text: str) -> list[str]:
        """The lines that hold every word, latest first."""
        words = text.casefold().split()
        return [line for line in reversed(self.lines) if all(word in line.casefold() for word in words)]

    def forget(self, lines: Iterable[str]) -> None:
        unwanted = set(map(printable, lines))
        kept = [line for line in self.lines if line not in unwanted]
        self.clear()
        for line in kept:
            self.add(line)

    def clear(self) -> None:
        self.lines = []
        if self._path:
            self._path.unlink(missing_ok=True)
