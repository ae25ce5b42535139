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
from ...rules.position import A
from ...solver.branches import NO_GUESS
from ...solver.method import Method
from ...solver.mixes import Mixes, plan_mixes
from ...solver.stage import against_each, best_plan
from ..basic import Nash
from ..player import PlanPlayer, Player
from ..view import View, Views
from .forecast import PlayerForecast
from .notes import Notes, Seen
from .noticing import notice

DEFAULT_RISK = 0.1
# After so many rounds without a blow it stops reading until the next, so it cannot stall a duel.
PATIENCE = 30
# It acts in full on a forecast that is 1 / EAGERNESS away from perfect play, in total variation.
EAGERNESS = 3.0

# A gain no larger than this is only rounding.
_ROUNDING = 1e-12
# A reply is nearly the best if it forgoes at most this share of the gap between the best and the worst.
_NEARLY_BEST = 0.05


class Floors(NamedTuple):
    """The floor of a reader's base strategy, from every position.

    Attributes:
        method: The solver's method for the duel, with the base strategy's memory in it.
        values: [life of A, phase, life of B] A's score when that strategy meets its best reply.
    """

    method: Method
    values: Floats


class _Intent(NamedTuple):
    """What a reader means to do in one round.

    Attributes:
        plan: [branch, choice] Its mix.
        gains: [their choice] The mean floor after the round, less the floor now.
        perfect: [their choice] The equilibrium's mix for the player.
    """

    plan: Floats
    gains: Floats
    perfect: Floats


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
        self._perfect = Nash(self.duel, 1 - self.side)
        self.recall(notes)

    def recall(self, notes: Notes) -> None:
        """Take these notes in place of its own, and begin a duel."""
        self.notes = notes
        self._forecast = PlayerForecast(self.duel, notes.rounds(self.duel))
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
        odds, forgone, at_stake = self.duel.odds, 0.0, 0.0
        for view in views:
            if view.they_guess:
                continue
            batch = Views.of([view])
            legal = odds.legal[:, batch.stage[0]]
            theirs = [choice for choice in choices if legal[1 - self.side, choice]]
            payoffs = self._payoffs(batch)
            usual = (against_each(self.base.plans(batch).dense(odds)[0]) * payoffs).sum(axis=0)[theirs]
            replies = payoffs[legal[self.side]][:, theirs]
            forgone += float(np.maximum(replies.max(axis=0) - usual, 0).sum())
            at_stake += float((replies.max(axis=0) - replies.min(axis=0)).sum())
        return at_stake > _ROUNDING and forgone <= _NEARLY_BEST * at_stake

    def new_duel(self) -> None:
        self.budget = self.risk
        self._rounds = 0
        self._quiet_rounds = 0
        self._intents: dict[View, _Intent] = {}

    def fresh(self) -> Player:
        """A copy with the same notes, which it does not share."""
        twin = copy.copy(self)
        # The duel never changes, and has large tables, so the copy shares it.
        twin.notes, twin._forecast = copy.deepcopy((self.notes, self._forecast), {id(self.duel): self.duel})
        twin.path, twin._entries = None, {}
        twin.new_duel()
        return twin

    def remember(self, memory: int, reveal: Reveal) -> int:
        return self.base.remember(memory, reveal)

    def plans(self, views: Views) -> Mixes:
        return Mixes.from_dense(np.array([self._intent(view).plan for view in views]))

    def observe(self, view: View, reveal: Reveal) -> None:
        intent = self._intent(view)
        self.budget = max(self.budget + float(intent.gains[reveal.theirs]), 0.0)
        expected = round(min(float(intent.perfect[reveal.theirs]), 1.0), 4)
        seen = Seen(*reveal, self._rounds == 0, self._is_hurt(view), expected)
        self.notes.add(self.duel, seen)
        self._forecast.learn(seen)
        self._rounds += 1
        self._quiet_rounds = 0 if reveal.dealt or reveal.taken else self._quiet_rounds + 1
        self._intents.clear()

    def _is_hurt(self, view: View) -> bool:
        foe = 1 - self.side
        life = view.their_hp - self.duel.meter.out_at[foe]
        return 2 * life <= self.duel.life[foe] or self.duel.shaken(view.position, foe)

    def _intent(self, view: View) -> _Intent:
        # The plan is for the whole round, so any guess and answer are dropped.
        view = View(self.duel, self.side, view.position, memory=view.memory)
        if view not in self._intents:
            self._intents[view] = self._decide(view)
        return self._intents[view]

    def _decide(self, view: View) -> _Intent:
        odds, views = self.duel.odds, Views.of([view])
        base = self.base.plans(views).dense(odds)[0]
        theirs = View(self.duel, 1 - self.side, view.position)
        perfect = against_each(self._perfect.plans(Views.of([theirs])).dense(odds)[0]).mean(axis=1)
        # A guesser's plan for the other answer is never shown, so no gain against it could be counted.
        if view.they_guess or self._quiet_rounds >= PATIENCE:
            return _Intent(base, np.zeros_like(perfect), perfect)

        payoffs, possible = self._payoffs(views), odds.legal[1 - self.side, views.stage[0]]
        # [their choice] The mean floor after the round, under the base strategy.
        usual = (against_each(base) * payoffs).sum(axis=0)
        floor = usual[possible].min()
        likely = self._forecast.predict(perfect, self._rounds == 0, self._is_hurt(view)) * possible
        likely = likely / likely.sum() if likely.any() else perfect
        forecast = np.zeros_like(base)
        forecast[NO_GUESS] = likely
        hoped, plan = best_plan(payoffs, forecast, views.legal[0], view.naming)
        reply = plan_mixes([plan], views.naming).dense(odds)[0]
        change = (against_each(reply) * payoffs).sum(axis=0) - usual

        # It plays as much of the reply as the evidence warrants, and as the budget covers in the worst case.
        distance = np.abs(likely - perfect).sum() / 2
        reply_pays = hoped - usual @ likely > _ROUNDING
        share = min(EAGERNESS * distance, 1.0) if reply_pays else 0.0
        losing = possible & (change < 0)
        share = ((self.budget + usual[losing] - floor) / -change[losing]).min(initial=share)
        return _Intent(base + share * (reply - base), usual + share * change - floor, perfect)

    def _payoffs(self, views: Views) -> Floats:
        """[my choice, their choice] My mean floor after the round, less a constant."""
        method, values = self._floors
        stage = views.memory[0] * self.duel.odds.stages + views.stage[0]
        matrix = method.payoffs(values).at(views.life_a[0], views.life_b[0], stage)
        return matrix if self.side == A else -matrix.T
