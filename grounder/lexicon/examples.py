"""Between the lexicon's stored snapshots and perception's examples, as neither knows of the other."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from grounder.lexicon.snapshot import Descriptor, StoredSnapshot
from world.errors import BadInput
from world.perception.snapshot import Snapshot

EARLIEST, LATEST = 6, 10  # of a simulated kind's snapshots; more would only slow the start


def examples(stored: Iterable[StoredSnapshot], *, simulated: bool) -> dict[str, list[Snapshot]]:
    """The simulator's snapshots or the real ones, by kind. A damaged one is passed over."""
    by_kind: dict[str, list[StoredSnapshot]] = {}
    for each in stored:
        if (each.source == "simulator") == simulated:
            by_kind.setdefault(each.kind, []).append(each)
    found: dict[str, list[Snapshot]] = {}
    for kind, group in by_kind.items():
        for each in group[:EARLIEST] + group[EARLIEST:][-LATEST:] if simulated else group:
            with suppress(BadInput):
                view = _restore(each.image, each.descriptor)
                found.setdefault(kind, []).append(view)
    return found


def to_store(views: Iterable[Snapshot]) -> list[StoredSnapshot]:
    """For `Lexicon.learn(snapshots={kind: ...})`."""
    return [
        StoredSnapshot(
            view.to_bytes(),
            "simulator" if view.simulated else "camera" if len(view.points) else "photo",
            next((Descriptor(name, vector.tobytes()) for name, vector in list(view.embeddings.items())), None),
        )
        for view in views
    ]


@lru_cache(maxsize=2048)
def _restore(image: bytes, descriptor: Descriptor | None) -> Snapshot:
    view = Snapshot.from_bytes(image)
    if descriptor:
        view.embeddings[descriptor.name] = np.frombuffer(descriptor.vector, np.float32, len(descriptor.vector) // 4)
    return view
