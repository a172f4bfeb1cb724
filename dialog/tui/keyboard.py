"""Reads keys, since Textual's reader loses an Esc that comes with another key, and spins on a dead terminal."""

import codecs
import os
import re
from collections.abc import Iterator
from select import select

from textual._xterm_parser import XTermParser
from textual.events import Key
from textual.message import Message

ESCAPE_DELAY = 0.05  # seconds to tell Esc from the start of another key's sequence
CHUNK = 4096  # bytes

# Windows has a reader of its own, to which Esc and the letter typed after it are Alt with that letter.
_HALTING = re.compile(r"escape|ctrl\+[cz]|alt\+(?:shift\+)?[a-zA-Z]")
_UNFINISHED = re.compile(rb"\x1b[\[O]?\Z")
# An Esc that starts no key's sequence. It takes with it an Enter, which might set the robot off again.
_ESCAPE = re.compile(r"\x1b(?!\[[\w<?\[]|O[A-FHMP-Sa-d])[\r\n]*")


def is_halt(event: Message) -> bool:
    return isinstance(event, Key) and bool(_HALTING.fullmatch(event.key))


class Keyboard:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._parser = descriptor, XTermParser()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def read(self) -> Iterator[Message]:
        """Whatever comes in the next moment. Raises EOFError or OSError once the terminal is gone."""
        typed = self._read()
        while _UNFINISHED.search(typed) and (more := self._read()):
            typed += more
            if typed.endswith(b"\x1b\x1b"):  # a key that is held down would never finish
                break
        for index, text in enumerate(_ESCAPE.split(self._decode(typed))):
            if index:
                yield Key("escape", "\x1b")
            if text:
                yield from self._parser.feed(text)
        yield from self._parser.tick()

    def _read(self) -> bytes:
        if not select([self._descriptor], [], [], ESCAPE_DELAY)[0]:
            return b""
        if typed := os.read(self._descriptor, CHUNK):
            return typed
        raise EOFError
