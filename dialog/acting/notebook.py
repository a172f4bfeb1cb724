"""Saves lessons in the lexicon."""

from collections.abc import Sequence

from dialog.sensing.sight import Sight
from dialog.sensing.surroundings import Surroundings
from dialog.state.lessons import CarryOver, EditRooms, Feedback, Forget, Learn, Lesson, Mistaken, Relabel, Tell, Undo
from dialog.state.rules import rules_among
from dialog.state.turn import Decision, Stance
from grounder.lexicon import editing, sites
from grounder.lexicon.carrying import carry_over
from grounder.lexicon.entry import Entry
from grounder.lexicon.facts import Fact
from grounder.lexicon.history import Change
from grounder.lexicon.store import Lexicon
from nlg.replies import Say, worded
from world.errors import WaywordError
from world.scene import Thing

VIEWS_AN_ARRIVAL = 2
_CLAIMS = (Say.IS_KIND, Say.IS_NAME, Say.LOOK_LEARNED, Say.GUESSED)  # those that may come with a step or a question


class Notebook:
    """Saves one conversation's lessons, each with the utterance that taught it."""

    def __init__(self, lexicon: Lexicon, teacher: str, surroundings: Surroundings, may_lift_rules: bool) -> None:
        self._lexicon, self._teacher, self._surroundings, self._sight = (
            lexicon,
            teacher,
            surroundings,
            surroundings.sight,
        )
        self._changes: list[Change] = []
        self._may_lift_rules = may_lift_rules
        self._locked: list[Change] = []  # those that made a rule, and so may not be undone
        self._studied: dict[str, str] = {}  # the kind that each thing was taught as, until it is reached
        self._taught_in: dict[str, Change] = {}  # the change that each kind was taught in

    def saved(self, decision: Decision, utterance: str) -> Decision:
        """Save its lessons. If that fails, it comes back without its claims to have learned them."""
        if self._changes and Say.UNDONE() in decision.says:  # only the lexicon knows what that was
            undid = Say.UNDID(self._changes[-1].summary)
            decision = decision._replace(says=tuple(undid if one == Say.UNDONE() else one for one in decision.says))
        try:
            for lesson in decision.lessons:
                rules = self._locked_rules()
                self._save(lesson, utterance)
                if self._locked_rules() != rules:
                    self._locked += self._changes[-1:]
        except WaywordError as error:
            if decision.steps or decision.question:
                says = [sentence for sentence in decision.says if sentence.say not in _CLAIMS]
                return decision._replace(says=(*says, Say.LESSON_LOST(error)))
            say = Say.VERBATIM if lesson == decision.lessons[-1] == Undo() else Say.NOT_SAVED
            return Decision(Stance.REFUSE, (say(error),), decision.discourse, readings=decision.readings)
        if any(isinstance(lesson, Learn | Tell | EditRooms | CarryOver) for lesson in decision.lessons):
            sites.settle(self._lexicon, self._surroundings.world, self._surroundings.site)
            sites.keep_map(self._lexicon, self._surroundings.site, self._surroundings.site_map())
        return decision

    def keep_views(self, visited: Sequence[str], utterance: str) -> None:
        """After a drive: what was seen, and the views of the things that were reached."""
        if sight := self._sight:
            sight.remember()
            for thing in (one for one in self._surroundings.scene().things if one.id in visited):
                self._keep_views_of(thing, sight, utterance)

    def _save(self, lesson: Lesson, utterance: str) -> None:
        lexicon, teacher = self._lexicon, self._teacher
        match lesson:
            case Learn(entries, pictured, told):
                snapshots = {kind: self._sight.snapshots(thing) for kind, thing in pictured if self._sight}
                number = lexicon.learn(entries, utterance=utterance, teacher=teacher, snapshots=snapshots, told=told)
                change = self._note(number)
                self._studied |= {thing: kind for kind, thing in pictured}
                self._taught_in |= {kind: change for kind, _ in pictured}
            case Tell(summary, told, dropped):
                self._note(lexicon.tell(summary, told, dropped, utterance=utterance, teacher=teacher))
            case CarryOver(crossing):
                in_sight = self._sight.lasting() if self._sight else ()
                self._note(carry_over(lexicon, crossing, in_sight, utterance=utterance, teacher=teacher))
            case Forget(word):
                self._forget(word, utterance)
            case Relabel(old, new):
                self._note(editing.rename(lexicon, old, new, sites=("", self._surroundings.site), teacher=teacher))
            case EditRooms(edit):
                self._note(edit.save(lexicon, utterance=utterance, teacher=teacher))
            case Mistaken(kind, thing):
                self._disown(kind, thing, utterance)
            case Undo() if not (self._changes and self._is_on_record(self._changes[-1])):
                raise WaywordError(Say.NOTHING_TO_UNDO())
            case Undo() if self._changes[-1] in self._locked:
                raise WaywordError(worded([Say.WOULD_LOOSEN(), Say.RULES_LOCKED()]))
            case Undo():
                lexicon.undo(self._changes[-1].id, utterance=utterance, teacher=teacher)
                undone = self._changes.pop()
                self._taught_in = {kind: change for kind, change in self._taught_in.items() if change != undone}
            case Feedback(word, meaning):
                lexicon.confirm(word, meaning, utterance=utterance, teacher=teacher)

    def _locked_rules(self) -> list[Fact]:
        return [] if self._may_lift_rules else rules_among(self._lexicon.facts())

    def _forget(self, word: str, utterance: str) -> None:
        here = ("", self._surroundings.site)
        self._note(self._lexicon.forget(word, sites=here, utterance=utterance, teacher=self._teacher))

    def _note(self, number: int) -> Change:
        self._changes.append(change := editing.effect(self._lexicon, number)[0])
        return change

    def _is_on_record(self, change: Change) -> bool:
        """The history may have been purged, or the file replaced by one in which the number is another change's."""
        query = "select 1 from changes where (id, at, summary) = (?, ?, ?)"
        return bool(self._lexicon.database.select(query, change.id, change.at, change.summary))

    def _keep_views_of(self, thing: Thing, sight: Sight, utterance: str) -> None:
        """With the lesson that named the thing, or for a kind that it surely is."""
        entries, studied = self._lexicon.entries(), self._studied.pop(thing.id, None)
        if studied in self._taught_in and any(entry.meaning == studied for entry in entries):
            kind, views = studied, sight.snapshots(thing.id)
        elif thing.kind and sight.is_an_example(thing) and not _is_guessed(thing.kind, entries):
            kind, views = thing.kind, sight.snapshots(thing.id)[:VIEWS_AN_ARRIVAL]
        else:
            return
        lesson = self._taught_in.get(kind)  # so that "undo" leaves nothing of a lesson behind
        change = lesson.id if lesson and self._is_on_record(lesson) else None
        self._lexicon.add_snapshots(kind, views, utterance=utterance, teacher=self._teacher, change=change)
        sight.catch_up()  # now, so that the next sentence need not wait for it

    def _disown(self, kind: str, thing_id: str, utterance: str) -> None:
        lexicon, teacher = self._lexicon, self._teacher
        stored = [one for one in lexicon.snapshots() if one.kind == kind]
        wrong = self._sight.showing(thing_id, stored) if self._sight else []
        if _is_guessed(kind, lexicon.entries()) or (wrong and wrong == stored):
            self._forget(kind, utterance)
        elif wrong:
            self._note(editing.split(lexicon, [one.id for one in wrong], teacher=teacher))
        if self._sight:
            self._sight.deny(thing_id, kind)
        lexicon.deny(kind, kind, utterance=utterance, teacher=teacher)


def _is_guessed(word: str, entries: tuple[Entry, ...]) -> bool:
    return any(entry.word == word and not entry.confirmed for entry in entries)
