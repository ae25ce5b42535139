"""An opponent that plans ahead against an agent's unbounded memory, and will lose a round to set a trap."""

import copy

import numpy as np

from ...rules.errors import InputError
from ...rules.match import Reveal
from ...rules.odds import Floats
from ...rules.position import A, Position
from ...solver.mixes import Mixes, plan_mixes
from ...solver.progress import Progress, split
from ...solver.stage import best_plan, meeting_odds
from ..player import Player
from ..view import View, Views
from .best_reply import BestReply
from .machine import Machine, find_machine
from .shadow import Shadow

# A gain no larger than this is only rounding.
_ROUNDING = 1e-9


class Planner(Shadow):
    """A shadow that values what follows a round by the best reply to a `machine` that mimics its target."""

    def __init__(self, target: Player, machine: Machine, progress: Progress | None = None) -> None:
        super().__init__(target)
        self.name = f"planner against {target.name}"
        self._machine = machine
        self._reply = BestReply(machine, progress)
        self._stage_games = self._reply.method.payoffs(self._reply.values)
        self._state = 0

    def plans(self, views: Views) -> Mixes:
        pairs = zip(views, self.their_mixes(views), strict=True)
        return Mixes.joined([self._plan(view.position, their_mix) for view, their_mix in pairs])

    def _plan(self, position: Position, their_mix: Floats) -> Mixes:
        odds = self.duel.odds
        life_a, life_b, stage = self.duel.locate(position)
        entries = self._reply.entries(View(self.duel, self.side, position, memory=self._state))
        branch, choice, chance = map(np.array, zip(*entries, strict=True))
        planned = Mixes.of(1, np.zeros_like(choice), branch, choice, chance)

        of_a = self._stage_games.at(life_a, life_b, self._state * odds.stages + stage)
        payoffs = of_a if self.side == A else -of_a.T
        guessing = odds.guesser[[stage]] == self.side
        best, plan = best_plan(payoffs, their_mix, odds.legal[self.side, stage], guessing[0])
        # Waiting can be worth as much as the move that is waited for, so a tie goes to the solved reply.
        expected = (meeting_odds(planned.dense(odds)[0], their_mix) * payoffs).sum()
        return plan_mixes([plan], guessing) if best > expected + _ROUNDING else planned

    def observe(self, view: View, reveal: Reveal) -> None:
        super().observe(view, reveal)
        self._state = self._machine.remember(self._state, reveal.mirrored())

    def new_duel(self) -> None:
        super().new_duel()
        self._state = 0

    def fresh(self) -> Player:
        # The solved reply is costly and never changes, so the twin shares it.
        twin = copy.copy(self)
        twin._copy, twin._entries = self._target.fresh(), {}
        twin._memory = twin._state = 0
        return twin


def find_planner(target: Player, most_calls: int, progress: Progress | None = None) -> Planner | None:
    """A planner against `target`, found with about `most_calls` calls to copies of it.

    It is None if the duel is too large, or the agent fails on a made-up history or position. Such a failure
    need not be a fault, since those may never arise. A real fault shows in the rolled duels.
    """
    probing, replying = split(progress, [1, 1])
    try:
        machine = find_machine(target, most_calls, probing)
        return Planner(target, machine, replying) if machine else None
    except InputError:
        return None
