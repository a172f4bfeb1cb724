"""Where Wayword keeps the user's files."""

import os
from pathlib import Path

from platformdirs import user_config_path, user_data_path


def data_folder() -> Path:
    """Holds the lexicon, the log, the typing history and photos."""
    return Path(os.environ.get("WAYWORD_HOME") or user_data_path("wayword"))


def config_folder() -> Path:
    return Path(os.environ.get("WAYWORD_HOME") or user_config_path("wayword"))


def profiles_file() -> Path:
    return config_folder() / "robots.toml"


def history_file() -> Path:
    return data_folder() / "history.txt"
