"""An opponent for agents that learn, whose true best reply cannot be computed."""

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
        self._equilibrium = equilibrium_of(self.duel)

    def their_mixes(self, views: Views) -> Floats:
        """[view, branch, choice] The target's plan for the round at each of my views."""
        memory, branch = np.full(len(views), self._memory), np.full(len(views), NO_GUESS)
        theirs = replace(views, side=1 - self.side, memory=memory, branch=branch)
        return self._copy.plans(theirs).dense(self.duel.odds)

    def plans(self, views: Views) -> Mixes:
        stage_games = self._equilibrium.payoffs()
        guessing = self.duel.odds.guesser[views.stage] == self.side
        replies = []
        for n, their_mix in enumerate(self.their_mixes(views)):
            of_a = stage_games.at(views.life_a[n], views.life_b[n], views.stage[n])
            payoffs = of_a if self.side == A else -of_a.T
            _, reply = best_plan(payoffs, their_mix, views.legal[n], guessing[n])
            replies.append(reply)
        return plan_mixes(replies, guessing)

    def observe(self, view: View, reveal: Reveal) -> None:
        self._copy.observe(
            View(self.duel, 1 - self.side, view.position, memory=self._memory), reveal.mirrored()
        )
        self._memory = self._copy.remember(self._memory, reveal.mirrored())

    def new_duel(self) -> None:
        self._memory = 0
        self._copy.new_duel()

    def fresh(self) -> Player:
        return Shadow(self._target)
