"""The opponents' plans, which the kernel needs before each round.

An opponent with a small memory or none is asked for its mix in a state once, and the kernel draws from it
ever after. Any other is a **watcher**: it is told of each round and asked for its next plan, in Python.
"""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...agents.player import Player, RowPlayer
from ...agents.seat import Seat
from ...agents.view import Views
from ...rules.match import Reveal
from ...rules.odds import Ints
from ...rules.position import A, B, Position
from ...solver.branches import NO_GUESS, branch_count, guess_of, is_yes
from ...solver.jit import Records
from ...solver.mixes import Mixes
from .draws import Distributions
from .kernel import RUNNING, UNPLANNED, Opponents
from .tables import Tables

if TYPE_CHECKING:
    from ..setups import Setup

# So many buckets take about 200 MB. Beyond that, all mixes are forgotten and asked for again.
_MOST_BUCKETS = 2**24
# An agent that is a table is asked for a whole row of it at once, if a row has so many states or fewer.
_SHORT_ROW = 2000


class KeptPlans:
    """The mixes of the setups' opponents that have a small memory or none.

    Attributes:
        memories: [setup] How many states the opponent's memory has.
        plans_starts: [setup] Where its part of `arrays.plans` starts.
        next_memory_starts: [setup] Where its part of `arrays.next_memory` starts.
        arrays: What the kernel reads. `fill` replaces it.
    """

    def __init__(self, setups: Sequence["Setup"]) -> None:
        self._players = [None if setup.has_watcher else setup.opponent for setup in setups]
        self.memories = np.array([player.memories if player else 1 for player in self._players])

        # The setups without such an opponent share one last part of the plans, which is never filled.
        is_kept = np.array([player is not None for player in self._players])
        states = np.array([setup.duel.odds.states for setup in setups])
        sizes = np.where(is_kept, states * self.memories, 0)
        self.plans_starts = np.where(is_kept, sizes.cumsum() - sizes, sizes.sum())
        plans = np.full(sizes.sum() + states[~is_kept].max(initial=0), UNPLANNED, dtype=np.int32)

        tables = [
            player.next_memory.ravel() if player and player.memories > 1 else np.zeros(0)
            for player in self._players
        ]
        self.next_memory_starts = np.cumsum([0, *map(len, tables)])[:-1]
        next_memory = np.concatenate(tables).astype(np.int8)

        self._mixes = Distributions()
        self.arrays = Opponents(plans, self._mixes.spans, self._mixes.buckets, next_memory)

    def fill(self, tables: Tables, waiting: Records) -> None:
        """Ask the opponents for their mixes in the duels whose STATE records are `waiting`."""
        if self._mixes.bucket_count > _MOST_BUCKETS:
            self.arrays.plans[:] = UNPLANNED
            self._mixes = Distributions()
        for setup in np.unique(waiting["setup"]).tolist():
            if player := self._players[setup]:
                states = waiting[waiting["setup"] == setup]
                stages = tables.stages["number"][states["stage"]]
                wanted = np.array([states["life_a"], states["life_b"], stages, states["memory"]], np.int64)
                self._keep(setup, player, np.unique(wanted, axis=1))
        self.arrays = self.arrays._replace(spans=self._mixes.spans, buckets=self._mixes.buckets)

    def _keep(self, setup: int, player: Player, wanted: Ints) -> None:
        odds = player.duel.odds
        life_a, life_b, stage, memory = wanted
        if isinstance(player, RowPlayer) and odds.life[B] * odds.stages * player.memories <= _SHORT_ROW:
            batches = [(player.row_views(life), player.row(life)) for life in np.unique(life_a).tolist()]
        else:
            branch = np.full_like(stage, NO_GUESS)
            views = Views(player.duel, player.side, life_a, life_b, stage, memory, branch)
            batches = [(views, player.plans(views))]
        for views, plans in batches:
            lives = (views.life_a - 1) * odds.life[B] + views.life_b - 1
            places = (lives * player.memories + views.memory) * odds.stages + views.stage
            self.arrays.plans[self.plans_starts[setup] + places] = self._add(views, plans)

    def _add(self, views: Views, plans: Mixes) -> Ints:
        """Store the plans as distributions, and give the index of each view's first."""
        counts = np.where(views.naming, branch_count(views.duel.odds.moves), 1)
        firsts = counts.cumsum() - counts
        first_of_entry = firsts[plans.states]
        # A guesser's first distribution is of its guess, whose chance is that of all its entries for "yes".
        after_yes = is_yes(plans.branch)
        return firsts + self._mixes.add(
            count=int(counts.sum()),
            owners=np.append(first_of_entry + plans.branch, first_of_entry[after_yes]),
            values=np.append(plans.choice, guess_of(plans.branch[after_yes])),
            weights=np.append(plans.chance, plans.chance[after_yes]),
        )


class _OpenRound(NamedTuple):
    """A round for which a watcher has made its plan, and of whose end it has yet to be told."""

    seat: Seat
    position: Position


class Watchers:
    """The setups' opponents with a large or unbounded memory.

    Each place in the batch has its own copy of each, which lasts from one episode to the next.

    Attributes:
        any: Whether there are any.
    """

    def __init__(self, setups: Sequence["Setup"], seed: int) -> None:
        self._setups = setups
        self._rng = Random(seed)
        self._has_watcher = np.array([setup.has_watcher for setup in setups])
        self.any = bool(self._has_watcher.any())
        self._players: dict[tuple[int, int], Player] = {}
        self._open_rounds: dict[int, _OpenRound] = {}

    def attend(self, tables: Tables, states: Records) -> None:
        """Tell each watcher of the round that has just ended, and write its next plan into `states`."""
        is_due = self._has_watcher[states["setup"]] & (states["yes"] == UNPLANNED)
        for place in np.flatnonzero(is_due).tolist():
            state = states[place]
            setup = int(state["setup"])
            duel, learner, _ = self._setups[setup]
            if state["rounds"] == 0:
                seat = Seat(self._player(place, setup), self._rng)
            else:
                seat, last_position = self._open_rounds.pop(place)
                reveal = _reveal_to_a(state)
                seat.learn(last_position, reveal.mirrored() if learner == A else reveal)

            if state["status"] == RUNNING:
                stage = tables.stages["number"][state["stage"]]
                position = duel.position(int(state["life_a"]), int(state["life_b"]), stage)
                self._open_rounds[place] = _OpenRound(seat, position)
                plan = seat.commit(position)
                state["guess"], state["yes"], state["no"] = plan.guess or 0, plan.yes, plan.no

    def _player(self, place: int, setup: int) -> Player:
        if (place, setup) not in self._players:
            opponent = self._setups[setup].opponent
            assert opponent is not None
            self._players[place, setup] = opponent.fresh()
        return self._players[place, setup]


def _reveal_to_a(state: Any) -> Reveal:
    return Reveal(
        mine=int(state["played_a"]),
        theirs=int(state["played_b"]),
        dealt=bool(state["struck_b"]),
        taken=bool(state["struck_a"]),
    )
