"""Making files that only their owner can read, since they hold what people said and what the camera saw."""

import stat
from pathlib import Path

_GROUP_FOLDER = stat.S_ISGID | stat.S_IWGRP


def is_for_a_group(folder: Path) -> bool:
    """As `chmod g+ws` sets one up."""
    return folder.stat().st_mode & _GROUP_FOLDER == _GROUP_FOLDER


def file_mode(folder: Path) -> int:
    """For a new file. The umask may narrow it."""
    return 0o660 if is_for_a_group(folder) else 0o600


def make_folder(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(0o770 if is_for_a_group(folder.parent) else 0o700, exist_ok=True)


def make_file(path: Path) -> None:
    """An empty one, if there is none. One that exists keeps its mode, which may have been chosen."""
    if not path.exists():
        path.touch(file_mode(path.parent))
