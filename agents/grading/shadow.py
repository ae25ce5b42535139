"""An opponent for agents that learn, whose true best reply cannot be computed."""

import copy
from dataclasses import replace

import numpy as np

from ...rules.match import Reveal
from ...rules.odds import Floats
from ...rules.position import A
from ...solver.branches import NO_GUESS
from ...solver.mixes import Mixes, plan_mixes
from ...solver.solution import equilibrium_of
from ...solver.stage import best_plan
from ..player import PlanPlayer, Player
from ..view import View, Views

# The stage games that are kept hold at most so many payoffs in all.
_PAYOFFS_KEPT = 1_000_000


class Shadow(PlanPlayer):
    """It runs a copy of its target, and so knows the target's mix, though never its draw.

    Each round it replies best to that mix, as if perfect play followed.
    """

    watches = True

    def __init__(self, target: Player) -> None:
        super().__init__(f"shadow of {target.name}", target.duel, 1 - target.side)
        self._target = target
        self._copy = target.fresh()
        self._memory = 0
        self._payoffs = equilibrium_of(self.duel).payoffs()
        self._matrices: dict[tuple[int, ...], Floats] = {}

    def their_mixes(self, views: Views) -> Floats:
        """[view, branch, choice] The target's plan for the round at each of my views."""
        memory, branch = np.full(len(views), self._memory), np.full(len(views), NO_GUESS)
        theirs = replace(views, side=1 - self.side, memory=memory, branch=branch)
        return self._copy.plans(theirs).dense(self.duel.odds)

    def plans(self, views: Views) -> Mixes:
        guessing = self.duel.odds.guesser[views.stage] == self.side
        replies = []
        for n, their_mix in enumerate(self.their_mixes(views)):
            payoffs = self._payoffs_at(views.life_a[n], views.life_b[n], views.stage[n])
            _, reply = best_plan(payoffs, their_mix, views.legal[n], guessing[n])
            replies.append(reply)
        return plan_mixes(replies, guessing)

    def _payoffs_at(self, *state: int) -> Floats:
        """[my choice, their choice] My score in perfect play, less a constant, at two lives and a stage."""
        if state not in self._matrices:
            if len(self._matrices) * len(self.duel.choices) ** 2 >= _PAYOFFS_KEPT:
                self._matrices.clear()
            of_a = self._payoffs.at(*state)
            self._matrices[state] = of_a if self.side == A else -of_a.T
        return self._matrices[state]

    def observe(self, view: View, reveal: Reveal) -> None:
        self._copy.observe(
            View(self.duel, 1 - self.side, view.position, memory=self._memory), reveal.mirrored()
        )
        self._memory = self._copy.remember(self._memory, reveal.mirrored())

    def new_duel(self) -> None:
        self._memory = 0
        self._copy.new_duel()

    def fresh(self) -> Player:
        # The stage games never change, so the twin shares them.
        twin = copy.copy(self)
        twin._copy, twin._entries, twin._memory = self._target.fresh(), {}, 0
        return twin
