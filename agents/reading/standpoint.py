"""What a reader knows of a position before it has read anything. All its duels share this."""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ...rules.position import A, Position
from ...solver.branches import NO_GUESS, branch_of
from ...solver.method import Method
from ...solver.mixes import Plan
from ...solver.stage import against_each, best_plan
from ..basic import Nash
from ..player import Player, state_in_row
from ..view import View

# The standpoints that are kept hold at most so many payoffs in all, and are at most so many.
_PAYOFFS_KEPT = 1_000_000
_MOST_KEPT = 4096


class Floors(NamedTuple):
    """The floor of a reader's base strategy, from every position.

    Attributes:
        method: The solver's method for the duel, with the base strategy's memory in it.
        values: [life of A, phase, life of B] A's score when that strategy meets its best reply.
    """

    method: Method
    values: Floats


class Departure(NamedTuple):
    """What follows from playing one plan in place of the base strategy.

    Attributes:
        step: [branch, choice] The plan's mix less the base strategy's.
        change: [their choice] What that adds to the mean floor after the round.
        losing: The choices of theirs, among the legal ones, against which it lowers that floor.
    """

    step: Floats
    change: Floats
    losing: Ints


class Standpoint:
    """One position, with one state of the base strategy's memory.

    Attributes:
        base: [branch, choice] The base strategy's mix.
        perfect: [their choice] The equilibrium's mix for the player.
        payoffs: [my choice, their choice] My mean floor after the round, less a constant.
        usual: [their choice] The same under the base strategy.
        floor: The least of those among their legal choices.
        legal: [my choice] Whether I may make it.
        possible: [their choice] Whether they may make it.
        naming: Whether I hold the guess.
        they_guess: Whether they do.
        is_foe_hurt: Whether the player is hurt, as a style would count it.
    """

    def __init__(self, view: View, base: Player, perfect: Player, floors: Floors) -> None:
        duel, foe = view.duel, 1 - view.side
        odds = duel.odds
        life_a, life_b, stage = duel.locate(view.position)
        self.base = _mix_in(base, life_a, life_b, view.memory, stage)
        their_mix = _mix_in(perfect, life_a, life_b, 0, stage)
        self.perfect: Floats = against_each(their_mix).mean(axis=1)
        self.legal: Bools = odds.legal[view.side, stage]
        self.possible: Bools = odds.legal[foe, stage]
        self.naming, self.they_guess = view.naming, view.they_guess
        their_life = (life_a, life_b)[foe]
        self.is_foe_hurt = 2 * their_life <= duel.life[foe] or duel.shaken(view.position, foe)

        of_a = floors.method.payoffs(floors.values).at(life_a, life_b, view.memory * odds.stages + stage)
        self.payoffs: Floats = of_a if view.side == A else -of_a.T
        self.usual = self._floors_after(self.base)
        self.floor = float(self.usual[self.possible].min())
        self._departures: dict[Plan, Departure] = {}

    def best_reply(self, likely: Floats) -> tuple[float, Plan]:
        """The highest mean floor that a plan has against these chances of their choices, and that plan."""
        if self.naming:
            forecast = np.zeros(self.base.shape)
            forecast[NO_GUESS] = likely
            return best_plan(self.payoffs, forecast, self.legal, guessing=True)
        means = np.where(self.legal, (self.payoffs * likely).sum(axis=1), -np.inf)
        choice = int(means.argmax())
        return float(means[choice]), (0, choice, choice)

    def departure(self, plan: Plan) -> Departure:
        """What follows from playing this plan here."""
        if plan not in self._departures:
            guess, if_yes, if_no = plan
            mix = np.zeros(self.base.shape)
            if self.naming:
                mix[branch_of(guess, True), if_yes] = mix[branch_of(guess, False), if_no] = 1
            else:
                mix[NO_GUESS, if_yes] = 1
            change = (self._floors_after(mix) if self.naming else self.payoffs[if_yes]) - self.usual
            losing = np.flatnonzero(self.possible & (change < 0))
            self._departures[plan] = Departure(mix - self.base, change, losing)
        return self._departures[plan]

    def _floors_after(self, mix: Floats) -> Floats:
        """[their choice] The mean floor after the round, under `mix[branch, choice]`."""
        return (against_each(mix) * self.payoffs).sum(axis=0)


def _mix_in(player: Player, life_a: int, life_b: int, memory: int, stage: int) -> Floats:
    """[branch, choice] A player's mix in one state."""
    state = state_in_row(player, life_b, memory, stage)
    return player.row(life_a).take(np.array([state])).dense(player.duel.odds)[0]


class Standpoints:
    """The standpoints of one `base` strategy with these `floors`. Each is worked out when it is first met."""

    def __init__(self, base: Player, floors: Floors) -> None:
        self._base = base
        self._floors = floors
        self._perfect = Nash(base.duel, 1 - base.side)
        self._most_kept = min(_PAYOFFS_KEPT // len(base.duel.choices) ** 2, _MOST_KEPT)
        self._kept: dict[tuple[Position, int], Standpoint] = {}

    def at(self, position: Position, memory: int) -> Standpoint:
        """The standpoint at the start of a round."""
        found = self._kept.get((position, memory))
        if found is None:
            if len(self._kept) >= self._most_kept:
                self._kept.clear()
            view = View(self._base.duel, self._base.side, position, memory=memory)
            found = self._kept[position, memory] = Standpoint(view, self._base, self._perfect, self._floors)
        return found
