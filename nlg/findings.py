"""What a tour of the rooms has found."""

from collections.abc import Mapping, Sequence

from nlg.replies import Say, Sentence
from nlg.wording import MOST_LISTED
from world.scene import Thing


def by_room(
    visited: Mapping[str, Sequence[Thing]], missed: Sequence[str], left_out: Sequence[str], waiting: int, *, seen: bool
) -> list[Sentence]:
    """Rooms go by their labels. Unless all the things were `seen` by the camera, they are only known of."""
    count = len(visited) + len(missed) + len(left_out) + waiting
    says = [Say.TOURED_ALL(count) if len(visited) == count else Say.TOURED(len(visited), count)] if count > 1 else []
    says += [(Say.SEEN_IN if seen else Say.KNOWN_IN)(room, things) for room, things in visited.items() if things]
    if empty := [room for room, things in visited.items() if not things]:
        named = empty if len(empty) <= MOST_LISTED else [f"{len(empty)} of them"]
        says.append((Say.NONE_SEEN_IN if seen else Say.NONE_KNOWN_IN)(named))
    return says + [say(rooms) for say, rooms in ((Say.NOT_REACHED, missed), (Say.LEFT_OUT, left_out)) if rooms]
