"""An agent in its seat. Play, grading and the environments all ask it the same question: what is your mix?"""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product

import numpy as np

from ..rules.duel import Duel
from ..rules.match import Reveal
from ..rules.odds import Floats, Ints
from ..rules.position import SIDES
from ..solver.mixes import BITS, MASK, Mixes
from .view import View, Views


class Player(ABC):
    """An agent for one side of one duel, as `make_agent` gives it."""

    memories = 1
    """The number of states of its finite memory, which is 0 at the start of each duel."""
    watches = False
    """Whether it has an unbounded memory, which `observe` feeds."""

    def __init__(self, name: str, duel: Duel, side: int) -> None:
        self.name, self.duel, self.side = name, duel, side

    def __repr__(self) -> str:
        return f"<Agent {self.name}, as {SIDES[self.side].upper()}: {self.duel.names[self.side]}>"

    def mix(self, view: View) -> Floats:
        """The chance of each script or card."""
        return self.mix_batch(Views.of([view]))[0]

    @abstractmethod
    def mix_batch(self, views: Views) -> Floats:
        """[view, choice]"""

    def remember(self, memory: int, reveal: Reveal) -> int:
        """The finite memory's next state."""
        return 0

    def observe(self, view: View, reveal: Reveal) -> None:  # noqa: B027
        """Learn how the round that began at `view` was played."""

    def new_duel(self) -> None:  # noqa: B027
        """A duel begins. What was observed before is kept."""

    def fresh(self) -> "Player":
        """The same agent as it was made, for another duel that is played at the same time."""
        return self

    @cached_property
    def next_memory(self) -> Ints:
        """[memory, my choice, their choice, dealt, taken]"""
        choices = len(self.duel.choices)
        shape = (self.memories, choices, choices, 2, 2)
        if self.memories == 1:
            return np.zeros(shape, dtype=np.int64)
        cases = product(range(self.memories), range(choices), range(choices), (False, True), (False, True))
        return np.array([self.remember(memory, Reveal(*seen)) for memory, *seen in cases]).reshape(shape)  # pyright: ignore[reportArgumentType]

    def plans(self, views: Views) -> Mixes:
        """Its whole plan for each view's round: with the guess, the move named and both answers' mixes."""
        chances, naming, moves = self.mix_batch(views), views.naming, self.duel.odds.moves
        state, code = np.nonzero(chances * ~naming[:, None])
        chance = chances[state, code]
        if naming.any():
            named = chances[naming].reshape(-1, moves, moves).sum(axis=2).repeat(2, axis=1)
            place, branch = np.nonzero(named)
            asked = np.flatnonzero(naming)[place]
            told = self.mix_batch(views.take(asked, branch + 1)) * named[place, branch, None]
            entry, script = np.nonzero(told)
            state, chance = np.append(state, asked[entry]), np.append(chance, told[entry, script])
            code = np.append(code, (branch[entry] + 1) << BITS | script)
        return Mixes.of(len(views), state, code, chance)

    def row(self, life_a: int) -> Mixes:
        """Its plans wherever A has this life, in the order of `row_views`."""
        return self.plans(self.row_views(life_a))

    def row_views(self, life_a: int) -> Views:
        """Every state with this life of A, by B's life, then memory, then stage."""
        shape = self.duel.life[1], self.memories, self.duel.odds.stages
        column, memory, stage = np.indices(shape).reshape(3, -1)
        return Views(self.duel, self.side, np.full_like(stage, life_a), column + 1, stage, memory, 0 * stage)


class RowPlayer(Player):
    """An agent that is a table of plans, held or made a row at a time."""

    @abstractmethod
    def row(self, life_a: int) -> Mixes: ...

    def plans(self, views: Views) -> Mixes:
        states = ((views.life_b - 1) * self.memories + views.memory) * self.duel.odds.stages + views.stage
        parts = []
        for life_a in np.unique(views.life_a).tolist():
            places = np.flatnonzero(views.life_a == life_a)
            found = self.row(life_a).take(states[places])
            parts.append((places[found.states], found.code, found.chance))
        return Mixes.of(len(views), *(np.concatenate(column) for column in zip(*parts, strict=True)))

    def mix_batch(self, views: Views) -> Floats:
        plans, moves = self.plans(views), self.duel.odds.moves
        view, branch, script = plans.states, plans.code >> BITS, plans.code & MASK
        asked, naming = views.branch[view], views.naming[view]
        # After a guess that it never names, it plays as it does after that answer to any guess.
        is_named = np.bincount(view, branch == asked, len(views))[view] > 0
        used = np.where(is_named, branch == asked, branch % 2 == asked % 2)
        script = np.where(naming, (branch - 1) // 2 * (moves + 1), script)
        chances = np.zeros((len(views), len(self.duel.choices)))
        np.add.at(chances, (view, script), plans.chance * used)
        return chances / chances.sum(axis=1, keepdims=True)
