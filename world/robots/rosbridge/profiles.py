"""Robots remembered by name in a TOML file, each with whatever should override discovery."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, ClassVar, Literal
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field

from world.errors import BadInput
from world.files import read_text
from world.robots.rosbridge.messages import plain
from world.schema import Record, validate
from world.text import suggestion

LARGEST_FILE = 1_000_000  # bytes

Name = Annotated[str, Field(pattern=r"^[\w/]*$")]  # of a topic, action or frame; an empty one turns its feature off


class Profile(Record):
    model_config = ConfigDict(frozen=True)
    keeps_blanks: ClassVar = True

    url: str
    ros: Literal[1, 2] | None = None
    namespace: Name | None = None
    navigation: Name | None = None
    velocity: Name | None = None
    stamped_velocity: bool | None = None
    pose: Literal["tf", "amcl"] | None = None
    odometry: Name | None = None
    map: Name | None = None
    keep_out: Name | None = None
    scan: Name | None = None
    colour: Name | None = None
    depth: Name | None = None
    detections: Name | None = None
    map_frame: Name | None = None
    base_frame: Name | None = None
    labels: list[str] | dict[str, str] = Field(default_factory=list)  # the detector's classes, by number
    longest_unconfirmed_move: float = Field(default=3.0, ge=0)  # metres
    radius: float = Field(default=0.18, gt=0, le=1)  # metres, that a straight move needs on either side
    steer: bool = True  # on ROS 1, turns and straight moves go by velocity
    speed: float = Field(default=0.15, gt=0, le=0.5)  # of relative moves, metres a second
    speed_limit: Name | None = None
    top_speed: float | None = Field(default=None, gt=0, le=2)  # of its navigation, metres a second


def find_profile(robot: str, path: Path) -> Profile:
    """A URL gets the settings of a remembered robot that has it."""
    known = read_profiles(path)
    if robot in known:
        return known[robot]
    if not re.search(r"[:.]", robot):
        hint = suggestion(robot, ["sim", *known]) or f" Give a URL such as ws://{plain(robot) or 'HOST'}:9090."
        raise BadInput(f"no robot named {robot!r} in {path}.{hint}")
    url = full_url(robot)
    return next((profile for profile in known.values() if profile.url == url), Profile(url=url))


def full_url(text: str) -> str:
    """`robot.local` and `10.0.0.5:9090` are short for ws:// URLs."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        port = parts.port
    except ValueError as error:
        raise BadInput(f"{text!r} is not a robot's URL: {str(error).lower()}") from None
    if parts.username is not None:
        raise BadInput("a robot's URL can't hold a user name or password: rosbridge has no authentication")
    is_one_word = plain(text).replace(" ", "") == text
    if parts.scheme not in {"ws", "wss"} or not parts.hostname or parts.fragment or not is_one_word:
        raise BadInput(f"{text!r} is not a robot's URL, which looks like ws://HOST:9090")
    netloc = f"{parts.netloc.rstrip(':')}:9090" if port is None and parts.scheme == "ws" else parts.netloc
    return parts._replace(netloc=netloc, path=parts.path.rstrip("/")).geturl()


def read_profiles(path: Path) -> dict[str, Profile]:
    try:
        tables = tomllib.loads(_read(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path}: not valid TOML: {error}") from None
    return {name: _profile(table, f"{path}: [{plain(name)}]") for name, table in tables.items()}


def _profile(table: object, source: str) -> Profile:
    if not isinstance(table, dict):
        raise BadInput(f'{source}: each robot is a table, such as [lab] followed by url = "ws://HOST:9090"')
    profile = validate(Profile, table, source)
    try:
        return profile.model_copy(update={"url": full_url(profile.url)})
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None


def remember(name: str, url: str, path: Path) -> None:
    """Adds a table to the end of the file, so that the user's own layout and comments stay."""
    if not re.fullmatch(r"[\w-]+", name, re.ASCII) or name == "sim":
        raise BadInput(f"{name!r} can't name a robot: use letters, digits, - and _, and not `sim`")
    if known := read_profiles(path).get(name):
        if known.url != url:
            raise BadInput(f"{name} is already {known.url}; edit {path} to change it")
        return
    gap = "\n" if _read(path) else ""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{gap}[{name}]\nurl = {json.dumps(url, ensure_ascii=False)}\n")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def _read(path: Path) -> str:
    return read_text(path, LARGEST_FILE) if os.path.exists(path) else ""
