"""Meters: the ways in which a duel can count what each side has left to lose.

A position holds the count in two fields, such as `hp_a` and `hp_b`. A side is out when its count falls to
`out_at`, and its **life** is the count less that. The solver, the observations and the page's map are laid
out by the two lives. A meter also has the words for them, so that nothing else need ask what is counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from . import fields
from .errors import InputError, located
from .odds.tracing import TracedLife
from .position import SIDES, A, B, Position
from .text import capital, counted, plural

Pair = tuple[int, int]


@dataclass(frozen=True)
class Meter:
    """Hit points, or anything that is counted like them.

    Attributes:
        full: Each side's count at the start.
        out_at: Each side is out at so many or fewer.
        field: The position's two fields are this with `_a` and `_b`.
        unit: What follows a number of them.
        noun: Their full name.
    """

    full: Pair
    out_at: Pair = (0, 0)
    field: str = "hp"
    unit: str = "hp"
    noun: str = "hit points"

    # Whether the count at the start is the sheet's key of the same name as `field`.
    is_on_sheet: ClassVar[bool] = True
    # Whether a game master may set the count in the middle of a duel.
    is_adjustable: ClassVar[bool] = True

    @property
    def life(self) -> Pair:
        """Each side's life at the start."""
        return self.full[A] - self.out_at[A], self.full[B] - self.out_at[B]

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """The names of the position's fields that hold the count."""
        return f"{self.field}_a", f"{self.field}_b"

    def read(self, position: Position) -> Pair:
        """Each side's count. It can be below 0 once the duel is over."""
        a, b = self.fields
        return getattr(position, a), getattr(position, b)

    def put(self, position: Position, counts: Sequence[Any]) -> Position:
        """The position with other counts."""
        return position._replace(**dict(zip(self.fields, counts, strict=False)))

    def is_out(self, position: Position, side: int) -> bool:
        """Whether a side has no life left."""
        count = self.read(position)[side]
        return count.is_out if isinstance(count, TracedLife) else count <= self.out_at[side]

    def fell(self, before: Position, after: Position) -> tuple[bool, bool]:
        """Whether each side has less life than it had."""
        (had_a, had_b), (a, b) = self.read(before), self.read(after)
        if isinstance(a, TracedLife) and isinstance(b, TracedLife):
            return bool(a.blows), bool(b.blows)
        return a < had_a, b < had_b

    # How files and flags give the count.

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of a policy file's columns for the count."""
        return self.fields

    def to_columns(self, counts: Pair) -> tuple[int, ...]:
        """The numbers that stand in `columns`."""
        return counts

    def from_columns(self, numbers: Sequence[int]) -> Pair:
        """The inverse of `to_columns`."""
        return numbers[A], numbers[B]

    def asked(self, hp: object, score: object) -> Pair:
        """The counts that a user asks about, by `hp` or by `score`. With neither, those at the start.

        Raises:
            InputError: The numbers are wrong, or are of the kind that this meter does not count.
        """
        if score is not None:
            raise InputError(
                f"score: this duel ends by {self.unit}, not by a score. Give those instead (--at)."
            )
        with located("hp"):
            return self.full if hp is None else fields.pair(fields.whole(-(10**6), 10**6))(hp)

    @property
    def why_no_hit_points(self) -> str:
        """For an error, where hit points were given to a duel that they do not end."""
        return f"hit points end nothing in a duel of {self.noun}."

    # How reports tell it.

    def amount(self, count: int) -> str:
        """A count in words."""
        return f"{count} {self.unit}"

    def left(self, count: int) -> str:
        """A count in words, as what a side still has."""
        return self.amount(count)

    def standing(self, names: Sequence[str], counts: Pair) -> str:
        """Both sides' counts in words."""
        return ", ".join(f"{names[side]} {self.left(max(counts[side], 0))}" for side in (A, B))

    def gauge(self, counts: Pair, side: int) -> tuple[int, int, str]:
        """For a bar on a screen: a side's number, the most that it can be, and the words that follow them."""
        yields = f", yields at {self.out_at[side]}" if self.out_at[side] else ""
        return max(counts[side], 0), self.full[side], self.unit + yields

    def axis(self, names: Sequence[str], side: int) -> tuple[str, list[int]]:
        """For a map: the title of the axis of a side's life, and the number shown for each life from 1 up."""
        return f"{names[side]}'s {self.noun}", list(range(self.out_at[side] + 1, self.full[side] + 1))

    def band_headings(self) -> tuple[str, str]:
        """For a noble's card: the headings over the foe's life and the noble's own."""
        return f"Foe’s {self.unit}", f"Your {self.unit}"

    def hurt_words(self, side: int) -> tuple[str, str]:
        """What follows "you have" when a side has half of its life or less, and when it has more."""
        half = self.left(self.life[side] // 2 + self.out_at[side])
        return f"{half} or fewer", f"over {half}"


@dataclass(frozen=True)
class Touches(Meter):
    """The hits that a side can still take, whatever their damage."""

    unit: str = "touches"
    noun: str = "touches left"

    is_on_sheet: ClassVar[bool] = False

    @property
    def why_no_hit_points(self) -> str:
        return "hit points end nothing in a duel of touches."

    def amount(self, count: int) -> str:
        return counted(count, "touch")

    def left(self, count: int) -> str:
        return f"{self.amount(count)} left"

    def gauge(self, counts: Pair, side: int) -> tuple[int, int, str]:
        return max(counts[side], 0), self.full[side], self.noun


@dataclass(frozen=True)
class Wins(Meter):
    """A race to so many wins. A side's count is the rounds that it has yet to lose; users see those won."""

    unit: str = "bouts"
    noun: str = "bout"

    is_on_sheet: ClassVar[bool] = False
    is_adjustable: ClassVar[bool] = False

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(f"wins_{side}" for side in SIDES)

    def to_columns(self, counts: Pair) -> tuple[int, ...]:
        return self.full[B] - counts[B], self.full[A] - counts[A]

    def from_columns(self, numbers: Sequence[int]) -> Pair:
        return self.full[A] - numbers[B], self.full[B] - numbers[A]

    def asked(self, hp: object, score: object) -> Pair:
        if hp is not None:
            raise InputError(f"{self.why_no_hit_points} Give the score in {self.unit} (--score).")
        if score is None:
            return self.full
        with located("score"):
            return self.from_columns(fields.pair(fields.whole(0, self.full[A] - 1))(score))

    @property
    def why_no_hit_points(self) -> str:
        return f"hit points end nothing in a duel of {self.unit}."

    def amount(self, count: int) -> str:
        return counted(count, self.noun)

    def standing(self, names: Sequence[str], counts: Pair) -> str:
        won = self.to_columns(counts)
        return f"{names[A]} {won[A]}, {names[B]} {won[B]} (first to {self.amount(self.full[A])})"

    def gauge(self, counts: Pair, side: int) -> tuple[int, int, str]:
        needed = self.full[1 - side]
        return self.to_columns(counts)[side], needed, f"{self.noun if needed == 1 else self.unit} won"

    def axis(self, names: Sequence[str], side: int) -> tuple[str, list[int]]:
        return f"{names[1 - side]}'s {self.unit} won", list(reversed(range(self.full[side])))

    def band_headings(self) -> tuple[str, str]:
        rounds = capital(plural(self.noun))
        return f"{rounds} foe lost", f"{rounds} you lost"

    def hurt_words(self, side: int) -> tuple[str, str]:
        lost = self.life[side] - self.life[side] // 2
        unhurt = f"lost no {self.noun}" if lost == 1 else f"lost under {self.amount(lost)}"
        return f"lost {self.amount(lost)} or more", unhurt


@dataclass(frozen=True)
class NoMeter(Meter):
    """For a game without hit points or the like. Each side has one life, and the game's score ends it."""

    full: Pair = (1, 1)
    unit: str = "none"

    is_on_sheet: ClassVar[bool] = False
    is_adjustable: ClassVar[bool] = False

    @property
    def fields(self) -> tuple[str, ...]:
        return ()

    def read(self, position: Position) -> Pair:
        return self.full

    def put(self, position: Position, counts: Sequence[Any]) -> Position:
        return position

    def is_out(self, position: Position, side: int) -> bool:
        return False

    def fell(self, before: Position, after: Position) -> tuple[bool, bool]:
        return False, False

    def to_columns(self, counts: Pair) -> tuple[int, ...]:
        return ()

    def from_columns(self, numbers: Sequence[int]) -> Pair:
        return self.full

    def asked(self, hp: object, score: object) -> Pair:
        if hp is not None or score is not None:
            raise InputError(f"{self.why_no_hit_points} Give the position by its own fields (--position).")
        return self.full

    @property
    def why_no_hit_points(self) -> str:
        return "this game has no hit points."

    def standing(self, names: Sequence[str], counts: Pair) -> str:
        return ""


@dataclass(frozen=True)
class FixedHitPoints(Meter):
    """Hit points whose start is set by the game or its rules, and not by the sheets' `hp`."""

    is_on_sheet: ClassVar[bool] = False

    @property
    def why_no_hit_points(self) -> str:
        return "this game takes no hit points from a sheet."


@dataclass(frozen=True)
class UnmeteredHitPoints(NoMeter):
    """For `hp_a` and `hp_b` that are plain fields of a position, but still say who is hit and who is out."""

    def is_out(self, position: Position, side: int) -> bool:
        return (position.hp_a, position.hp_b)[side] <= 0

    def fell(self, before: Position, after: Position) -> tuple[bool, bool]:
        return after.hp_a < before.hp_a, after.hp_b < before.hp_b

    @property
    def why_no_hit_points(self) -> str:
        return "this game has no hit points on a meter, but keeps them as plain fields."
