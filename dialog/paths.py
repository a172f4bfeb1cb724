"""Where Wayword keeps the user's files, and who may read them."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from world.privacy import is_for_a_group

_PERSONAL = re.compile(r"(lexicon|log)\.db(-wal|-shm)?|history\.txt|photos")
_SETTINGS = ("robots.toml", "theme.txt", "log-off")
_OTHERS_WRITE, _OTHERS = stat.S_IWGRP | stat.S_IWOTH, stat.S_IRWXG | stat.S_IRWXO


def data_folder() -> Path:
    """Holds the lexicon, the log, the typing history and photos."""
    return Path(os.environ.get("WAYWORD_HOME") or user_data_path("wayword"))


def config_folder() -> Path:
    return Path(os.environ.get("WAYWORD_HOME") or user_config_path("wayword"))


def profiles_file() -> Path:
    return config_folder() / "robots.toml"


def history_file() -> Path:
    return data_folder() / "history.txt"


def photos_folder() -> Path:
    return data_folder() / "photos"


def keep_data_private() -> None:
    """Close the data folder to other users, unless it is shared on purpose. Version 0.1 left it open."""
    folder = data_folder().resolve()
    with suppress(OSError):  # whatever is missing, read-only or another user's is not ours to close
        # SQLite never makes a file that others can write, so somebody chose that.
        if is_for_a_group(folder) or any(path.stat().st_mode & _OTHERS_WRITE for path in folder.glob("lexicon.db")):
            return
        contents = list(folder.iterdir())
        for path in contents:
            if _PERSONAL.fullmatch(path.name):
                _close(path)
        if all(_PERSONAL.fullmatch(path.name) or path.name in _SETTINGS for path in contents):
            _close(folder)  # WAYWORD_HOME may name one that has other uses


def _close(path: Path) -> None:
    """A link is left alone, since it may lead to a file that a lab shares."""
    if (mode := path.lstat().st_mode) & _OTHERS and not stat.S_ISLNK(mode):
        for photo in path.glob("*.png"):
            _close(photo)
        path.chmod(mode & ~_OTHERS)
