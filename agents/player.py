"""An agent in its seat. Play, grading and the environments all ask it the same question: what is your mix?

There are two forms of the answer. `mix_batch` gives the chance of each choice at one moment, as users' agents
and networks do. `plans` gives the whole round at once, with any guess and both of its answers, as the solver
needs it. A subclass gives one, and the other is worked out from it.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.match import Reveal
from ..rules.odds import Bools, Floats, Ints
from ..rules.position import SIDES, B, Position
from ..solver.branches import NO_GUESS, branch_count, guess_of, is_yes
from ..solver.memory import MAX_MEMORIES
from ..solver.mixes import Entry, Mixes
from ..solver.policy_file import write_policy
from ..solver.progress import Progress
from .view import View, Views

# How many states' plans `Player.entries` keeps before it starts afresh.
_CACHE_SIZE = 20_000


def playable(chances: Floats, legal: Bools) -> Floats:
    """[view, choice] The mixes with each barred choice's chance shared evenly among the legal ones.

    The environments replace a barred choice in the same way.
    """
    if legal.all():
        return chances
    spare = (chances * ~legal).sum(axis=1, keepdims=True) / legal.sum(axis=1, keepdims=True)
    return (chances + spare) * legal


def opens_with(duel: Duel) -> Bools:
    """[choice, opening] Whether a choice opens with a move. A mix times this is the mix of its openings."""
    return duel.choice_moves[:, :1] == np.arange(len(duel.openings))


def state_in_row(player: "Player", life_b: Any, memory: Any, stage: Any) -> Any:
    """The number of a state in a player's rows. Given arrays, it numbers many."""
    return ((life_b - 1) * player.memories + memory) * player.duel.odds.stages + stage


class Player(ABC):
    """An agent for one side of one duel, as `make_agent` gives it.

    Attributes:
        name: What reports call it.
        duel: What it plays.
        side: 0 for A and 1 for B.
        memories: The number of states of its finite memory. Each duel starts in state 0.
        watches: Whether it has an unbounded memory, which `observe` feeds.
    """

    memories = 1
    watches = False

    def __init__(self, name: str, duel: Duel, side: int) -> None:
        self.name = name
        self.duel = duel
        self.side = side
        self._entries: dict[tuple[Position, int], list[Entry]] = {}

    def __repr__(self) -> str:
        return f"<Agent {self.name}, as {SIDES[self.side].upper()}: {self.duel.names[self.side]}>"

    # Choosing.

    def mix(self, view: View) -> Floats:
        """The chance of each choice, in the order of `view.choices`.

        Raises:
            InputError: The view is of another duel or seat, or cannot arise.
        """
        if (view.duel, view.side) != (self.duel, self.side):
            raise InputError(
                f"agent {self.name}: that view is of another duel or seat. Make an agent for it."
            )
        if view.memory not in range(self.memories):
            raise InputError(f"agent {self.name}: that view's memory is not from 0 to {self.memories - 1}.")
        return self.mix_batch(Views.of([view]))[0]

    @abstractmethod
    def mix_batch(self, views: Views) -> Floats:
        """[view, choice] The chance of each choice, in each of many views of this duel and seat."""

    def plans(self, views: Views) -> Mixes:
        """Its whole plan for each view's round: with the guess, the move named and both answers' mixes."""
        chances, naming = self.mix_batch(views), views.naming
        state, choice = np.nonzero(chances * ~naming[:, None])
        plain = state, np.full_like(state, NO_GUESS), choice, chances[state, choice]
        if not naming.any():
            return Mixes.of(len(views), *plain)
        guessing = self._after_guesses(views, np.flatnonzero(naming), chances[naming])
        columns: list[Any] = [np.append(*pair) for pair in zip(plain, guessing, strict=True)]
        return Mixes.of(len(views), *columns)

    def _after_guesses(self, views: Views, places: Ints, chances: Floats) -> tuple[Ints, Ints, Ints, Floats]:
        """The state, branch, choice and chance of each entry, where it names a move with these chances."""
        branches = np.arange(NO_GUESS + 1, branch_count(len(self.duel.guesses)))
        # [place, branch] The chance of naming the branch's move.
        named = (chances @ opens_with(self.duel))[:, guess_of(branches)]
        place, column = np.nonzero(named)
        state, branch = places[place], branches[column]
        answered = self.mix_batch(views.take(state, branch)) * named[place, column, None]
        entry, choice = np.nonzero(answered)
        return state[entry], branch[entry], choice, answered[entry, choice]

    @cached_property
    def _naming_choices(self) -> Ints:
        """[stage, guess] The choice that names a move: one that opens with it, and is legal if any is.

        Among those, the choice that plays the same move throughout is preferred.
        """
        moves = self.duel.choice_moves
        is_one_move = (moves == moves[:, :1]).all(axis=1)
        preference = 1 + 2 * self.duel.odds.legal[self.side] + is_one_move
        return (preference[:, :, None] * opens_with(self.duel)).argmax(axis=1)

    def _as_played(self, chances: Floats, views: Views) -> Floats:
        """A network's chances as the environments play them. A barred choice still names its guess."""
        legal = views.legal
        if legal.all():
            return chances
        mixes = playable(chances, legal)
        if len(rows := np.flatnonzero(views.naming)):
            mixes[rows] = chances[rows] * legal[rows]
            barred = (chances[rows] * ~legal[rows]) @ opens_with(self.duel)
            mixes[rows[:, None], self._naming_choices[views.stage[rows]]] += barred
        return mixes

    def entries(self, view: View) -> list[Entry]:
        """`plans` for one view, as a list of entries. They are cached, unless the agent watches."""
        key = view.position, view.memory
        if self.watches or key not in self._entries:
            if len(self._entries) >= _CACHE_SIZE:
                self._entries.clear()
            self._entries[key] = self._plans_at(view).entries()
        return self._entries[key]

    def _plans_at(self, view: View) -> Mixes:
        return self.plans(Views.of([view]))

    def row(self, life_a: int) -> Mixes:
        """Its plans wherever A has this life, in the order of `row_views`."""
        return self.plans(self.row_views(life_a))

    def row_views(self, life_a: int) -> Views:
        """Every state with this life of A, by B's life, then memory, then stage."""
        shape = self.duel.life[B], self.memories, self.duel.odds.stages
        cell, memory, stage = np.indices(shape).reshape(3, -1)
        lives = np.full_like(stage, life_a), cell + 1
        return Views(self.duel, self.side, *lives, stage, memory, np.full_like(stage, NO_GUESS))

    # Remembering.

    def remember(self, memory: int, reveal: Reveal) -> int:
        """The finite memory's state after a round."""
        return 0

    @cached_property
    def next_memory(self) -> Ints:
        """[memory, my choice, their choice, dealt, taken] `remember` as a table."""
        choices = range(len(self.duel.choices))
        shape = (self.memories, len(choices), len(choices), 2, 2)
        if self.memories == 1:
            return np.zeros(shape, dtype=np.int64)
        reveals = [Reveal(*seen) for seen in product(choices, choices, (False, True), (False, True))]
        table = [self.remember(memory, reveal) for memory in range(self.memories) for reveal in reveals]
        return np.array(table).reshape(shape)

    def recalled(self, memory: int) -> str:
        """A state of the finite memory, in words."""
        return f"memory {memory}"

    def named(self, guess: int) -> None:  # noqa: B027
        """Be told which move was drawn as its guess in this round, since a reveal does not show that."""

    def observe(self, view: View, reveal: Reveal) -> None:  # noqa: B027
        """Learn how the round that began at `view` was played."""

    def new_duel(self) -> None:  # noqa: B027
        """Be told that a duel begins. What was observed before is kept."""

    def fresh(self) -> "Player":
        """The same agent as it was made, for another duel that is played at the same time."""
        return self

    # Policy files.

    @property
    def gradable(self) -> bool:
        """Whether its memory is small enough for an exact grade and a policy file."""
        return not self.watches and self.memories <= MAX_MEMORIES

    def require_table(self) -> None:
        """Raise InputError if it has too much memory for a policy file."""
        if not self.gradable:
            memory = "an unbounded memory" if self.watches else f"over {MAX_MEMORIES} states of memory"
            raise InputError(f"agent {self.name} has {memory}, so it has no policy file. Leave that out.")

    def write_policy(self, path: str | PathLike[str], *, progress: Progress | None = None) -> None:
        """Write its strategy for the whole duel as CSV.

        Args:
            path: Where to write it.
            progress: Is told how far the work has come.

        Raises:
            InputError: It has too much memory, or the file cannot be written.
        """
        self.require_table()
        next_memory = self.next_memory if self.memories > 1 else None
        write_policy(Path(path), self.duel, {self.side: self.row}, progress, next_memory)


class Unseated(ABC):
    """An agent that makes its own `Player` for whatever duel and side it is given.

    Attributes:
        name: What reports call it.
    """

    def __init__(self, name: str) -> None:
        self.name = self.__name__ = name

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    @abstractmethod
    def seated(self, duel: Duel, side: int) -> Player:
        """The agent on one side of a duel. Raises InputError if it cannot play there."""

    def mix(self, view: View) -> Floats:
        """The chance of each choice. Raises InputError if that depends on earlier rounds."""
        player = self.seated(view.duel, view.side)
        if player.watches:
            raise InputError(f"agent {self.name}: it remembers the duel. Seat it with make_agent first.")
        return player.mix(view)


class PlanPlayer(Player):
    """An agent that makes a whole round's plan at once."""

    @abstractmethod
    def plans(self, views: Views) -> Mixes:
        """Its whole plan for each view's round."""

    def mix_batch(self, views: Views) -> Floats:
        plans = self.plans(views)
        view, branch, choice = plans.states, plans.branch, plans.choice
        asked = views.branch[view]
        is_planned = np.bincount(view, branch == asked, len(views))[view] > 0
        # After a guess that it never names, it plays as it does after that answer to any guess. While it is
        # naming a move, that leaves the entries for "no", whose chances add up to those of the guesses.
        is_used = np.where(is_planned, branch == asked, is_yes(branch) == is_yes(asked))
        naming = views.naming[view]
        if naming.any():
            choice = np.where(naming, self._naming_choices[views.stage[view], guess_of(branch)], choice)
        chances = np.zeros((len(views), len(self.duel.choices)))
        np.add.at(chances, (view, choice), plans.chance * is_used)
        return chances / chances.sum(axis=1, keepdims=True)


class RowPlayer(PlanPlayer):
    """An agent that is a table of plans, held or made a row at a time. Its memory is a table too."""

    @abstractmethod
    def row(self, life_a: int) -> Mixes:
        """Its plans wherever A has this life, in the order of `row_views`."""

    def remember(self, memory: int, reveal: Reveal) -> int:
        return int(self.next_memory[(memory, *map(int, reveal))])

    def plans(self, views: Views) -> Mixes:
        states = state_in_row(self, views.life_b, views.memory, views.stage)
        parts = []
        for life_a in np.unique(views.life_a).tolist():
            places = np.flatnonzero(views.life_a == life_a)
            found = self.row(life_a).take(states[places])
            parts.append((places[found.states], found.branch, found.choice, found.chance))
        return Mixes.of(len(views), *(np.concatenate(column) for column in zip(*parts, strict=True)))

    def _plans_at(self, view: View) -> Mixes:
        life_a, life_b, stage = self.duel.locate(view.position)
        return self.row(life_a).only(state_in_row(self, life_b, view.memory, stage))
