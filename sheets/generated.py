"""A noble made up from a level and a seed."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from ..games.duelist.abilities import ABILITIES, modifier
from ..rules import fields
from ..rules.dice import Dice, parse_dice
from ..rules.errors import located
from ..rules.sheet import Sheet
from .importing.classes_and_weapons import WEAPONS, bonus_to_hit
from .sheet_keys import make_sheet

MAX_LEVEL = 24

T = TypeVar("T")


class _Calling(NamedTuple):
    """What a class gives a noble: its hit die, its first prime, its usual AC and the weapons that suit it."""

    hit_die: int
    prime: str
    armour: int
    weapons: tuple[str, ...]


CALLINGS = {
    "fighter": _Calling(10, "str", 14, ("longsword", "broadsword", "bastard sword")),
    "knight": _Calling(10, "cha", 15, ("longsword", "broadsword")),
    "bard": _Calling(10, "cha", 13, ("rapier", "longsword")),
    "rogue": _Calling(6, "dex", 12, ("rapier", "short sword", "scimitar")),
}
_TITLES = {
    ("Sir", "Lord", "Baron", "Viscount"): "Aldric Bastien Corwin Emeric Florian Gaspard Lucan Osric Tancred",
    ("Dame", "Lady", "Baroness", "Countess"): "Adela Beatrix Celeste Elinor Isaude Maud Odile Sabine Yvaine",
}
_HOUSES = "Ashcombe Belcourt Carrow Darrowmere Everard Falkner Greyle Harcastle Lisle Montrevel Orme Thorne"


class Noble(NamedTuple):
    """A generated character's `sheet`, with the `level`, class and `weapon` that it was made from."""

    sheet: Sheet
    level: int
    class_name: str
    weapon: str


def noble_of_level(level: int | str, seed: int, class_name: str | None = None) -> Noble:
    """Make up a Castles & Crusades noble.

    Args:
        level: From 1 to MAX_LEVEL.
        seed: One seed is one person: at a higher level, only hp, AC and BtH grow.
        class_name: "fighter", "knight", "bard" or "rogue". By default the seed decides.

    Returns:
        The noble, whose sheet serves every bundled game.

    Raises:
        InputError: The level or the class is wrong.
    """
    with located("level"):
        level = fields.whole(1, MAX_LEVEL)(level)
    # Only `random()` is sure to give the same numbers in every version of Python.
    draw = Random(seed).random

    def pick(choices: Sequence[T]) -> T:
        return choices[int(draw() * len(choices))]

    titles, names = pick(list(_TITLES.items()))
    name = f"{pick(titles)} {pick(names.split())} {pick(_HOUSES.split())}"
    # A class is drawn even if one is given, so that the later draws stay the same.
    drawn = pick(list(CALLINGS))
    with located("class"):
        class_name = drawn if class_name is None else fields.one_of(*CALLINGS)(class_name)
    calling = CALLINGS[class_name]
    # Each score is the best three of four d6. The class's prime gets the best, and two other primes the next.
    rolls = [sum(sorted(pick(range(1, 7)) for _ in range(4))[1:]) for _ in ABILITIES]
    order = sorted(ABILITIES, key=lambda ability: (ability != calling.prime, draw()))
    scores = dict(zip(order, sorted(rolls, reverse=True), strict=True))
    weapon = pick(calling.weapons)
    dice = parse_dice(WEAPONS[weapon])
    hit_dice = [calling.hit_die, *(pick(range(1, calling.hit_die + 1)) for _ in range(level - 1))]
    sheet = make_sheet(
        name,
        hp=sum(max(face + modifier(scores["con"]), 1) for face in hit_dice),
        ac=calling.armour + modifier(scores["dex"]) + level // 3,
        bth=bonus_to_hit(class_name, level),
        damage=Dice(dice.groups, dice.modifier + modifier(scores["str"])),
        primes=tuple(ability for ability in ABILITIES if ability in order[:3]),
        abilities=scores,
    )
    return Noble(sheet, level, class_name, weapon)
