"""An agent that punishes habits, and risks no more than a budget to do so.

Let F be the floor of its base strategy from each position, and k the budget in hand. Each round it plays
a mix whose mean F afterwards is at least F - k, whatever the other chooses. Once their choice is shown, k
changes by that mean less F. So F - k never falls on average, and k is never below 0: the expected score
is at least the floor at the start less the first budget. docs/explanation/reader.md has the whole proof,
which needs PATIENCE for duels that never end.
"""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...rules.match import Reveal
from ...rules.odds import Floats
from ...rules.position import A, Position
from ...solver.mixes import Entry, Mixes
from ..player import PlanPlayer, Player
from ..view import View, Views
from .forecast import PlayerForecast
from .notes import Notes, Seen
from .noticing import notice
from .standpoint import Floors, Standpoint, Standpoints

DEFAULT_RISK = 0.1
# After so many rounds without a blow it stops reading until the next, so it cannot stall a duel.
PATIENCE = 30
# It acts in full on a forecast that is 1 / EAGERNESS away from perfect play, in total variation.
EAGERNESS = 3.0

# A gain no larger than this is only rounding.
_ROUNDING = 1e-12
# A reply is nearly the best if it forgoes at most this share of the gap between the best and the worst.
_NEARLY_BEST = 0.05


# A position, the state of the base strategy's memory, and the budget in hand.
_Moment = tuple[Position, int, float]


class _Intent(NamedTuple):
    """What a reader means to do in one round.

    Attributes:
        plan: [branch, choice] Its mix.
        gains: [their choice] The mean floor after the round, less the floor now.
    """

    plan: Floats
    gains: Floats


class Reader(PlanPlayer):
    """An agent with reading added. `make_agent` gives one for `reader` and `noble:reads=true`.

    Attributes:
        base: How it plays when it has read nothing.
        risk: The budget with which it starts each duel.
        budget: What is left of that, with what the player's mistakes have added.
        notes: Its memory of the player.
        path: The file in which commands keep the notes, if there is one.
    """

    watches = True

    notes: Notes

    def __init__(
        self, name: str, base: Player, floors: Floors, risk: float, notes: Notes, path: Path | None = None
    ) -> None:
        super().__init__(name, base.duel, base.side)
        self.base = base
        self.memories = base.memories
        self.risk = risk
        self.path = path
        self._floors = floors
        self._standpoints = Standpoints(base, floors)
        self.recall(notes)

    def recall(self, notes: Notes) -> None:
        """Take these notes in place of its own, and begin a duel."""
        self.notes = notes
        self._forecast = PlayerForecast(self.duel, notes.rounds(self.duel))
        # Fresh copies share these until they learn something, since they all open a duel alike.
        self._first_intents: dict[_Moment, _Intent] = {}
        self.new_duel()

    @property
    def assured(self) -> float:
        """Its expected score is at least this against any opponent."""
        start = self._floors.values[-1, 0, -1]
        return max(float(start if self.side == A else 1 - start) - self.risk, 0.0)

    def noticed(self) -> list[str]:
        """The player's habits, such as "after a loss, Garth changes card 8 times in 10 (160 of 200)"."""
        name = self.duel.names[1 - self.side]
        return [habit.sentence(name) for habit in notice(self.duel, self.notes.rounds(self.duel))]

    def answers_anyway(self, choices: Sequence[int], views: Sequence[View]) -> bool:
        """Whether its base strategy, at these views, is already nearly the best reply to these choices."""
        forgone, at_stake = 0.0, 0.0
        for view in views:
            if view.they_guess:
                continue
            here = self._standpoints.at(view.position, view.memory)
            theirs = [choice for choice in choices if here.possible[choice]]
            usual, replies = here.usual[theirs], here.payoffs[here.legal][:, theirs]
            forgone += float(np.maximum(replies.max(axis=0) - usual, 0).sum())
            at_stake += float((replies.max(axis=0) - replies.min(axis=0)).sum())
        return at_stake > _ROUNDING and forgone <= _NEARLY_BEST * at_stake

    def new_duel(self) -> None:
        self.budget = self.risk
        self._rounds = 0
        self._quiet_rounds = 0
        self._intents: dict[_Moment, _Intent] = {}

    def fresh(self) -> Player:
        """A copy with the same notes, which it does not share."""
        twin = copy.copy(self)
        twin.notes, twin._forecast = self.notes.copy(), self._forecast.copy()
        twin.path, twin._entries = None, {}
        twin.new_duel()
        return twin

    def remember(self, memory: int, reveal: Reveal) -> int:
        return self.base.remember(memory, reveal)

    def plans(self, views: Views) -> Mixes:
        return Mixes.from_dense(np.array([self._intent(view).plan for view in views]))

    def entries(self, view: View) -> list[Entry]:
        # Every round of a rolled duel asks for this, so it does without a batch of one.
        plan = self._intent(view).plan
        branches, choices = plan.nonzero()
        return list(map(Entry, branches.tolist(), choices.tolist(), plan[branches, choices].tolist()))

    def observe(self, view: View, reveal: Reveal) -> None:
        here = self._standpoints.at(view.position, view.memory)
        self.budget = max(self.budget + float(self._intent(view).gains[reveal.theirs]), 0.0)
        expected = round(min(float(here.perfect[reveal.theirs]), 1.0), 4)
        seen = Seen(*reveal, self._rounds == 0, here.is_foe_hurt, expected)
        self.notes.add(self.duel, seen)
        self._forecast.learn(seen)
        self._rounds += 1
        self._quiet_rounds = 0 if reveal.dealt or reveal.taken else self._quiet_rounds + 1
        self._intents, self._first_intents = {}, {}

    def _intent(self, view: View) -> _Intent:
        # The plan is for the whole round, so any guess and answer are dropped.
        key = view.position, view.memory, self.budget
        intents = self._intents if self._rounds else self._first_intents
        if key not in intents:
            intents[key] = self._decide(self._standpoints.at(view.position, view.memory))
        return intents[key]

    def _decide(self, here: Standpoint) -> _Intent:
        # A guesser's plan for the other answer is never shown, so no gain against it could be counted.
        if here.they_guess or self._quiet_rounds >= PATIENCE:
            return _Intent(here.base, np.zeros(len(here.perfect)))

        likely = self._forecast.predict(here.perfect, self._rounds == 0, here.is_foe_hurt) * here.possible
        total = likely.sum()
        likely = likely / total if total else here.perfect
        hoped, plan = here.best_reply(likely)
        if hoped - here.usual @ likely <= _ROUNDING:
            return _Intent(here.base, here.usual - here.floor)

        # It plays as much of the reply as the evidence warrants, and as the budget covers in the worst case.
        step, change, losing = here.departure(plan)
        distance = np.abs(likely - here.perfect).sum() / 2
        covered = (self.budget + here.usual[losing] - here.floor) / -change[losing]
        share = min(EAGERNESS * distance, 1.0, *covered.tolist())
        return _Intent(here.base + share * step, here.usual + share * change - here.floor)
