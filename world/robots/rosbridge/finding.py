"""One line of what `wayword doctor` reports."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # goals work, but something else won't
    FAIL = "FAIL"


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    text: str
    fix: str = ""
    in_profile: bool = False  # the fix names a setting of the robot's profile
