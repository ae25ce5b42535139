"""What a duelist may know when choosing. It never holds the other's script or card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.odds import Bools, Ints
from ..rules.position import SIDES, A, B, Position
from ..solver.branches import NO_GUESS, branch_of, guess_of, is_yes


@dataclass(frozen=True)
class View:
    """One choice to make. A guesser chooses twice: first `naming`, and then with an `answer`."""

    duel: Duel = field(repr=False)
    """Both sheets and the rules."""
    side: int
    """0 for A and 1 for B."""
    position: Position
    guess: int | None = None
    """The number of the move that I named, once I have."""
    answer: bool | None = None
    """Whether that move opens their script."""
    memory: int = 0
    """For an agent with a finite memory: its state."""

    @property
    def hp(self) -> int:
        return self.position.hp[self.side]

    @property
    def their_hp(self) -> int:
        return self.position.hp[1 - self.side]

    @property
    def lead(self) -> int:
        """Flurry: my hits less theirs."""
        return self.position.lead * (1 - 2 * self.side)

    @property
    def naming(self) -> bool:
        """Whether I must now name a move. The first move of the script that I choose is my guess."""
        return self.position.guesser == SIDES[self.side] and self.guess is None

    @property
    def they_guess(self) -> bool:
        return self.position.guesser == SIDES[1 - self.side]

    @property
    def choices(self) -> tuple[str, ...]:
        """The names of all scripts or cards, in the order of a mix."""
        return self.duel.choices

    @property
    def legal(self) -> tuple[str, ...]:
        """Those that I may play: all but my spent cards."""
        spent = self.position.spent[self.side]
        return tuple(name for choice, name in enumerate(self.choices) if choice not in spent)

    def __str__(self) -> str:
        at = self.position
        parts = [f"side {SIDES[self.side]}", f"{self.duel.meter.unit} {at.hp_a},{at.hp_b}"]
        if self.duel.variant == "flurry":
            parts.append(f"lead {at.lead}")
            if at.spent_a:
                parts.append(
                    "spent " + ",".join("+".join(self.choices[c] for c in cards) for cards in at.spent)
                )
        else:
            parts.append(f"guesser {at.guesser}")
        if self.guess is not None:
            parts.append(f"guess {self.duel.guesses[self.guess]}, answer {'yes' if self.answer else 'no'}")
        return ", ".join(parts + ([f"memory {self.memory}"] if self.memory else []))


@dataclass(frozen=True, eq=False)
class Views:
    """Many choices of one side in one duel, as arrays. It is also a sequence of `View`."""

    duel: Duel
    side: int
    life_a: Ints
    """Hit points left to lose: less `yield_at`."""
    life_b: Ints
    stage: Ints
    """The place in `duel.stages`."""
    memory: Ints
    branch: Ints
    """0 before any answer; 1 + 2g after a yes to move g, and 2 + 2g after a no."""

    @classmethod
    def of(cls, views: Sequence[View]) -> "Views":
        """Views of one side of one duel, as a batch."""
        if not views or any((v.duel, v.side) != (views[0].duel, views[0].side) for v in views):
            raise InputError("a batch is one or more views of one side of one duel. Make a batch for each.")
        for v in views:
            named = v.position.guesser == SIDES[v.side] and v.guess in range(len(v.duel.guesses))
            if (v.guess is not None or v.answer is not None) and (not named or v.answer is None):
                raise InputError(
                    "guess and answer: give both, with a move's number, and only to the guesser."
                )
        rows = [
            (
                *v.duel.locate(v.position),
                v.memory,
                NO_GUESS if v.guess is None else branch_of(v.guess, bool(v.answer)),
            )
            for v in views
        ]
        return cls(views[0].duel, views[0].side, *np.array(rows, dtype=np.int64).T)

    def __len__(self) -> int:
        return len(self.stage)

    def __getitem__(self, index: int) -> View:
        position = self.duel.position(int(self.life_a[index]), int(self.life_b[index]), self.stage[index])
        branch = int(self.branch[index])
        told = (None, None) if branch == NO_GUESS else (guess_of(branch), is_yes(branch))
        return View(self.duel, self.side, position, *told, int(self.memory[index]))

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))

    def take(self, places: Ints | Bools, branch: Ints | None = None) -> "Views":
        """Some of these views, if `branch` is given with those answers."""
        arrays = (self.life_a, self.life_b, self.stage, self.memory, self.branch)
        taken = Views(self.duel, self.side, *(array[places] for array in arrays))
        return taken if branch is None else replace(taken, branch=branch)

    @property
    def hp(self) -> Ints:
        return (self.life_a, self.life_b)[self.side] + self.duel.meter.out_at[self.side]

    @property
    def their_hp(self) -> Ints:
        return (self.life_b, self.life_a)[self.side] + self.duel.meter.out_at[1 - self.side]

    @cached_property
    def lead(self) -> Ints:
        return np.array([at.lead for at in self.duel.stages])[self.stage] * (1 - 2 * self.side)

    @property
    def naming(self) -> Bools:
        return (self.duel.odds.guesser[self.stage] == self.side) & (self.branch == NO_GUESS)

    @property
    def they_guess(self) -> Bools:
        return self.duel.odds.guesser[self.stage] == (B if self.side == A else A)

    @property
    def guess(self) -> Ints:
        """The move that I named, or -1."""
        return guess_of(self.branch)

    @property
    def answer(self) -> Bools:
        """True where I named a move and it opens their script."""
        return is_yes(self.branch)

    @property
    def legal(self) -> Bools:
        """[view, choice]"""
        return self.duel.odds.legal[self.side, self.stage]
