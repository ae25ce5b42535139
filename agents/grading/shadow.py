"""An opponent for agents that learn, whose true best reply cannot be computed."""

from dataclasses import replace

from ...rules.match import Reveal
from ...rules.position import A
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
        self._target, self._copy, self._memory = target, target.fresh(), 0
        self._equilibrium = equilibrium_of(self.duel)

    def plans(self, views: Views) -> Mixes:
        odds, stage_games, replies = self.duel.odds, self._equilibrium.payoffs(), []
        theirs = replace(
            views, side=1 - self.side, memory=0 * views.memory + self._memory, branch=0 * views.branch
        )
        guessing = odds.guesser[views.stage] == self.side
        for n, plan in enumerate(self._copy.plans(theirs).dense(odds)):
            payoffs = stage_games.at(views.life_a[n], views.life_b[n], views.stage[n])
            replies.append(
                best_plan(payoffs if self.side == A else -payoffs.T, plan, views.legal[n], guessing[n])[1]
            )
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
