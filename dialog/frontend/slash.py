"""Lines that begin with a slash speak to the program, not to the robot. These are the ones every live chat has."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

from dialog.conversation import Conversation
from dialog.frontend.typing_history import TypingHistory
from dialog.state.view import Completion, Preview, Remark, Tone
from nlg.wording import heading, label, whereabouts
from world.geometry import distance
from world.text import normalise, suggestion
from world.worldfile import FARTHEST

Found = TypeVar("Found")

MOST_LISTED = 20
QUITS = ("quit", "exit", "/exit", "/q")


class SlashCommand(NamedTuple):
    usage: str
    summary: str
    run: Callable[[str], object]  # given the rest of the line, on the front end's own thread
    for_participants: bool = True

    @property
    def name(self) -> str:
        return self.usage.split()[0]


class SlashCommands:
    """Takes every line that is entered. `own` commands are the front end's. `show` may be called on any thread."""

    def __init__(
        self,
        conversation: Conversation,
        history: TypingHistory,
        show: Callable[[Remark], object],
        own: list[SlashCommand],
        participant: bool,
    ) -> None:
        self._conversation, self._history, self._show, self._last_sentence = conversation, history, show, ""
        shared = [
            SlashCommand("/stop", "Stop the robot", lambda _: conversation.say("stop")),
            SlashCommand("/try", "Suggest things to say here", self._try, False),
            SlashCommand("/objects [WORD]", "List the nearest objects, with their ids", self._objects, False),
            SlashCommand("/point ID", 'Say "that one" of an object', conversation.point_at),
            SlashCommand("/spot X Y NAME", "Name a place on the floor, in metres", self._spot),
            SlashCommand("/parse [SENTENCE]", "Show how a sentence is grounded", self._parse, False),
            SlashCommand("/status", "Show the link, battery and pose", self._status),
            SlashCommand("/history [WORDS|clear]", "Search or erase what was typed", self._past),
        ]
        self.commands = {one.name: one for one in [*shared, *own] if one.for_participants or not participant}

    def complete(self, typed: str) -> list[Completion]:
        if not typed.startswith("/"):
            return self._conversation.complete(typed)
        names = (name for name in self.commands if name.startswith(typed.lower()) and name != typed.lower())
        return [Completion(0, name, self.commands[name].summary) for name in names]

    def enter(self, line: str) -> None:
        if line.casefold() in QUITS:
            line = "/quit"
        elif not line.isdecimal():  # an option's number means nothing later
            self._history.add(line)
        name, _, rest = line.partition(" ")
        if command := self.commands.get(name.casefold()):
            command.run(rest.strip())
        elif line.startswith("/"):
            hint = suggestion(name, self.commands) or " /help lists them."
            self._refuse(f"There is no command {name}.{hint}")
        else:
            self._last_sentence = line
            self._conversation.say(line)

    def _refuse(self, reason: str) -> None:
        """It may be a mistyped stop, as even "/spot" may. A robot at rest keeps its open question."""
        is_busy = self._conversation.view.is_busy
        self._conversation.interrupt()  # even at rest, since a line that was just entered may be about to move it
        self._show(Remark(f"I'm stopping, in case you meant that. {reason}" if is_busy else reason, Tone.WARNING))
        if is_busy:
            self._conversation.stop()

    def _once(self, found: Future[Found], lines: Callable[[Found], list[str]]) -> None:
        """It follows the replies to earlier lines. If it fails, the conversation says so."""
        found.add_done_callback(lambda _: found.exception() or self._show(Remark("\n".join(lines(found.result())))))

    def _try(self, _: str) -> None:
        self._once(self._conversation.suggestions(), lambda found: ["You could say:", *(f"  {one}" for one in found)])

    def _objects(self, word: str) -> None:
        def lines(known: Preview) -> list[str]:
            robot, wanted = self._conversation.view.status.pose, normalise(word)
            things = [one for one in known.things if wanted in normalise(f"{one.id} {label(one)} {one.kind}")]
            things.sort(key=lambda thing: distance(robot, thing))
            rows = [
                f"{t.id}: {label(t)} at ({t.x:.1f}, {t.y:.1f}), {whereabouts(robot, t)}" for t in things[:MOST_LISTED]
            ]
            more = [f"...and {len(things) - MOST_LISTED:,} farther away."] if things[MOST_LISTED:] else []
            return rows + more or ["I know of none."]

        self._once(self._conversation.preview(""), lines)

    def _spot(self, rest: str) -> None:
        try:
            *position, word = rest.replace(", ", " ").split(maxsplit=2)
            x, y = map(float, position)
        except ValueError:
            x = y = math.nan
        if math.hypot(x, y) <= FARTHEST:
            self._conversation.name_spot(word, x, y)
        else:
            self._refuse("Give the place's x and y in metres, then its name: /spot 2 -1.5 reading corner")

    def _parse(self, sentence: str) -> None:
        def lines(seen: Preview) -> list[str]:
            tree = [f"{b.guide}{b.label} {b.words}" + (b.grounding and f" → {b.grounding}") for b in seen.branches]
            return tree or [seen.summary or "Give a sentence: /parse go to the nearest ball"]

        finished = f"{sentence or self._last_sentence} "  # or its last word would be completed
        self._once(self._conversation.preview(finished, with_tree=True), lines)

    def _status(self, _: str) -> None:
        def lines(_: Preview) -> list[str]:
            status, activity = (view := self._conversation.view).status, view.activity
            battery = "" if status.battery is None else f" Battery: {status.battery:.0%}."
            progress = f" ({activity.detail})" if activity and activity.detail else ""
            doing = f"Doing: {activity.doing}{progress}." if activity else "Nothing is under way."
            pose = f"At ({status.pose.x:.2f}, {status.pose.y:.2f}), facing {heading(status.pose.yaw)}."
            pose = f"Not localised, since {status.lost}." if status.lost else pose
            return [f"Link: {status.link}.{battery} {pose} {doing}"]

        self._once(self._conversation.preview(""), lines)

    def _past(self, words: str) -> None:
        if words != "clear":
            found = [line for line in self._history.search(words) if not line.startswith("/history")]
            self._show(Remark("\n".join(found[:MOST_LISTED][::-1]) or "Nothing like that was typed."))
            return
        try:
            self._history.clear()
            self._show(Remark("The typing history is erased."))
        except OSError as error:
            self._show(Remark(f"Can't erase {error.filename}: {error.strerror}.", Tone.WARNING))
