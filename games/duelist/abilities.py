"""The six abilities of Castles & Crusades: their names, their scores and their modifiers."""

from bisect import bisect_right
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from ...rules import fields
from ...rules.errors import located
from ...rules.keys import Key

FULL_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITIES = tuple(name[:3] for name in FULL_NAMES)
MAX_SCORE = 25

# The lowest score of each modifier from -4 to +6.
_MODIFIER_STEPS = (1, 2, 4, 6, 9, 13, 16, 18, 20, 22, 24)

# Inside `Abilities`, `int` is the name of a field.
Score = int


class Abilities(NamedTuple):
    """A character's six scores."""

    str: Score = 10
    dex: Score = 10
    con: Score = 10
    int: Score = 10
    wis: Score = 10
    cha: Score = 10


def modifier(score: int) -> int:
    """The modifier of an ability score."""
    return bisect_right(_MODIFIER_STEPS, score) - 5


def short_ability(name: object) -> str:
    """An ability's three letters, if this is its full name. Any other word is only tidied."""
    word = fields.key_of(name)
    return word[:3] if word in FULL_NAMES else word


def read_ability(name: object) -> str:
    """An ability's three letters, from those or its full name. Raises InputError for any other word."""
    return fields.one_of(*ABILITIES)(short_ability(name))


class PrimesKey(Key[tuple[str, ...]]):
    """A list of abilities."""

    is_list = True

    def __init__(self) -> None:
        super().__init__("Primes", (), self._read, meaning="The abilities whose checks are easier.")

    @staticmethod
    def _read(value: object) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(read_ability, fields.items(value))))

    def draw(self, rng: Random) -> tuple[str, ...]:
        return tuple(rng.sample(ABILITIES, rng.choice((0, 2, 3, 3, 3, 6))))


class AbilitiesKey(Key[Abilities]):
    """A table of scores by ability. One that is left out is 10."""

    is_one_line = False
    parts = ABILITIES

    def __init__(self) -> None:
        super().__init__("Abilities", {}, self._read, meaning="A table of the six scores, each from 1 to 25.")

    @staticmethod
    def _read(value: object) -> Abilities:
        scores = fields.table(
            value._asdict() if isinstance(value, Abilities) else value, ABILITIES, short_ability
        )
        for ability, score in scores.items():
            with located(ability):
                scores[ability] = fields.whole(1, MAX_SCORE)(score)
        return Abilities(**scores)

    def record(self, value: Abilities) -> dict[str, Any]:
        return value._asdict()

    def draw(self, rng: Random) -> Abilities:
        return Abilities(*(rng.randint(*rng.choice(((6, 18), (1, MAX_SCORE)))) for _ in ABILITIES))

    def part_named(self, word: object) -> str:
        return short_ability(word)

    def part_steps(self, value: Abilities) -> Iterator[tuple[str, int, Abilities]]:
        # A step is one of the modifier, since a score matters in no other way.
        scores = {modifier(score): score for score in range(1, MAX_SCORE + 1)}
        for ability, score in value._asdict().items():
            step = 1 if modifier(score) + 1 in scores else -1
            yield ability, step, value._replace(**{ability: scores[modifier(score) + step]})
