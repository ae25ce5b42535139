"""Opponents' plans for the kernel. A state's plan is asked for when first needed, and then kept."""

from collections.abc import Sequence
from random import Random

import numpy as np

from ..agents.player import Player, RowPlayer
from ..agents.seat import Seat
from ..agents.view import Views
from ..rules.match import Reveal
from ..rules.odds import Ints
from ..rules.position import A, B, Position
from ..solver.branches import branch_count, guess_of, is_yes
from ..solver.jit import Records
from ..solver.mixes import Mixes
from .draws import Draws
from .kernel import RUNNING, UNPLANNED, Opponents
from .setups import Setup
from .tables import Tables

_MOST_SLOTS = 2**24
"""About 200 MB. Beyond it, all plans are forgotten and asked for again."""
_SHORT_ROW = 2000
"""A table's row of up to so many states is taken whole."""


class KeptPlans:
    """For opponents with a small memory or none."""

    def __init__(self, setups: Sequence[Setup]) -> None:
        self._players = [s.opponent if s.opponent and s.opponent.gradable else None for s in setups]
        self.memories = np.array([player.memories if player else 1 for player in self._players])
        # All other opponents share one stretch, in which no plan is ever found.
        states = np.array([setup.duel.odds.states for setup in setups])
        sizes = states * self.memories * [player is not None for player in self._players]
        self.starts = np.where(sizes, sizes.cumsum() - sizes, sizes.sum())
        self._known = np.full(sizes.sum() + (states * (sizes == 0)).max(), UNPLANNED, dtype=np.int32)
        changes = [p.next_memory.ravel() if p and p.memories > 1 else np.zeros(0) for p in self._players]
        self.change_starts = np.cumsum([0, *map(len, changes)])[:-1]
        self._changes = np.concatenate(changes).astype(np.int8)
        self._draws = Draws()
        self.arrays = Opponents(self._known, self._draws.rows, self._draws.slots, self._changes)

    def fill(self, tables: Tables, states: Records) -> None:
        """Find the plans that these duels are waiting for."""
        if self._draws.slot_count > _MOST_SLOTS:
            self._known[:], self._draws = UNPLANNED, Draws()
        for number in np.unique(states["setup"]).tolist():
            if player := self._players[number]:
                waiting = states[states["setup"] == number]
                places = (
                    waiting["life_a"],
                    waiting["life_b"],
                    tables.stages["number"][waiting["stage"]],
                    waiting["memory"],
                )
                self._keep(number, player, np.unique(np.array(places, dtype=np.int64), axis=1))
        self.arrays = Opponents(self._known, self._draws.rows, self._draws.slots, self._changes)

    def _keep(self, number: int, player: Player, places: Ints) -> None:
        odds = player.duel.odds
        if isinstance(player, RowPlayer) and odds.life[B] * odds.stages * player.memories <= _SHORT_ROW:
            batches = [(player.row_views(life), player.row(life)) for life in np.unique(places[0]).tolist()]
        else:
            views = Views(player.duel, player.side, *places, 0 * places[0])  # pyright: ignore[reportCallIssue]
            batches = [(views, player.plans(views))]
        for views, plans in batches:
            cell = (views.life_a - 1) * odds.life[B] + views.life_b - 1
            state = (cell * player.memories + views.memory) * odds.stages + views.stage
            self._known[self.starts[number] + state] = self._add(views, plans)

    def _add(self, views: Views, plans: Mixes) -> Ints:
        """Gives each view's first row."""
        sizes = np.where(views.naming, branch_count(views.duel.odds.moves), 1)
        firsts, branch = sizes.cumsum() - sizes, plans.branch
        row, yes = firsts[plans.states], is_yes(branch)
        return firsts + self._draws.add(
            int(sizes.sum()),
            np.append(row + branch, row[yes]),
            np.append(plans.choice, guess_of(branch[yes])),
            np.append(plans.chance, plans.chance[yes]),
        )


class Watchers:
    """Opponents that are asked anew each round. Each place in the batch keeps its own for all episodes."""

    def __init__(self, setups: Sequence[Setup], seed: int) -> None:
        self._setups, self._rng = setups, Random(seed)
        self._watching = np.array([s.opponent is not None and not s.opponent.gradable for s in setups])
        self.any = bool(self._watching.any())
        self._players: dict[tuple[int, int], Player] = {}
        self._seats: dict[int, tuple[Seat, Position, int]] = {}

    def attend(self, tables: Tables, states: Records) -> None:
        """Tell each what was revealed, and take its next plan."""
        for place in np.flatnonzero(self._watching[states["setup"]] & (states["yes"] == UNPLANNED)).tolist():
            state = states[place]
            number, rounds = int(state["setup"]), int(state["rounds"])
            duel, learner, _ = self._setups[number]
            now = duel.position(
                int(state["life_a"]), int(state["life_b"]), tables.stages["number"][state["stage"]]
            )
            if rounds == 0:
                seat = Seat(self._player(place, number), self._rng)
            else:
                seat, before, told = self._seats[place]
                reveal = Reveal(
                    int(state["played_a"]),
                    int(state["played_b"]),
                    now.hp_b < before.hp_b,
                    now.hp_a < before.hp_a,
                )
                if told < rounds:
                    seat.learn(before, reveal.mirrored() if learner == A else reveal)
            self._seats[place] = seat, now, rounds
            if state["end"] == RUNNING:
                plan = seat.commit(now)
                state["guess"], state["yes"], state["no"] = plan.guess or 0, plan.yes, plan.no

    def _player(self, place: int, number: int) -> Player:
        if (place, number) not in self._players:
            opponent = self._setups[number].opponent
            assert opponent is not None
            self._players[place, number] = opponent.fresh()
        return self._players[place, number]
