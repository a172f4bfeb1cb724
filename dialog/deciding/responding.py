"""Text in, turn out. The dialogue decides; it neither moves the robot nor writes to the lexicon."""

from dataclasses import replace

from dialog.deciding import answers
from dialog.deciding.asking import ask_on_arrival, ask_which, not_understood
from dialog.deciding.attempt import Abilities, Attempt, Interrupted
from dialog.deciding.interpreting import errand_of
from dialog.deciding.policy import carry_out
from dialog.deciding.retracting import Settled, changed_answer
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand, Question
from dialog.state.lessons import Feedback, Learn
from dialog.state.steps import GoTo, LookFor
from dialog.state.turn import Turn
from grounder.parsing.composition import MOTIONS, SMALL_TALK
from grounder.situation import Situation
from nlg.suggestions import suggestions
from nlg.wording import listed
from world.errors import BadInput
from world.geometry import Pose
from world.robots.robot import Status
from world.scene import Thing

# These leave an open question open.
_ASIDES = SMALL_TALK | {"see", "where", "count", "distance", "colour", "size", "check", "what", "help", "sorry", "why"}
_QUEUED = MOTIONS | {"mention", "photo", "survey", "dock"}


class Dialogue:
    def __init__(self, start: Pose, abilities: Abilities | None = None) -> None:
        self.discourse = Discourse(start)
        self.abilities = abilities or Abilities()
        self._settled: Settled | None = None

    def respond(self, text: str, situation: Situation, status: Status | None = None, *, busy: bool = False) -> Turn:
        status = status or Status(situation.scene.robot)
        try:
            readings = situation.parser.read(text)
            said = errand_of(text, readings, situation, self.discourse)
        except BadInput as error:
            return Turn("ask", str(error), halt=True, text=text, pose=status.pose)
        if busy and said.is_addition and said.tasks and all(task.clause.act in _QUEUED for task in said.tasks):
            return Turn("reply", "I'll come to that next.", sequel=said, text=text, readings=readings, pose=status.pose)
        past, question = self._settled, self.discourse.question
        if past and (answer := changed_answer(past, readings[0], situation, question)):
            attempt = Attempt(said, situation, self.discourse, self.abilities, status, busy)
            self.discourse.question = past.question
            turn = self._go_on(attempt, past.question, answer, past.asked_from)
            return replace(self._concluded(attempt, turn, said), readings=readings)
        return replace(self.take(said, situation, status, busy=busy), readings=readings)

    def take(self, said: Errand, situation: Situation, status: Status, *, busy: bool = False) -> Turn:
        """Respond to what needs no parsing, such as a click."""
        attempt = Attempt(said, situation, self.discourse, self.abilities, status, busy)
        if not (said.searched_from or all(task.clause.act in _ASIDES | {"stop", "resume"} for task in said.tasks)):
            self._settled = None
        if self.discourse.taught and not self.abilities.may_ask and _rejects(said, self.discourse.taught[1]):
            self.discourse.denied.add(self.discourse.taught)
        return self._concluded(attempt, self._respond(attempt, self.discourse.question), said)

    def follow_up(self, sequel: Errand | Question, situation: Situation, status: Status) -> Turn:
        """What was left for after a search or a drive. Nobody spoke, so the turn has no text."""
        if isinstance(sequel, Errand):
            return replace(self.take(sequel, situation, status), text="")
        turn = ask_on_arrival(sequel, situation)
        self.discourse.question, self.discourse.focus = turn.question, sequel.options[0].things
        return replace(turn, pose=status.pose)

    def _respond(self, attempt: Attempt, question: Question | None) -> Turn:
        said = attempt.errand
        answer = not said.searched_from and question and answers.answer(question, said, attempt.situation)
        if isinstance(answer, str):
            return Turn("reply", answer)
        if question and answer:
            return self._go_on(attempt, question, answer, attempt.status.pose)
        if question and question.options and _fails_to_answer(said):
            return _asked_again(question, said)
        if not said.tasks:
            lead = not_understood(said.doubts) or "I'm listening."
            return Turn(
                "ask" if said.doubts else "reply",
                f'{lead} You could say "{suggestions(attempt.situation)[0]}".',
                halt=bool(said.doubts),
            )
        return carry_out(attempt)

    def _go_on(self, attempt: Attempt, question: Question, answer: answers.Answered, asked_from: Pose) -> Turn:
        taught = any(isinstance(lesson, Learn) for lesson in answer.lessons)
        self._settled = answer.chosen and Settled(question, answer.chosen, asked_from, taught)
        attempt.errand = answer.errand
        turn = _ask_among(attempt, question, answer) if answer.pool else carry_out(attempt)
        if answer.offer and turn.decision == "act":
            turn = replace(turn, reply=f"{turn.reply} {answer.offer.errand.text}", question=answer.offer)
        return replace(turn, reply=f"{answer.announcement} {turn.reply}".strip(), lessons=answer.lessons + turn.lessons)

    def _concluded(self, attempt: Attempt, turn: Turn, said: Errand) -> Turn:
        self._remember(attempt, turn, said)
        belief = turn.belief and turn.belief.discounted(said.trust)
        return replace(turn, text=said.text, pose=attempt.status.pose, belief=belief)

    def _remember(self, attempt: Attempt, turn: Turn, said: Errand) -> None:
        discourse, errand = self.discourse, attempt.errand
        open_question = discourse.question
        aside = turn.decision == "reply" and all(task.clause.act in _ASIDES for task in said.tasks)
        discourse.question = turn.question or (open_question if aside else None)
        if changes := [lesson for lesson in turn.lessons if not isinstance(lesson, Feedback)]:
            about = attempt.focus[0].id if attempt.focus else ""
            discourse.taught = (changes[-1].entries[0].word, about) if isinstance(changes[-1], Learn) else None
        if turn.decision == "ask" and turn.question and turn.question.about == "confirm" and attempt.focus:
            discourse.focus = tuple(attempt.focus)
        if any(isinstance(step, LookFor) for step in turn.steps):  # "that" is no longer what it was
            discourse.focus, discourse.taught = (), None
        if turn.decision == "ask" or not errand.tasks:
            return
        last = errand.tasks[-1]
        if attempt.focus:
            discourse.focus, discourse.described = tuple(attempt.focus), last.said or last.clause.target
            answered = open_question and last.said
            discourse.passed_over = open_question.pool if open_question and answered else ()
            if attempt.beliefs and len(attempt.focus) == 1:
                discourse.choice = (attempt.beliefs[-1], attempt.focus[0], attempt.as_said.scene.robot)
        if last.clause.target or turn.steps:
            discourse.last = last
        if turn.steps:
            discourse.command, discourse.steps = errand.whole(), turn.steps
            if "instead" not in last.clause.cues and not errand.searched_from:
                discourse.left_from = attempt.status.pose
            for step in turn.steps:
                if isinstance(step, GoTo) and isinstance(step.target, Thing):
                    discourse.went_to(step.target)


def _ask_among(attempt: Attempt, question: Question, answer: answers.Answered) -> Turn:
    attempt.index = question.step
    try:
        ask_which(attempt, question.description, [(one, 1.0) for one in answer.pool], word=question.word)
    except Interrupted as interruption:
        again = interruption.turn.question
        return replace(interruption.turn, question=again and again._replace(spare=answer.spare))


def _asked_again(question: Question, said: Errand) -> Turn:
    is_at_a_loss = any(task.clause.act in ("sorry", "unsure") for task in said.tasks)
    lead = not_understood(said.doubts) or ("I'll stay here until I know." if is_at_a_loss else "I didn't follow that.")
    texts = listed([option.text for option in question.options], "or")
    if question.about == "confirm":
        return Turn("ask", f'{lead} Please say "yes" or "no".', question=question)
    ways_out = '"none" or "whichever"' if question.about == "which" else '"none"'
    return Turn("ask", f"{lead} Is it {texts}? You can also say {ways_out}.", question=question)


def _rejects(said: Errand, thing_id: str) -> bool:
    """A bare "no", or "not that one"."""
    targets = (task.clause.target for task in said.tasks if task.clause.target)
    ruled_out = {one for target in targets for trait in target.having("among") if trait.negated for one in trait.ids}
    return thing_id in ruled_out or [task.clause.act for task in said.tasks] == ["no"]


def _fails_to_answer(said: Errand) -> bool:
    """Noise, "pardon?", "I don't know", a bare "yes" to a choice, or a number that is no option's."""
    return all(task.clause.act in ("yes", "choice", "sorry", "unsure") for task in said.tasks)
