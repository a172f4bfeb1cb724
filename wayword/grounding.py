"""From words to objects and back, with no robot. Nothing here moves, learns or logs."""

from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from wayword.inputs import File, WorldSource, checked_text, load_weights, load_world
from wayword.records import TurnRecord
from world.clock import InstantClock
from world.errors import BadInput

if TYPE_CHECKING:  # slow to import
    from dialog.state.moment import Moment
    from world.worldfile import World

# For as long as the caller keeps the world: what the files held, if any were named, and the moment made from that.
_prepared: "WeakKeyDictionary[World, tuple[object, Moment]]" = WeakKeyDictionary()
_lock = Lock()  # a moment's caches are for one thread at a time


def ground(
    text: str, world: "WorldSource | None" = None, *, lexicon: File | None = None, weights: File | None = None
) -> TurnRecord:
    """The turn that a fresh conversation in that world would begin with, if it knew every object.

    `lexicon` is a file whose learned words and standing rules count too. It is only read. `weights` is a file from
    `wayword train`.
    """
    from dialog.deciding.responding import hear  # slow to import
    from dialog.state.discourse import Discourse

    text = checked_text("text", text)
    with _lock:
        moment = _moment(load_world(world), lexicon, weights)
        return TurnRecord._of(hear(text, Discourse(moment.pose), moment).turn(text, moment.pose))


def describe(
    object_id: str, world: WorldSource, *, lexicon: File | None = None, weights: File | None = None
) -> str | None:
    """The plainest phrase that `ground` takes to mean that object. None if no words single it out."""
    from dialog.frontend.reports import description  # slow to import

    with _lock:
        return description(_moment(load_world(world), lexicon, weights).situation, checked_text("object_id", object_id))


def _moment(world: "World", lexicon: File | None, weights: File | None) -> "Moment":
    from dialog.session import opening_moment  # slow to import
    from grounder.lexicon.store import Lexicon

    if lexicon is not None and not Path(lexicon).is_file():
        raise BadInput(f"{lexicon}: there is no such lexicon.")
    held, moment = _prepared.get(world, (None, None))
    if not moment or held or lexicon or weights:
        with Lexicon(None if lexicon is None else Path(lexicon), frozen=True) as words:
            fitted = load_weights(weights)
            holds = (lexicon or weights) and (words.entries(), words.facts(), words.maps(), fitted)
            if not moment or holds != held:
                _prepared[world] = holds, (moment := opening_moment(world, words, fitted))
    return moment._replace(time=InstantClock().time())
