"""What the conversation has been about, for "it", "the other one", "again" and "go back"."""

from dataclasses import dataclass, field

from dialog.state.errand import Errand, Question, Task
from dialog.state.steps import GoTo, Step
from grounder.belief import Belief
from grounder.meaning import Description, Trait, among, just
from grounder.parsing.anaphora import NOUNS, hinted, nested, pronoun_of
from world.geometry import Pose
from world.scene import Thing

MOST_REMEMBERED = 200
MOST_RECALLED = 8  # goals that "the previous cone" is looked for among


@dataclass
class Discourse:
    start: Pose
    question: Question | None = None
    focus: tuple[Thing, ...] = ()  # what "it" or "them" would mean
    described: Description | None = None  # how the focus was worded
    passed_over: tuple[Thing, ...] = ()  # the rivals that it was chosen from
    choice: tuple[Belief, Thing, Pose] | None = None  # and where it was made, for "why?"
    last: Task | None = None  # the latest command or question, which a fragment may vary
    command: Errand | None = None  # the latest that moved the robot
    steps: tuple[Step, ...] = ()  # and what it came to
    left_from: Pose | None = None  # where that began
    unfinished: tuple[Step, ...] = ()
    taught: tuple[str, str] | None = None  # the latest lesson's word, and the id of the thing that it was about
    denied: set[tuple[str, str]] = field(default_factory=set)  # such lessons, where the user then said no
    goals: list[Thing] = field(default_factory=list)

    def went_to(self, thing: Thing) -> None:
        self.goals = [*self.goals[-MOST_REMEMBERED:], thing]

    def resolved(self, description: Description) -> Description:
        """With its pronouns and "one"s tied to things. A pronoun with nothing to stand for stays as it is."""
        description = nested(description, self.resolved)
        pronoun, plain = pronoun_of(description), description.without("pronoun", "ellipsis")
        focus = _ids(self.focus)
        if pronoun == "them" and len(focus) == 1:  # after a sequence, its goals
            focus |= _ids(
                [step.target for step in self.steps if isinstance(step, GoTo) and isinstance(step.target, Thing)]
            )
        if plain == just(Trait("rank", "first")) and len(focus) == 1 < len(_ids(self.goals)) and not self._was_counted:
            pronoun, plain = "original", Description()
        if pronoun in ("it", "them"):
            return plain.plus(among(focus)) if focus else description
        if pronoun == "that":
            return plain.plus(_hint(among(focus))) if focus else plain
        if pronoun in ("previous", "original"):
            earlier = [goal for goal in self.goals if goal.id not in focus]
            earlier = earlier or (self.goals if plain.having(*NOUNS) else [])  # "the cone from before" may be this one
            earlier = list(dict.fromkeys(reversed(earlier) if pronoun == "previous" else earlier))[:MOST_RECALLED]
            in_turn = [_hint(among(_ids([goal])), order) for order, goal in enumerate(earlier)]
            return plain.plus(among(_ids(earlier)), *in_turn) if earlier else description
        if pronoun in ("other", "next") and focus:
            seen = focus | _ids(self.goals) if pronoun == "next" else focus
            rest = self._like_before(plain).plus(among(seen, negated=True))
            if (
                pronoun == "other"
                and not plain.traits
                and self.focus[0].kind
                and (self.described or plain).having("kind")
            ):
                rest = rest.plus(Trait("kind", self.focus[0].kind))  # with no other of its kind, ask
            if pronoun == "next":
                return rest.plus(Trait("rank", "near"))
            return rest.plus(_hint(among(_ids(self.passed_over)))) if self.passed_over else rest
        if description.having("ellipsis") and len(focus) > 1:
            return plain.plus(_hint(among(focus)))
        return self._like_before(plain) if description.having("ellipsis") else plain

    @property
    def _was_counted(self) -> bool:
        """After "the second cone", or a choice among cones, "the first one" is a cone, and not the first goal."""
        return bool(self.question or self.passed_over or (self.described and self.described.having("rank", "side")))

    def _like_before(self, description: Description) -> Description:
        if description.having(*NOUNS):  # "the other box" may be of any colour
            return description
        before = self.described or Description()
        if self.focus and self.focus[0].kind and not before.having(*NOUNS, "colour"):
            before = before.without("hint").plus(Trait("kind", self.focus[0].kind))
        return hinted(description, before)


def _ids(things: "tuple[Thing, ...] | list[Thing]") -> frozenset[str]:
    return frozenset(thing.id for thing in things)


def _hint(trait: Trait, order: int = 0) -> Trait:
    return Trait("hint", landmarks=(Description(frozenset({trait})),), rank=order)
