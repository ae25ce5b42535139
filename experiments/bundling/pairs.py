"""The wider range of duels, which the agent `network` is for. Training and testing use different seeds."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

from ...games.duelist import Duelist
from ...games.duelist.abilities import ABILITIES
from ...games.duelist.keys import DuelistRules
from ...games.flurry import Flurry
from ...games.flurry.keys import FlurryRules
from ...rules.duel import Duel
from ...rules.sheet import Sheet
from ...sheets.sheet_keys import make_sheet

# The least and the most of each.
BTH = (0, 15)
AC = (10, 25)
HP = (3, 60)
DICE = (1, 8)
BONUS = (0, 5)
STAT = (0, 6)
# The most of each in Flurry.
BOUTS = 9
FLURRY_HP = 30

# What the networks say that they were trained for. A rule that is left out was at its default.
RANGES: dict[str, dict[str, list[Any]]] = {
    "duelist": {
        "bth": [*BTH],
        "ac": [*AC],
        "hp": [1, HP[1]],
        "touches": [1, HP[1]],
        "mean damage": [1, 25],
        "prime_base": ["12"],
        "other_base": ["18"],
        "hit": ["exceed", "meet"],
        "hit_needs_pass": ["false", "true"],
        "naturals": ["false", "true"],
        "counter_blocks": ["false", "true"],
        "guess": ["confirm", "off"],
        "end": ["hp", "touches"],
    },
    "flurry": {
        "dice": [*DICE],
        "card_bonus": [*BONUS],
        "bouts": [1, BOUTS // 2 + 1],
        "hp": [1, FLURRY_HP],
        "mean damage": [1, 25],
        "fumbles": ["each", "net", "once"],
        "ties": ["cards", "replay"],
        "end": ["bouts", "hp"],
        "cards": ["reusable", "spent"],
        "stats": ["hits", "off"],
        # Only half of a stat counts, rounded down.
        "stat": [STAT[0], STAT[1] + 1],
    },
}


def _damage(rng: Random) -> str:
    if rng.random() < 0.03:
        return str(rng.choice((1, 1, 2, 3, 5)))
    return f"{rng.choice((1, 1, 1, 1, 2, 2, 3))}d{rng.choice((4, 6, 6, 8, 8, 10, 12))}{rng.randint(-2, 5):+}"


def draw_duelist(rng: Random, most_hp: int = HP[1]) -> Duelist:
    """A random duel of the Duelist with up to `most_hp` a side. In half, both have nearly the same BtH."""
    level = rng.randint(*BTH)
    is_matched = rng.random() < 0.5

    def sheet(name: str) -> Sheet:
        scores = rng.choice(((3, 18), (3, 18), (8, 18), (1, 25)))
        return make_sheet(
            name=name,
            hp=rng.randint(HP[0], most_hp),
            ac=rng.randint(*AC),
            bth=min(max(level + rng.randint(-3, 3), BTH[0]), BTH[1]) if is_matched else rng.randint(*BTH),
            damage=_damage(rng),
            primes=tuple(rng.sample(ABILITIES, rng.choice((2, 2, 3, 3, 3, rng.randint(0, 6))))),
            abilities={ability: rng.randint(*scores) for ability in ABILITIES},
        )

    flags = {key: rng.random() < 0.45 for key in ("hit_needs_pass", "naturals", "counter_blocks")}
    rules = {
        "hit": rng.choice(("exceed", "meet")),
        "guess": rng.choice(("confirm", "confirm", "off")),
        **flags,
    }
    return Duelist(sheet("A"), sheet("B"), DuelistRules(**rules))


def draw_flurry(rng: Random, most_hp: int = FLURRY_HP) -> Flurry:
    """A random Flurry with up to `most_hp` a side, in which both roll about as many dice."""
    dice = rng.choice((3, 3, rng.randint(*DICE)))
    end = rng.choice(("bouts", "bouts", "hp"))
    a, b = (
        make_sheet(
            name=name,
            hp=rng.randint(HP[0], min(most_hp, FLURRY_HP)),
            dice=min(max(dice + rng.choice((0, 0, 0, 1, -1, 2, -2)), DICE[0]), DICE[1]),
            effort=_damage(rng),
        )
        for name in "AB"
    )
    rules = FlurryRules(
        fumbles=rng.choice(("each", "once", "net")),
        ties=rng.choice(("replay", "cards")),
        end=end,
        bouts=rng.randrange(1, BOUTS + 1, 2),
        damage=rng.choice(("effort", "margin")) if end == "hp" else "none",
        cards=rng.choice(("reusable", "reusable", "spent")),
        card_bonus=(2, 2, 2)
        if rng.random() < 0.2
        else tuple(rng.choice((0, 1, 1, 2, 2, 3, 3, 4, 5)) for _ in range(3)),
    )
    return Flurry(a, b, rules)


DRAWS = {"duelist": draw_duelist, "flurry": draw_flurry}


def wider_duels(variant: str, purpose: str) -> Iterator[Duel]:
    """Duels from the whole range, without end. Each `purpose` has its own."""
    return (DRAWS[variant](Random(f"{purpose} {number}")) for number in count())
