"""Owns a conversation's state, and takes each line through the stages of a turn. It runs on one thread."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import Any

from dialog.acting.brake import Brake
from dialog.acting.executive import Executive
from dialog.acting.mission import Mission
from dialog.acting.notebook import Notebook
from dialog.acting.pilot import Pilot
from dialog.acting.searching import SeeingPilot
from dialog.deciding.foreseeing import checklist
from dialog.deciding.responding import go_on
from dialog.log.writer import TurnLog
from dialog.previewing.anticipation import Anticipation
from dialog.previewing.preview import afterview, preview
from dialog.sensing.observer import Observer
from dialog.sensing.surroundings import Surroundings
from dialog.state.discourse import Discourse, Settled
from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.turn import Decision, Stance, Turn
from dialog.state.view import Checklist, News, Preview, Remark, Subject, Tone
from dialog.worker import Worker
from nlg.replies import Say, worded
from world.errors import WaywordError
from world.robots.robot import CANCELLED, Outcome, Result

WINDING_DOWN = 0.2  # seconds that a halted pilot is given to report, so that "carry on" knows what is left
MOST_UNHEARD = 20
BROKE_DOWN = Outcome(Result.UNKNOWN, "Wayword itself failed")
_TONES = {Result.ARRIVED: Tone.SUCCESS, Result.CANCELLED: Tone.NOTE, Result.UNKNOWN: Tone.ALARM}

Decide = Callable[[Discourse, Moment], Decision]


class TurnTaker:
    """Other threads hand jobs to `worker`. They may read `asked`, `situation` and `mission`, but change nothing."""

    def __init__(
        self,
        surroundings: Surroundings,
        observer: Observer,
        notebook: Notebook,
        log: TurnLog,
        past: Iterable[str],
        on_error: Callable[[Exception], None],
    ) -> None:
        self._surroundings, self._observer, self._notebook, self._log = surroundings, observer, notebook, log
        self._discourse = Discourse(surroundings.robot.status.pose)
        self._listeners: list[Callable[[News], object]] = []
        self._unheard: deque[Remark] = deque(maxlen=MOST_UNHEARD)  # from before anyone listened
        self._warned: set[str] = set()
        self._failure = ""  # the latest that was shown, since the last line
        self._latest: tuple[Decision, Discourse, Moment] | None = None  # the latest line's, and what it came of
        self.asked: Turn | None = None
        self.mission: Mission | None = None
        self.on_rest: Callable[[Turn], None] = lambda _: None  # hears each whole turn, before whoever waits for it
        self.situation = observer.moment().situation
        self.anticipation = Anticipation(lambda: self.moment().situation, past)
        self.brake = Brake(surroundings.robot, on_error)
        self.executive = Executive(self.brake, on_error)
        self.worker = Worker("conversation", on_error, idle=self.anticipation.work)

    def moment(self) -> Moment:
        moment = self._observer.moment(is_busy=self.mission is not None and not self.mission.halt.is_set())
        self.situation = moment.situation
        if self.mission and moment.is_busy:
            return moment._replace(underway=self.mission.unfinished(self._discourse.topic))
        return moment

    def checklist(self) -> Checklist:
        return checklist(self._discourse, self.moment())

    def take(self, mission: Mission, decide: Decide) -> None:
        if mission.halt.is_set():
            self.tell(Remark(dropped := str(Say.DROPPED(mission.text)), Tone.WARNING))
            pose = self._surroundings.robot.status.pose
            return mission.over.set_result(Turn(Stance.REPLY, dropped, pose=pose, failed=True))
        self._failure = ""
        mission.report.deadline = self._surroundings.clock.now() + mission.time_limit
        decision, turn = self._decide(mission, decide)
        before, stops = self.mission, turn.is_stop or (decision.halts and not decision.forecast)
        if before and decision.is_queued and isinstance(decision.sequel, Errand):
            before.add(decision.sequel)
        elif before and decision.skip:
            before.leave_out(decision.skip, self._discourse.topic, mission.halt)
        elif before and (decision.halts or decision.forecast):
            before.halt.set()
        elif before and (pace := decision.discourse.pace).is_newer:
            before.report.pace = pace.standing
        if mission.stopping or turn.is_stop or (before and stops):  # waited for, or it might cancel what comes next
            turn = _as_stopped(turn, (mission.stopping or self.brake.confirm()).result())
        self._set_off(mission, decision, turn)
        return self._wind_down()

    def report_stop(self, confirmed: Future[bool], cause: BaseException | None = None) -> None:
        is_still = not confirmed.exception() and confirmed.result()
        self._discourse, self.asked = self._discourse.stopped(), None
        ending = Say.STOPPED() if is_still else Say.STOP_UNCONFIRMED()
        if cause and repr(cause) != self._failure:  # showing it may be the very thing that fails
            self._failure = repr(cause)
            self.tell(Remark(worded([Say.BUG(cause), ending]), Tone.ALARM, Subject.SYSTEM))
        elif not cause:
            self.tell(Remark(str(ending), Tone.NOTE if is_still else Tone.ALARM, Subject.STOP))
        self._wind_down()

    def preview(self, typed: str, with_tree: bool) -> Preview:
        moment = self.moment()
        self.anticipation.restart(typed)
        if typed or not self._latest:
            return preview(typed, self._discourse, moment, self.anticipation.phrases, with_tree=with_tree)
        return afterview(*self._latest, moment.situation)

    def listen(self, listener: Callable[[News], object]) -> None:
        self._listeners.append(listener)
        while self._unheard:
            listener(self._unheard.popleft())

    def tell(self, news: News) -> None:
        if not self._listeners and isinstance(news, Remark) and news.subject is Subject.SYSTEM:
            self._unheard.append(news)
        for listener in self._listeners:
            listener(news)

    def warn(self, text: str) -> None:
        """Once, since whatever has failed may go on failing."""
        if text not in self._warned:
            self._warned.add(text)
            self.tell(Remark(text, Tone.WARNING, Subject.SYSTEM))

    def _decide(self, mission: Mission, decide: Decide) -> tuple[Decision, Turn]:
        began, moment, sight = time.perf_counter(), self.moment(), self._surroundings.sight
        decision, is_opening = self._notebook.saved(decide(self._discourse, moment), mission.text), not mission.turns
        if is_opening:
            blind = Say.BLIND(sight.trouble) if sight and sight.trouble and not decision.steps else None
            decision = decision._replace(says=(*decision.says, *filter(None, [self._observer.trouble, blind])))
            self._latest = decision, self._discourse, moment
            self.anticipation.heard(decision.readings[:1])
        choice = _choice(self._discourse.settled, decision.discourse.settled)
        self._discourse, turn = decision.discourse, decision.turn(mission.text if is_opening else "", moment.pose)
        if turn.reply:
            number = self._log.decided(turn, decision.readings, 1000 * (time.perf_counter() - began), choice)
            mission.number = mission.number or number
        if decision.lessons:
            self.moment()  # so that the camera goes by the lesson from now on
        return decision, turn

    def _set_off(self, mission: Mission, decision: Decision, turn: Turn) -> None:
        self._surroundings.diary.decided(decision, is_opening=not mission.turns)
        mission.note(decision, turn)
        self.asked = turn if decision.question else self.asked if self._discourse.question else None
        if decision.steps or mission.sequel:
            self.mission, mission.leg = mission, self.executive.start(self._pilot(mission))
            mission.leg.add_done_callback(
                lambda _: self.worker.submit(self._go_on, mission).add_done_callback(mission.fail_with)
            )
        if turn.reply:
            self.tell(turn)
        if self._log.problem:
            self.warn(self._log.problem)
        if not mission.leg:
            self._finish(mission)

    def _pilot(self, mission: Mission) -> Pilot:
        if not (sight := self._surroundings.sight):
            return Pilot(self._surroundings, mission.halt, mission.report, self._consult)
        return SeeingPilot(
            self._surroundings,
            mission.halt,
            mission.report,
            self._consult,
            sight=sight,
            tell=lambda sentence: self.worker.submit(self.tell, Remark(str(sentence))),
        )

    def _consult(self, question: Callable[[Moment], Any]) -> Any:
        return self.worker.submit(lambda: question(self.moment())).result()

    def _wind_down(self) -> None:
        if (
            (mission := self.mission)
            and mission.halt.is_set()
            and mission.leg
            and wait([mission.leg], WINDING_DOWN).done
        ):
            self._go_on(mission)

    def _go_on(self, mission: Mission) -> None:
        """A leg has ended, so the time has come for the next task."""
        leg, mission.leg, report = mission.leg, None, mission.report
        if leg is None:
            return
        report.outcome = BROKE_DOWN if leg.exception() else leg.result()
        mission.go_round(self._discourse.topic)
        sequel = mission.sequel
        try:
            self._notebook.keep_views(report.visited[mission.visited_before :], mission.text)
        except WaywordError as error:
            self.warn(str(Say.VIEWS_LOST(error)))
        for label in mission.new_skips() if sequel else ():
            self.tell(Remark(str(Say.SKIPPING(label)), Tone.WARNING))
        if sequel and report.outcome.arrived and mission.halt.is_set():
            report.outcome = CANCELLED
        if sequel and report.outcome.arrived:
            self._set_off(mission, *self._decide(mission, lambda discourse, now: go_on(sequel, discourse, now)))
        else:
            self._finish(mission)

    def _finish(self, mission: Mission) -> None:
        report, pose, is_replaced = mission.report, self._surroundings.robot.status.pose, mission is not self.mission
        if not is_replaced:
            self.mission = None
            self._surroundings.diary.end_outing()
            self.anticipation.restart()
            unfinished = None if report.outcome.arrived else mission.unfinished(self._discourse.topic)
            self._discourse = self._discourse._replace(unfinished=unfinished)
        if report.steps:
            self._log.outcome(mission.number, report.outcome.result, pose=pose, visited=report.visited)
        if (ending := mission.ending()) and not (is_replaced and report.outcome.result is Result.CANCELLED):
            self.tell(Remark(ending, _TONES.get(report.outcome.result, Tone.WARNING)))
        self.on_rest(whole := mission.as_one_turn(pose))
        mission.over.set_result(whole)


def _choice(before: Settled | None, after: Settled | None) -> dict[str, str] | None:
    """The line that was asked about and the thing that it meant, if an answer has just settled that."""
    if not after or after is before or after.taught or len(after.question.errand.tasks) > 1:
        return None
    return {"text": after.question.errand.wording, "target": after.chosen.id}


def _as_stopped(turn: Turn, is_still: bool) -> Turn:
    """Only what the robot has confirmed is reported."""
    if is_still:
        return turn._replace(reply=str(Say.STOPPED())) if turn.is_stop else turn
    alarm = str(Say.STOP_UNCONFIRMED())
    return turn._replace(reply=alarm if turn.is_stop else f"{turn.reply} {alarm}", failed=True)
