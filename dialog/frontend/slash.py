"""Lines that begin with a slash speak to the program, not to the robot. These are the ones every live chat has."""

import math
from collections.abc import Callable
from typing import NamedTuple

from dialog.conversation import Conversation
from dialog.frontend.relay import Relay, Remark
from dialog.frontend.typing_history import TypingHistory
from dialog.previewing.completion import Completion
from dialog.previewing.outline import label, outline_of
from dialog.state.turn import Turn
from nlg.suggestions import suggestions
from nlg.wording import heading, whereabouts
from world.errors import BadInput
from world.geometry import distance
from world.text import normalise, suggestion
from world.worldfile import FARTHEST

MOST_LISTED = 20
QUITS = ("quit", "exit", "/exit", "/q")


def suggested(conversation: Conversation) -> list[str]:
    with conversation.anticipation.paused():
        return suggestions(conversation.situation())


class SlashCommand(NamedTuple):
    usage: str
    summary: str
    run: Callable[[str], object]  # given the rest of the line, on the front end's own thread
    for_participants: bool = True

    @property
    def name(self) -> str:
        return self.usage.split()[0]


class SlashCommands:
    """Takes every line that is entered. `own` commands are the front end's, and include /help and /quit."""

    def __init__(self, relay: Relay, history: TypingHistory, own: list[SlashCommand], participant: bool) -> None:
        self._relay, self._history, self._conversation = relay, history, relay.conversation
        self._last_sentence = ""
        shared = [
            SlashCommand("/try", "Suggest things to say here", self._answered_by(self._try), False),
            SlashCommand(
                "/objects [WORD]", "List the nearest objects, with their ids", self._answered_by(self._objects)
            ),
            SlashCommand("/point ID", 'Say "that one" of an object', self._point),
            SlashCommand("/spot X Y NAME", "Name a place on the floor, in metres", self._spot),
            SlashCommand("/parse [SENTENCE]", "Show how a sentence is grounded", self._answered_by(self._parse), False),
            SlashCommand("/status", "Show the link, battery and pose", self._answered_by(self._status)),
            SlashCommand("/history [WORDS|clear]", "Search or erase what was typed", self._answered_by(self._past)),
        ]
        self.commands = {one.name: one for one in [*shared, *own] if one.for_participants or not participant}

    @property
    def completions(self) -> list[Completion]:
        return [Completion(0, name, command.summary) for name, command in self.commands.items()]

    def enter(self, line: str) -> None:
        if line.casefold() in QUITS:
            line = "/quit"
        elif not line.isdecimal():  # an option's number means nothing later
            self._history.add(line)
        name, _, rest = line.partition(" ")
        if command := self.commands.get(name.casefold()):
            command.run(rest.strip())
        elif line.startswith("/") and name.casefold() != "/stop":
            hint = suggestion(name, self.commands) or " /help lists them."
            self._relay.ask("", lambda: Remark(f"There is no command {name}.{hint}", "warning"))
        else:
            self._last_sentence = line
            self._relay.say(line)

    def _answered_by(self, lines: Callable[[str], list[str]]) -> Callable[[str], None]:
        return lambda rest: self._relay.ask("", lambda: Remark("\n".join(lines(rest))))

    def _try(self, _: str) -> list[str]:
        return ["You could say:", *(f"  {one}" for one in suggested(self._conversation))]

    def _objects(self, word: str) -> list[str]:
        situation, word = self._conversation.situation(), normalise(word)
        robot = situation.scene.robot
        things = [t for t in situation.graph.catalogue.things if word in normalise(f"{t.id} {label(t)} {t.kind}")]
        things.sort(key=lambda thing: distance(robot, thing))
        lines = [f"{t.id}: {label(t)} at ({t.x:.1f}, {t.y:.1f}), {whereabouts(robot, t)}" for t in things[:MOST_LISTED]]
        more = [f"...and {len(things) - MOST_LISTED:,} farther away."] if things[MOST_LISTED:] else []
        return lines + more or ["I know of none."]

    def _point(self, identity: str) -> None:
        def point() -> Turn:
            if thing := self._conversation.situation().thing(identity):
                return self._conversation.point_at(thing)
            raise BadInput(f'No object has the id "{identity}". /objects lists them.')

        self._relay.ask(f"/point {identity}", point)

    def _spot(self, rest: str) -> None:
        def name() -> Turn:
            try:
                x, y, word = rest.replace(", ", " ").split(maxsplit=2)
                if math.hypot(float(x), float(y)) <= FARTHEST:
                    return self._conversation.name_spot(word, float(x), float(y))
            except ValueError:
                pass
            raise BadInput("Give the place's x and y in metres, then its name: /spot 2 -1.5 reading corner")

        self._relay.ask(f"/spot {rest}", name)

    def _parse(self, sentence: str) -> list[str]:
        branches = outline_of(self._conversation, sentence or self._last_sentence)
        lines = [f"{b.guide}{b.label} {b.words}" + (b.grounding and f" → {b.grounding}") for b in branches]
        return lines or ["Give a sentence: /parse go to the nearest ball"]

    def _status(self, _: str) -> list[str]:
        status = self._conversation.robot.status
        battery = "" if status.battery is None else f" Battery: {status.battery:.0%}."
        progress = "" if self._relay.done is None else f" ({self._relay.detail})"
        doing = f"Doing: {self._relay.doing}{progress}." if self._relay.doing else "Nothing is under way."
        pose = f"At ({status.pose.x:.2f}, {status.pose.y:.2f}), facing {heading(status.pose.yaw)}."
        return [f"Link: {status.link}.{battery} {pose} {doing}"]

    def _past(self, words: str) -> list[str]:
        if words != "clear":
            found = [line for line in self._history.search(words) if not line.startswith("/history")]
            return found[:MOST_LISTED][::-1] or ["Nothing like that was typed."]
        try:
            self._history.clear()
        except OSError as error:
            raise BadInput(f"Can't erase {error.filename}: {error.strerror}.") from error
        return ["The typing history is erased."]
