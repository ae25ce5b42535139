"""A character, as either game sees them."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from . import fields
from .dice import Dice, parse_dice
from .errors import InputError, located

MAX_HP = 1000
MAX_FLURRY_DICE = 20
FLURRY_HP = 10

_FULL_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITIES = tuple(name[:3] for name in _FULL_NAMES)

# The lowest score of each modifier from -4 to +6.
_MODIFIER_STEPS = (1, 2, 4, 6, 9, 13, 16, 18, 20, 22, 24)


class Abilities(NamedTuple):
    str: "Score" = 10
    dex: "Score" = 10
    con: "Score" = 10
    int: "Score" = 10
    wis: "Score" = 10
    cha: "Score" = 10


Score = int  # inside Abilities, `int` is the name of a field


def modifier(score: int) -> int:
    return bisect_right(_MODIFIER_STEPS, score) - 5


def short_ability(name: object) -> str:
    word = fields.key_of(name)
    return word[:3] if word in _FULL_NAMES else word


def read_ability(name: object) -> str:
    return fields.one_of(*ABILITIES)(short_ability(name))


def _read_primes(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(read_ability(name) for name in fields.items(value)))


def _read_abilities(value: object) -> Abilities:
    scores = fields.table(
        value._asdict() if isinstance(value, Abilities) else value, ABILITIES, short_ability
    )
    for ability, score in scores.items():
        with located(ability):
            scores[ability] = fields.whole(1, 25)(score)
    return Abilities(**scores)


_READERS: Mapping[str, fields.Reader] = {
    "name": fields.line_of_text,
    "hp": fields.optional(fields.whole(1, MAX_HP)),
    "ac": fields.optional(fields.whole(0, 100)),
    "bth": fields.optional(fields.whole(0, 100)),
    "damage": fields.optional(parse_dice),
    "primes": _read_primes,
    "abilities": _read_abilities,
    "yield_at": fields.whole(0, MAX_HP - 1),
    "dice": fields.whole(1, MAX_FLURRY_DICE),
    "effort": parse_dice,
}
SHEET_KEYS = tuple(_READERS)


@dataclass(frozen=True)
class Sheet:
    """A duelist. The Duelist needs `hp`, `ac`, `bth` and `damage`; Flurry needs nothing.

    Values may be given as a file gives them: dice as text, abilities as a mapping.
    """

    name: str = "Duelist"
    hp: int | None = None
    ac: int | None = None
    bth: int | None = None
    damage: Dice | str | None = None
    primes: tuple[str, ...] = ()
    abilities: Abilities | Mapping[str, int] = field(default_factory=Abilities)
    yield_at: int = 0
    dice: int = 3
    effort: Dice | str = "1d6"
    source: str = field(default="", compare=False, repr=False)
    """Where the sheet was read from, for messages."""

    def __post_init__(self) -> None:
        fields.read_fields(self, _READERS)
        if self.hp is not None and self.yield_at >= self.hp:
            raise InputError(f"yield_at: {self.yield_at} is not below hp. Give 0 to {self.hp - 1}.")

    def modifier(self, ability: str) -> int:
        return modifier(getattr(self.abilities, ability))
