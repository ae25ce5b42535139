"""The duels that the findings rest on."""

from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Any

from ...games.duelist import Duelist
from ...rules.duel import Duel
from ...rules.position import SIDES
from ...rules.sheet import Sheet
from ...sheets.generated import noble_of_level
from ...sheets.loading import load_duel
from ...sheets.rules_files import load_rules
from ...sheets.sheet_files import BUNDLED_ROSTER, load_sheet
from ..study.measures import measure

ROSTER_PAIRS = (("garth", "karto"), ("knight", "count"), ("captain", "baron"))
NOBLE_LEVEL = 5


@dataclass(frozen=True)
class Survey:
    """A rule is written as for `--rule`, and several have spaces between them."""

    pairs: int = 6
    """The roster's, and then pairs of generated nobles."""
    hp: int = 14
    levels: tuple[int, ...] = (0, 2, 4, 6, 8, 10, 12, 14)
    few_levels: tuple[int, ...] = (2, 4, 8, 12)
    """For what takes many solves at each."""
    duelist_levers: tuple[str, ...] = (
        *(f"prime_base={base}" for base in (8, 10, 14, 16)),
        *(f"other_base={base}" for base in (12, 15, 21)),
        *(f"end=touches touches={touches}" for touches in (1, 3)),
    )
    """What the search for a preset tries, beside the rules that are on or off."""
    dice: tuple[tuple[int, int], ...] = ((3, 3), (4, 3), (3, 2), (4, 4), (5, 3))
    most_bonus: int = 5

    def duels(self, bth: int, rule: str = "") -> list[Duelist]:
        rules, sheets = load_rules("duelist", None, rule.split()), _sheets(self.pairs)
        sheets = [sheet.changed(hp=self.hp, bth=bth) for sheet in sheets]
        return [Duelist(a, b, rules) for a, b in zip(sheets[::2], sheets[1::2], strict=True)]  # pyright: ignore[reportArgumentType]

    def mean(self, key: str, bth: int, rule: str = "") -> float:
        """Of a study's column, over the pairs, and over both sides for a key with {side} in it."""
        return fmean(found[key.format(side=side)] for found in measured(self, bth, rule) for side in SIDES)


@cache
def measured(survey: Survey, bth: int, rule: str) -> list[dict[str, Any]]:
    return [measure(duel) for duel in survey.duels(bth, rule)]


@cache
def _sheets(pairs: int) -> list[Sheet]:
    roster = [load_sheet(BUNDLED_ROSTER / f"{name}.toml") for pair in ROSTER_PAIRS[:pairs] for name in pair]
    return roster + [noble_of_level(NOBLE_LEVEL, seed).sheet for seed in range(2 * pairs - len(roster))]


def flurry(rule: str = "", dice: tuple[int, int] = (3, 3)) -> Duel:
    return load_duel(
        "flurry", {"name": "A", "dice": dice[0]}, {"name": "B", "dice": dice[1]}, None, rule.split()
    )


def preset(variant: str) -> str:
    return " ".join(load_duel(variant, rules="mind-game").words.changed_rules())
