"""Robots remembered by name in a TOML file, each with whatever should override discovery."""

import difflib
import json
import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from world.errors import BadInput
from world.robots.rosbridge.messages import plain

LARGEST_FILE = 1_000_000  # bytes

Name = Annotated[str, Field(pattern=r"^[\w/]*$")]  # of a topic, action or frame; an empty one turns its feature off


class Profile(BaseModel, extra="forbid", frozen=True, allow_inf_nan=False):
    url: str
    ros: Literal[1, 2] | None = None
    namespace: Name | None = None
    navigation: Name | None = None
    velocity: Name | None = None
    stamped_velocity: bool | None = None
    pose: Literal["tf", "amcl"] | None = None
    odometry: Name | None = None
    map: Name | None = None
    colour: Name | None = None
    depth: Name | None = None
    detections: Name | None = None
    map_frame: Name | None = None
    base_frame: Name | None = None
    labels: list[str] | dict[str, str] = []  # the detector's classes, by number
    longest_unconfirmed_move: float = Field(default=3.0, ge=0)  # metres
    speed: float = Field(default=0.15, gt=0, le=0.5)  # of relative moves, metres a second


def find_profile(robot: str, path: Path) -> Profile:
    """A URL gets the settings of a remembered robot that has it."""
    known = read_profiles(path)
    if robot in known:
        return known[robot]
    if not re.search(r"[:.]", robot):
        close = difflib.get_close_matches(robot, ["sim", *known], n=1)
        advice = f"Did you mean {close[0]}?" if close else f"Give a URL such as ws://{plain(robot) or 'HOST'}:9090."
        raise BadInput(f"no robot named {robot!r} in {path}. {advice}")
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
    profiles = {}
    for name, table in _parse(_read(path), path).items():
        try:
            profile = Profile.model_validate(table)
            profiles[name] = profile.model_copy(update={"url": full_url(profile.url)})
        except ValidationError as error:
            raise BadInput(f"{path}: [{plain(name)}]: {_complaint(error)}") from None
        except BadInput as error:
            raise BadInput(f"{path}: [{plain(name)}]: {error}") from None
    return profiles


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
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise BadInput(f"{path}: over the limit of {LARGEST_FILE:,} bytes")
        return path.read_text("utf-8-sig")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text") from None


def _parse(text: str, path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path}: not valid TOML: {error}") from None


def _complaint(error: ValidationError) -> str:
    problems = error.errors()
    first = next((problem for problem in problems if problem["type"] == "extra_forbidden"), problems[0])
    if not first["loc"]:
        return 'each robot is a table, such as [lab] followed by url = "ws://HOST:9090"'
    key = plain(first["loc"][0])
    if first["type"] == "extra_forbidden":
        close = difflib.get_close_matches(key, list(Profile.model_fields), n=1)
        return f"unknown key `{key}`" + (f"; did you mean `{close[0]}`?" if close else "")
    return f"`{key}`: {first['msg'].lower()}"
