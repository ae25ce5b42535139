"""The rule keys of both games: their defaults and the values that they take."""

from collections.abc import Mapping
from dataclasses import dataclass

from . import fields
from .errors import InputError
from .moves import MOVES, Move, read_moves
from .sheet import MAX_HP

MAX_BOUTS = 99
MAX_CARD_BONUS = 100


def _read_bouts(value: object) -> int:
    bouts = fields.whole(1, MAX_BOUTS)(value)
    if bouts % 2 == 0:
        raise InputError(f"{bouts} is even. Give an odd number, such as {bouts + 1}.")
    return bouts


def _read_card_bonus(value: object) -> tuple[int, ...]:
    bonuses = [value] if isinstance(value, int) else fields.items(value)
    if len(bonuses) != 3:
        raise InputError("it needs three numbers, for Strike, Grapple and Deflect. Write them as 3,2,1.")
    return tuple(fields.whole(0, MAX_CARD_BONUS)(bonus) for bonus in bonuses)


def _read_guess(value: object) -> str:
    # Spreadsheets and YAML turn `off` into false.
    return "off" if value is False else fields.one_of("confirm", "off")(value)


_FLURRY: Mapping[str, fields.Reader] = {
    "fumbles": fields.one_of("each", "once", "net"),
    "ties": fields.one_of("replay", "cards"),
    "end": fields.one_of("bouts", "hp"),
    "bouts": _read_bouts,
    "damage": fields.optional(fields.one_of("none", "effort", "margin", "coup")),
    "cards": fields.one_of("reusable", "spent"),
    "card_bonus": _read_card_bonus,
}

_DUELIST: Mapping[str, fields.Reader] = {
    "hit": fields.one_of("exceed", "meet"),
    "hit_needs_pass": fields.truth,
    "naturals": fields.truth,
    "counter_blocks": fields.truth,
    "guess": _read_guess,
    "end": fields.one_of("hp", "touches"),
    "touches": fields.whole(1, MAX_HP),
    "prime_base": fields.whole(0, 100),
    "other_base": fields.whole(0, 100),
    "moves": read_moves,
}

RULE_READERS = {"flurry": _FLURRY, "duelist": _DUELIST}
"""For each game, the reader of each of its keys."""


@dataclass(frozen=True)
class FlurryRules:
    fumbles: str = "each"
    ties: str = "replay"
    end: str = "bouts"
    bouts: int = 3
    damage: str | None = None
    """Left out, it is `effort` with `end=hp` and `none` otherwise."""
    cards: str = "reusable"
    card_bonus: tuple[int, ...] = (2, 2, 2)

    def __post_init__(self) -> None:
        fields.read_fields(self, _FLURRY)
        if self.damage is None:
            object.__setattr__(self, "damage", "effort" if self.end == "hp" else "none")
        if self.end == "hp" and self.damage not in ("effort", "margin"):
            raise InputError(f"damage: with end=hp, '{self.damage}' ends no duel. Use effort or margin.")


@dataclass(frozen=True)
class DuelistRules:
    hit: str = "exceed"
    hit_needs_pass: bool = False
    naturals: bool = False
    counter_blocks: bool = False
    guess: str = "confirm"
    end: str = "hp"
    touches: int = 1
    prime_base: int = 12
    other_base: int = 18
    moves: tuple[Move, ...] = MOVES

    def __post_init__(self) -> None:
        fields.read_fields(self, _DUELIST)
