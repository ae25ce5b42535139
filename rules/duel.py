"""A duel as the rest of Touché uses it: a game's declarations, and all that follows from them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, product
from typing import Any, Self

import numpy as np

from .dice import Dice
from .errors import InputError, located
from .features import Features
from .game import Game
from .guide import Guide
from .moves import SEPARATOR
from .odds import Bools, Derived, Ints, Odds
from .odds.deriving import derive_odds
from .odds.graph import GraphOdds
from .odds.limits import MAX_CHOICES
from .position import DRAW, LOSS, SIDES, WIN, A, B, Position
from .sheet import Sheet
from .text import listed
from .words import Words

_MOST_LISTED = 6
# `goes_together` is asked about so many sets of moves at most.
_MOST_COMBINATIONS = 10**6


class Duel(Game):
    """Two sheets and the rules that they fight by. A game is a subclass, which fills in what `Game` declares.

    No game overrides the members here. A duel never changes, and two that are alike are equal.
    """

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Duel) or type(self) is not type(other):
            return False
        return (self.sheets, self.rules) == (other.sheets, other.rules)

    def __hash__(self) -> int:
        return hash((self.variant, self.a.name, self.b.name, self.stats, self.rules))

    def __repr__(self) -> str:
        return f"<Duel of {self.variant}: {self.names[A]} against {self.names[B]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Tables that were worked out are left behind, as they are quicker to make again than to send.
        return type(self), (self.a, self.b, self.rules)

    # The duelists and the rules.

    @property
    def sheets(self) -> tuple[Sheet, Sheet]:
        """A's sheet and B's."""
        return self.a, self.b

    @property
    def names(self) -> tuple[str, str]:
        """The duelists' names, told apart if they are the same."""
        if self.a.name == self.b.name:
            return f"{self.a.name} (A)", f"{self.b.name} (B)"
        return self.a.name, self.b.name

    def with_rules(self, **changes: Any) -> Self:
        """The same duel with some rules changed. A wrong key or value raises InputError."""
        return replace(self, rules=self.rules.changed(**changes))

    def with_stats(self, side: int, **changes: Any) -> Self:
        """The same duel with some of a side's `Stats` changed. A wrong key or value raises InputError."""
        with located(self.sheets[side].name):
            stats = self.stats[side].changed(**changes)
        sheet = self.sheets[side].changed(**{name: getattr(stats, name) for name in changes})
        return replace(self, **{SIDES[side]: sheet})

    @cached_property
    def words(self) -> Words:
        """How this duel is told."""
        return self.Words(self)

    @cached_property
    def guide(self) -> Guide:
        """How this duel's rules are explained."""
        return self.Guide(self)

    @cached_property
    def features(self) -> Features:
        """What a network sees of this duel."""
        return self.Features(self)

    # The choices.

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The name of each choice, in the order of their numbers. The last slot changes fastest.

        Raises:
            InputError: There are too many.
        """
        count, choices = math.prod(len(slot.moves) for slot in self.slots), ()
        if count <= _MOST_COMBINATIONS:
            every = product(*(slot.names for slot in self.slots))
            choices = tuple(SEPARATOR.join(moves) for moves in every if self.goes_together(moves))
            count = len(choices)
        if not 0 < count <= MAX_CHOICES:
            raise InputError(f"slots: they make {count:,} choices. Give from 1 to {MAX_CHOICES}.")
        return choices

    @cached_property
    def choice_moves(self) -> Ints:
        """[choice, slot] The number of the move that fills each slot."""
        numbers = [{name: number for number, name in enumerate(slot.names)} for slot in self.slots]
        return np.array(
            [
                [in_slot[name] for in_slot, name in zip(numbers, choice.split(SEPARATOR), strict=True)]
                for choice in self.choices
            ]
        )

    @property
    def openings(self) -> tuple[str, ...]:
        """The names of the moves that a choice can open with."""
        return self.slots[0].names

    def opening_of(self, choice: int) -> int:
        """The number of the move that a choice opens with."""
        return int(self.choice_moves[choice, 0])

    @cached_property
    def beats(self) -> Bools:
        """[opening, their opening] Whether the one move beats the other."""
        return np.array([[name in move.beats for name in self.openings] for move in self.slots[0].moves])

    def answer(self, guess: int, choice: int) -> bool:
        """Whether a choice opens with the move that a guess names."""
        return self.opening_of(choice) == guess

    def legal(self, position: Position, side: int) -> list[int]:
        """The numbers of the choices that a side may make."""
        return [number for number, is_legal in enumerate(self.legal_mask(position, side)) if is_legal]

    def legal_mask(self, position: Position, side: int) -> tuple[bool, ...]:
        """For each choice, whether a side may make it. Raises InputError if it may make none."""
        legal = tuple([not self.barred(position, side, choice) for choice in self.choices])
        if not any(legal):
            raise InputError(f"barred: it leaves {self.names[side]} no choice at {position}. Allow one.")
        return legal

    def meetings(self, choices: Sequence[int]) -> list[tuple[str, str]]:
        """For each exchange, the moves that A's choice and B's bring to it, as `play` takes them."""
        return list(zip(self._by_exchange[choices[A]], self._by_exchange[choices[B]], strict=True))

    @cached_property
    def exchange_moves(self) -> list[tuple[str, ...]]:
        """For each exchange, the names of the moves that a side can bring to it."""
        return [tuple(dict.fromkeys(names)) for names in zip(*self._by_exchange, strict=True)]

    @cached_property
    def exchange_move_numbers(self) -> Ints:
        """[choice, exchange] The place in `exchange_moves` of the move that a choice brings."""
        return np.array([list(map(tuple.index, self.exchange_moves, moves)) for moves in self._by_exchange])

    @cached_property
    def _by_exchange(self) -> list[tuple[str, ...]]:
        places = range(len(self.slots))
        groups = [list(group) for _, group in groupby(places, lambda place: self.slots[place].exchange)]
        return [
            tuple(SEPARATOR.join(moves[place] for place in group) for group in groups)
            for moves in (choice.split(SEPARATOR) for choice in self.choices)
        ]

    # The odds, and how they number the positions. The package `odds` explains the terms.

    @cached_property
    def _derived(self) -> Derived:
        with located(self.variant):
            fast = self.fast_odds() if "fast_odds" in vars(type(self)) else None
            return fast or derive_odds(self)

    @property
    def odds(self) -> Odds:
        """The exact odds of a round. Raises InputError if the game is too large, or is faulty."""
        return self._derived.odds

    @property
    def has_partial_wins(self) -> bool:
        """Whether a win can score less than 1, so that a value is no chance of winning."""
        odds = self.odds
        return isinstance(odds, GraphOdds) and not np.isin(odds.ending_score, (LOSS, DRAW, WIN)).all()

    @property
    def phases(self) -> tuple[Position, ...]:
        """For each phase, the position in which its rounds begin, with both counts of life at 0."""
        return self._derived.phases

    @property
    def stages(self) -> tuple[Position, ...]:
        """For each stage, the position in which the sides choose, with both counts of life at 0."""
        return self._derived.stages

    @property
    def life(self) -> tuple[int, int]:
        """Each side's life at the start."""
        return self.meter.life

    def blow(self, side: int) -> Dice:
        """What one of a side's blows takes from the other's life."""
        return self.odds.blow_dice[side]

    def position(self, life_a: int, life_b: int, stage: int) -> Position:
        """The position of a state. It is the inverse of `locate`."""
        out_at = self.meter.out_at
        return self.meter.put(self.stages[stage], (life_a + out_at[A], life_b + out_at[B]))

    def locate(self, position: Position) -> tuple[int, int, int]:
        """Both lives and the stage of a position where the sides choose. InputError if there is none such."""
        return *self._lives(position), self._number(position, self._stage_numbers)

    def locate_phase(self, position: Position) -> tuple[int, int, int]:
        """Both lives and the phase of a position, whatever `begin` has drawn. InputError if none fits."""
        return *self._lives(position), self._number(self.undrawn(position), self._phase_numbers)

    def undrawn(self, position: Position) -> Position:
        """A position as it was before `begin`."""
        if self.drawn is None:
            return position
        return position._replace(**{self.drawn: getattr(self.start, self.drawn)})

    def _lives(self, position: Position) -> tuple[int, int]:
        meter = self.meter
        counts = meter.read(position)
        for side in (A, B):
            low, high = meter.out_at[side] + 1, meter.full[side]
            if not low <= counts[side] <= high:
                more = ", or start with more (--hp)" if meter.is_on_sheet else ""
                raise InputError(
                    f"{meter.fields[side]}: {self.names[side]} cannot be fighting with {counts[side]} "
                    f"{meter.unit}. Give {low} to {high}{more}."
                )
        return counts[A] - meter.out_at[A], counts[B] - meter.out_at[B]

    def _number(self, position: Position, numbers: dict[Position, int]) -> int:
        number = numbers.get(self.meter.put(position, (0, 0)))
        if number is None:
            raise InputError(
                f"that position cannot arise under these rules. {self._what_can_arise(position)}"
            )
        return number

    def _what_can_arise(self, position: Position) -> str:
        """The values that the first wrong column can have, given the columns before it."""
        fitting = self.stages
        for column in self.columns:
            values = sorted({getattr(stage, column.name) for stage in fitting})
            given = getattr(position, column.name)
            if given not in values:
                texts = [column.write(value) or "none" for value in values]
                choice = (
                    f"from {texts[0]} to {texts[-1]}" if len(texts) > _MOST_LISTED else listed(texts, "or")
                )
                return f"Here {column.name} is {choice}."
            fitting = [stage for stage in fitting if getattr(stage, column.name) == given]
        return "Give one in which a round begins."

    @cached_property
    def _stage_numbers(self) -> dict[Position, int]:
        return {stage: number for number, stage in enumerate(self.stages)}

    @cached_property
    def _phase_numbers(self) -> dict[Position, int]:
        return {self.undrawn(phase): number for number, phase in enumerate(self.phases)}
