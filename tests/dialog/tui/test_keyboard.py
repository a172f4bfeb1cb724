import os

import pytest

from dialog.tui.keyboard import Keyboard

pytest.importorskip("termios")


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        (b"\x1b", "escape"),
        (b"\r\x1b", "enter escape"),
        (b"\x1b\r", "escape"),
        (b"\x1b1\x1bb\x1b\t\x1b\x7f", "escape 1 escape b escape tab escape backspace"),
        (b"\x1bOh", "escape O h"),
        (b"\x1b" + b"a" * 40, "escape" + " a" * 40),
        (b"\x1b\x1b[A", "escape up"),
        (b"\x1b[A\x1bOP\x1b[15~\x1b[Z\x1b[27u", "up f1 f5 shift+tab escape"),
        (b"\xff\x03", "replacement_character ctrl+c"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_esc_is_told_from_the_keys_that_come_with_it(typed, keys):
    ours, theirs = os.pipe()
    with open(ours, "rb"), open(theirs, "wb", buffering=0) as terminal:
        terminal.write(typed)
        assert [event.key for event in Keyboard(ours).read()] == keys.split()
