"""Ordinary duels, which the agent `ppo` is for, and the pool on which it is trained."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count
from random import Random
from typing import Any

from ...games.duelist import Duelist
from ...games.duelist.abilities import ABILITIES
from ...games.flurry import Flurry
from ...rules.duel import Duel
from ...rules.keys import Keys
from ...rules.sheet import Sheet
from ...sheets.rules_files import load_rules
from ...sheets.sheet_keys import make_sheet
from .pairs import DRAWS, RANGES, STAT

PRESETS = ("as-written", "mind-game", "swashbuckler")
# The least and the most of each.
BTH = (0, 10)
AC = (10, 20)
HP = (3, 30)
DICE = (2, 5)
BOUTS = (1, 3, 5, 7)
_WEAPONS = ("1d4", "1d6", "1d6", "1d8", "1d8", "1d10", "1d12", "2d4", "2d6")

# What the networks say that they were trained for.
ORDINARY_RANGES: dict[str, dict[str, list[Any]]] = {
    "duelist": RANGES["duelist"]
    | {"bth": [*BTH], "ac": [*AC], "hp": [1, HP[1]], "touches": [1, 5], "riposte": ["false", "true"]},
    "flurry": RANGES["flurry"] | {"dice": [*DICE]},
}

# How many duels are drawn for each game's pool.
POOL_SIZES = {"duelist": 6000, "flurry": 2000}
# The shares of a pool that keep ordinary sheets under other rules, and that come from the wider range.
_OTHER_RULES = 0.2
_WIDER = 0.1


@cache
def _preset(variant: str, name: str) -> Keys:
    return load_rules(variant, name)


def _weapon(rng: Random) -> str:
    return f"{rng.choice(_WEAPONS)}{rng.randint(-1, 4):+}"


def ordinary_duelist(rng: Random) -> Duelist:
    """A random ordinary duel of the Duelist, under a preset. In half, both have nearly the same BtH."""
    level = rng.randint(*BTH)
    is_matched = rng.random() < 0.5

    def sheet(name: str) -> Sheet:
        scores = rng.choice(((3, 18), (3, 18), (8, 18)))
        return make_sheet(
            name=name,
            hp=rng.randint(*HP),
            ac=rng.randint(*AC),
            bth=min(max(level + rng.randint(-2, 2), BTH[0]), BTH[1]) if is_matched else rng.randint(*BTH),
            damage=_weapon(rng),
            primes=tuple(rng.sample(ABILITIES, rng.choice((2, 2, 3, 3, 3, rng.randint(0, 6))))),
            abilities={ability: rng.randint(*scores) for ability in ABILITIES},
        )

    return Duelist(sheet("A"), sheet("B"), _preset("duelist", rng.choice(PRESETS)))


def ordinary_flurry(rng: Random) -> Flurry:
    """A random ordinary Flurry under a preset, to so many bouts or to the last hit point.

    A sheet has only the keys that count, so two that play alike are equal.
    """
    rules = _preset("flurry", rng.choice(PRESETS))
    if rng.random() < 0.3:
        rules = rules.changed(end="hp", damage=rng.choice(("effort", "margin")))
    else:
        rules = rules.changed(bouts=rng.choice((3, *BOUTS)))
    counted: Any = rules

    def sheet(name: str) -> Sheet:
        keys: dict[str, Any] = {"dice": rng.randint(*DICE)}
        if counted.stats == "hits":
            # Only half of it counts, rounded down.
            keys["stat"] = rng.randint(*STAT) // 2 * 2
        if counted.end == "hp":
            keys["hp"] = rng.randint(*HP)
        if counted.damage == "effort":
            keys["effort"] = _weapon(rng)
        return make_sheet(name=name, **keys)

    return Flurry(sheet("A"), sheet("B"), rules)


ORDINARY_DRAWS = {"duelist": ordinary_duelist, "flurry": ordinary_flurry}


def training_pool(variant: str, size: int | None = None) -> list[Duel]:
    """The duels on which a game's `ppo` is trained, or the first `size`. None is solved to choose it."""
    return [_for_training(variant, Random(f"pool {number}")) for number in range(size or POOL_SIZES[variant])]


def _for_training(variant: str, rng: Random) -> Duel:
    share = rng.random()
    if share < _WIDER:
        return DRAWS[variant](rng)
    duel = ORDINARY_DRAWS[variant](rng)
    if share < _WIDER + _OTHER_RULES:
        return replace(duel, rules=DRAWS[variant](rng).rules)
    return duel


def unseen_duels(variant: str, purpose: str) -> Iterator[Duel]:
    """Ordinary duels that are not in the pool in either seat, each once. Each `purpose` has its own."""
    # Flurry has few ordinary duels. The Duelist has so many that no two draws are alike.
    seen = set(map(_essence, training_pool(variant))) if variant == "flurry" else set()
    for number in count():
        duel = ORDINARY_DRAWS[variant](Random(f"ordinary {purpose} {number}"))
        if _essence(duel) not in seen:
            seen.add(_essence(duel))
            yield duel


def _essence(duel: Duel) -> tuple[Keys, frozenset[Keys]]:
    return duel.rules, frozenset(duel.stats)
