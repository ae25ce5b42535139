"""An agent in its seat. Play, grading and the environments all ask it the same question: what is your mix?"""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product
from os import PathLike
from pathlib import Path

import numpy as np

from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.match import Reveal
from ..rules.odds import Bools, Floats, Ints
from ..rules.position import SIDES, Position
from ..solver.branches import NO_GUESS, guess_of, is_yes
from ..solver.equilibrium import Progress
from ..solver.memory import MAX_MEMORIES
from ..solver.mixes import Entry, Mixes
from ..solver.policy_file import write_policy
from .view import View, Views

_MOST_KNOWN = 20_000


def playable(chances: Floats, legal: Bools) -> Floats:
    """[view, choice] A spent card's chance is shared evenly among the others, as in the environments."""
    if legal.all():
        return chances
    spare = (chances * ~legal).sum(axis=1, keepdims=True) / legal.sum(axis=1, keepdims=True)
    return (chances + spare) * legal


class Player(ABC):
    """An agent for one side of one duel, as `make_agent` gives it."""

    memories = 1
    """The number of states of its finite memory, which is 0 at the start of each duel."""
    watches = False
    """Whether it has an unbounded memory, which `observe` feeds."""

    def __init__(self, name: str, duel: Duel, side: int) -> None:
        self.name, self.duel, self.side = name, duel, side
        self._known: dict[tuple[Position, int], list[Entry]] = {}

    def __repr__(self) -> str:
        return f"<Agent {self.name}, as {SIDES[self.side].upper()}: {self.duel.names[self.side]}>"

    @property
    def gradable(self) -> bool:
        """Whether its memory is small enough for an exact grade and a policy file."""
        return not self.watches and self.memories <= MAX_MEMORIES

    def write_policy(self, path: str | PathLike[str], *, progress: Progress | None = None) -> None:
        """Write its strategy for the whole duel as CSV."""
        self.require_table()
        changes = self.next_memory if self.memories > 1 else None
        write_policy(Path(path), self.duel, {self.side: self.row}, progress, changes)

    def require_table(self) -> None:
        if not self.gradable:
            memory = "an unbounded memory" if self.watches else f"over {MAX_MEMORIES} states of memory"
            raise InputError(f"agent {self.name} has {memory}, so it has no policy file. Leave that out.")

    def mix(self, view: View) -> Floats:
        """The chance of each script or card."""
        if (view.duel, view.side) != (self.duel, self.side):
            raise InputError(
                f"agent {self.name}: that view is of another duel or seat. Make an agent for it."
            )
        if view.memory not in range(self.memories):
            raise InputError(f"agent {self.name}: that view's memory is not from 0 to {self.memories - 1}.")
        return self.mix_batch(Views.of([view]))[0]

    @abstractmethod
    def mix_batch(self, views: Views) -> Floats:
        """[view, choice]"""

    def remember(self, memory: int, reveal: Reveal) -> int:
        """The finite memory's next state."""
        return 0

    def recalled(self, memory: int) -> str:
        """A state of the finite memory, in words."""
        return f"memory {memory}"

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
        state, choice = np.nonzero(chances * ~naming[:, None])
        branch, chance = np.full_like(state, NO_GUESS), chances[state, choice]
        if naming.any():
            named = chances[naming].reshape(-1, moves, moves).sum(axis=2).repeat(2, axis=1)
            place, answered = np.nonzero(named)
            asked = np.flatnonzero(naming)[place]
            told = self.mix_batch(views.take(asked, answered + 1)) * named[place, answered, None]
            entry, script = np.nonzero(told)
            state, chance = np.append(state, asked[entry]), np.append(chance, told[entry, script])
            branch, choice = np.append(branch, answered[entry] + 1), np.append(choice, script)
        return Mixes.of(len(views), state, branch, choice, chance)

    def entries(self, view: View) -> list[Entry]:
        """`plans` for one view, as a list of entries. They are kept, unless the agent watches."""
        key = view.position, view.memory
        if self.watches or key not in self._known:
            if len(self._known) >= _MOST_KNOWN:
                self._known.clear()
            self._known[key] = self.plans(Views.of([view])).entries()
        return self._known[key]

    def row(self, life_a: int) -> Mixes:
        """Its plans wherever A has this life, in the order of `row_views`."""
        return self.plans(self.row_views(life_a))

    def row_views(self, life_a: int) -> Views:
        """Every state with this life of A, by B's life, then memory, then stage."""
        shape = self.duel.life[1], self.memories, self.duel.odds.stages
        column, memory, stage = np.indices(shape).reshape(3, -1)
        return Views(self.duel, self.side, np.full_like(stage, life_a), column + 1, stage, memory, 0 * stage)


class PlanPlayer(Player):
    """An agent that makes a whole round's plan at once."""

    @abstractmethod
    def plans(self, views: Views) -> Mixes: ...

    def mix_batch(self, views: Views) -> Floats:
        plans, moves = self.plans(views), self.duel.odds.moves
        view, branch, script = plans.states, plans.branch, plans.choice
        asked, naming = views.branch[view], views.naming[view]
        # After a guess that it never names, it plays as it does after that answer to any guess.
        is_named = np.bincount(view, branch == asked, len(views))[view] > 0
        used = np.where(is_named, branch == asked, is_yes(branch) == is_yes(asked))
        script = np.where(naming, guess_of(branch) * (moves + 1), script)
        chances = np.zeros((len(views), len(self.duel.choices)))
        np.add.at(chances, (view, script), plans.chance * used)
        return chances / chances.sum(axis=1, keepdims=True)


class RowPlayer(PlanPlayer):
    """An agent that is a table of plans, held or made a row at a time. Its memory is a table too."""

    def remember(self, memory: int, reveal: Reveal) -> int:
        return int(self.next_memory[(memory, *map(int, reveal))])

    @abstractmethod
    def row(self, life_a: int) -> Mixes: ...

    def plans(self, views: Views) -> Mixes:
        states = ((views.life_b - 1) * self.memories + views.memory) * self.duel.odds.stages + views.stage
        parts = []
        for life_a in np.unique(views.life_a).tolist():
            places = np.flatnonzero(views.life_a == life_a)
            found = self.row(life_a).take(states[places])
            parts.append((places[found.states], found.branch, found.choice, found.chance))
        return Mixes.of(len(views), *(np.concatenate(column) for column in zip(*parts, strict=True)))
