"""What a duelist may know when choosing. It never holds the opponent's choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.odds import Bools, Ints
from ..rules.position import SIDES, A, Position
from ..solver.branches import NO_GUESS, branch_of, guess_of, is_yes


def own_lead(duel: Duel, position: Position, side: int) -> int:
    """By how much a side leads, in whatever the game counts besides life. It is 0 in a game with no lead."""
    lead = duel.lead(position) or 0
    return lead if side == A else -lead


@dataclass(frozen=True)
class View:
    """One choice to make. A guesser chooses twice: first while `naming`, and then with an `answer`.

    Attributes:
        duel: Both sheets and the rules.
        side: 0 for A and 1 for B.
        position: All that is public, in the game's own fields, which `duel.start` has too.
        guess: The number of the move that I named, or None until I have.
        answer: Whether their choice opens with that move, or None until I have named one.
        memory: The state of my finite memory, if I have one.
    """

    duel: Duel = field(repr=False)
    side: int
    position: Position
    guess: int | None = None
    answer: bool | None = None
    memory: int = 0

    @property
    def hp(self) -> int:
        """My hit points, touches left or bouts left to lose. It is 1 in a game that counts none of these."""
        return self.duel.meter.read(self.position)[self.side]

    @property
    def their_hp(self) -> int:
        """The opponent's `hp`."""
        return self.duel.meter.read(self.position)[1 - self.side]

    @property
    def lead(self) -> int:
        """My lead, such as my hits or points less theirs. It is 0 in a game that has none."""
        return own_lead(self.duel, self.position, self.side)

    @property
    def naming(self) -> bool:
        """Whether I must now name a move. The move that my choice opens with is then my guess."""
        return self.duel.guesser(self.position) == self.side and self.guess is None

    @property
    def they_guess(self) -> bool:
        """Whether the opponent holds the guess."""
        return self.duel.guesser(self.position) == 1 - self.side

    @property
    def choices(self) -> tuple[str, ...]:
        """The names of all the choices, in the order of a mix."""
        return self.duel.choices

    @property
    def legal(self) -> tuple[str, ...]:
        """The names of the choices that I may make here."""
        return tuple(self.choices[choice] for choice in self.duel.legal(self.position, self.side))

    def __str__(self) -> str:
        duel = self.duel
        parts = [f"side {SIDES[self.side]}"]
        if duel.meter.fields:
            count_a, count_b = duel.meter.read(self.position)
            parts.append(f"{duel.meter.unit} {count_a},{count_b}")
        for column in duel.columns:
            if cell := column.write(getattr(self.position, column.name)):
                parts.append(f"{column.name} {cell}")
        if self.guess is not None:
            parts.append(f"guess {duel.guesses[self.guess]}, answer {'yes' if self.answer else 'no'}")
        if self.memory:
            parts.append(f"memory {self.memory}")
        return ", ".join(parts)


@dataclass(frozen=True, eq=False)
class Views:
    """Many choices of one side in one duel, as arrays with an item for each. It is a sequence of `View` too.

    Attributes:
        duel: Both sheets and the rules.
        side: 0 for A and 1 for B.
        life_a: What A can still lose, such as hit points less `yield_at`.
        life_b: What B can still lose.
        stage: The rest of the position, as its place in `duel.stages`.
        memory: The state of my finite memory.
        branch: The guess and its answer, as `solver/branches.py` numbers them.
    """

    duel: Duel
    side: int
    life_a: Ints
    life_b: Ints
    stage: Ints
    memory: Ints
    branch: Ints

    @classmethod
    def of(cls, views: Sequence[View]) -> "Views":
        """Make a batch of some views.

        Raises:
            InputError: There are none, they are of several sides or duels, or one of them cannot arise.
        """
        if not views or any((view.duel, view.side) != (views[0].duel, views[0].side) for view in views):
            raise InputError("a batch is one or more views of one side of one duel. Make a batch for each.")
        branches = [_branch(view) for view in views]
        rows = [
            (*view.duel.locate(view.position), view.memory, branch)
            for view, branch in zip(views, branches, strict=True)
        ]
        return cls(views[0].duel, views[0].side, *np.array(rows, dtype=np.int64).T)

    def __len__(self) -> int:
        return len(self.stage)

    def __getitem__(self, index: int) -> View:
        position = self.duel.position(int(self.life_a[index]), int(self.life_b[index]), self.stage[index])
        branch = int(self.branch[index])
        guess, answer = (None, None) if branch == NO_GUESS else (guess_of(branch), is_yes(branch))
        return View(self.duel, self.side, position, guess, answer, int(self.memory[index]))

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))

    def take(self, places: Ints | Bools, branch: Ints | None = None) -> "Views":
        """The views at these places. If `branch` is given, it replaces their own."""
        arrays = (self.life_a, self.life_b, self.stage, self.memory, self.branch)
        taken = Views(self.duel, self.side, *(array[places] for array in arrays))
        return taken if branch is None else replace(taken, branch=branch)

    @property
    def hp(self) -> Ints:
        """Each view's `hp`."""
        return self._count(self.side)

    @property
    def their_hp(self) -> Ints:
        """Each view's `their_hp`."""
        return self._count(1 - self.side)

    @cached_property
    def lead(self) -> Ints:
        """Each view's `lead`."""
        by_stage = np.array([own_lead(self.duel, stage, self.side) for stage in self.duel.stages])
        return by_stage[self.stage]

    @property
    def naming(self) -> Bools:
        """True where I must now name a move."""
        return (self.duel.odds.guesser[self.stage] == self.side) & (self.branch == NO_GUESS)

    @property
    def they_guess(self) -> Bools:
        """True where the opponent holds the guess."""
        return self.duel.odds.guesser[self.stage] == 1 - self.side

    @property
    def guess(self) -> Ints:
        """The number of the move that I named, or -1."""
        return guess_of(self.branch)

    @property
    def answer(self) -> Bools:
        """True where I named a move and their choice opens with it."""
        return is_yes(self.branch)

    @property
    def legal(self) -> Bools:
        """[view, choice] Whether I may make a choice."""
        return self.duel.odds.legal[self.side, self.stage]

    def _count(self, side: int) -> Ints:
        life = self.life_a if side == A else self.life_b
        return life + self.duel.meter.out_at[side]


def _branch(view: View) -> int:
    if view.guess is None and view.answer is None:
        return NO_GUESS
    holds_guess = view.duel.guesser(view.position) == view.side
    if (
        view.guess is None
        or view.answer is None
        or not holds_guess
        or view.guess not in range(len(view.duel.guesses))
    ):
        raise InputError("guess and answer: give both, with a move's number, and only to the guesser.")
    return branch_of(view.guess, bool(view.answer))
