import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from grounder.lexicon.store import Lexicon


@pytest.fixture
def path(tmp_path):
    return tmp_path / "words.db"


@pytest.fixture
def lexicon(path):
    with Lexicon(path) as lexicon:
        yield lexicon


@pytest.fixture
def first_release(tmp_path):
    """A file as version 0.1 wrote it, with rows in every table. The dump must never be regenerated."""
    with closing(sqlite3.connect(tmp_path / "first.db")) as connection:
        connection.executescript(Path(__file__).with_name("lexicon-0.1.sql").read_text("utf-8"))
    return tmp_path / "first.db"
