"""Makes the snapshots that deciding works from, of the robot, its surroundings and the lexicon."""

from dialog.sensing.surroundings import Surroundings
from dialog.state.moment import Moment
from grounder.lexicon.atlas import KeptMap
from grounder.lexicon.store import Lexicon
from grounder.situation import Grounder
from grounder.weights import Weights
from nlg.replies import Say, Sentence
from nlg.strategies import Strategy
from world.errors import WaywordError


class Observer:
    def __init__(
        self,
        surroundings: Surroundings,
        lexicon: Lexicon,
        *,
        strategy: Strategy = Strategy.WAYWORD,
        may_lift_rules: bool = True,
        weights: Weights | None = None,
    ) -> None:
        self._may_lift_rules = may_lift_rules
        self._surroundings, self._lexicon, self._strategy = surroundings, lexicon, strategy
        self._grounder, self._entries = Grounder(weights), lexicon.entries()
        self._maps, self._facts = lexicon.maps(), lexicon.facts()
        self.trouble: Sentence | None = None  # why the latest snapshot has an old lexicon in it

    def moment(self, is_busy: bool = False) -> Moment:
        surroundings, sight, robot = self._surroundings, self._surroundings.sight, self._surroundings.robot
        try:
            if (entries := self._lexicon.entries()) is not self._entries:
                self._entries, self._maps = entries, self._lexicon.maps()
            if (facts := self._lexicon.facts()) is not self._facts:
                self._facts, self._maps = facts, self._lexicon.maps()
            self.trouble = None
            if sight:
                sight.catch_up()
        except WaywordError as error:
            self.trouble = Say.OLD_WORDS(error)
        status = robot.status
        surroundings.recall(self._facts)
        return Moment(
            self._grounder.situation(surroundings.scene(), self._entries, surroundings.site),
            may_ask=self._strategy is not Strategy.NONE,
            strategy=self._strategy,
            may_lift_rules=self._may_lift_rules,
            has_camera=surroundings.camera is not None,
            longest_unconfirmed_move=robot.longest_unconfirmed_move,
            speeds=robot.speeds,
            battery=status.battery,
            time=surroundings.clock.time(),
            lost=status.lost,
            is_linked=status.link != "lost",
            is_mapping=surroundings.is_mapping,
            is_busy=is_busy,
            floor_map=surroundings.floor_map(),
            mask=surroundings.mask(),
            facts=surroundings.facts,
            seen=sight.seen() if sight else None,
            memory=surroundings.diary.memory(status),
            metres_to_go=status.remaining,
            all_facts=self._facts,
            other_maps=self._other_maps() if surroundings.site_map() else (),
        )

    def _other_maps(self) -> tuple[KeptMap, ...]:
        latest: dict[str, KeptMap] = {}
        for kept in self._maps:
            latest.setdefault(kept.site, kept)
        return tuple(kept for site, kept in latest.items() if site != self._surroundings.site)
