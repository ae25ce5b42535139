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
    """Which duels are solved. A rule is written as for `--rule`, and several have spaces between them.

    Attributes:
        pairs: How many pairs fight the Duelist: first the roster's, and then generated nobles.
        hp: Each duelist's hit points.
        levels: The values of BtH that are tried.
        few_levels: Those that are tried where each takes many solves.
        low_levels: Those at which the presets' moves are counted.
        duelist_levers: What the search for a preset tries, beside the rules that are on or off.
        dice: A's dice and B's in each duel of Flurry.
        most_bonus: The largest bonus of a card that the search tries.
        dispositions: Both sides' disposition in each conflict.
    """

    pairs: int = 6
    hp: int = 14
    levels: tuple[int, ...] = (0, 2, 4, 6, 8, 10, 12, 14)
    few_levels: tuple[int, ...] = (2, 4, 8, 12)
    low_levels: tuple[int, ...] = (1, 2, 3, 4, 5)
    duelist_levers: tuple[str, ...] = (
        *(f"prime_base={base}" for base in (8, 10, 14, 16)),
        *(f"other_base={base}" for base in (12, 15, 21)),
        *(f"end=touches touches={touches}" for touches in (1, 3)),
    )
    dice: tuple[tuple[int, int], ...] = ((3, 3), (4, 3), (3, 2), (4, 4), (5, 3))
    most_bonus: int = 5
    dispositions: tuple[int, ...] = (4, 6, 8)

    def duels(self, bth: int, rule: str = "") -> list[Duelist]:
        """The Duelist for each pair, at this `bth` and under this `rule`."""
        rules, sheets = load_rules("duelist", None, rule.split()), _sheets(self.pairs)
        sheets = [sheet.changed(hp=self.hp, bth=bth) for sheet in sheets]
        return [Duelist(a, b, rules) for a, b in zip(sheets[::2], sheets[1::2], strict=True)]

    def mean(self, key: str, bth: int, rule: str = "") -> float:
        """The mean over the pairs of a study's column `key`, and over both sides if it has {side} in it."""
        return fmean(found[key.format(side=side)] for found in measured(self, bth, rule) for side in SIDES)


@cache
def measured(survey: Survey, bth: int, rule: str) -> list[dict[str, Any]]:
    """A study's measures of each of `survey.duels(bth, rule)`."""
    return [measure(duel) for duel in survey.duels(bth, rule)]


@cache
def _sheets(pairs: int) -> list[Sheet]:
    roster = [load_sheet(BUNDLED_ROSTER / f"{name}.toml") for pair in ROSTER_PAIRS[:pairs] for name in pair]
    return roster + [noble_of_level(NOBLE_LEVEL, seed).sheet for seed in range(2 * pairs - len(roster))]


def flurry(rule: str = "", dice: tuple[int, int] = (3, 3)) -> Duel:
    """A duel of Flurry under this `rule`, in which A and B have so many `dice`."""
    return load_duel(
        "flurry", {"name": "A", "dice": dice[0]}, {"name": "B", "dice": dice[1]}, None, rule.split()
    )


def preset(variant: str, name: str = "mind-game") -> str:
    """The rules that a preset changes in a game, written as a survey's are."""
    return " ".join(load_duel(variant, rules=name).words.changed_rules())
