"""What a network sees of Flurry."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ...rules.features import Fact, Features, Named, OddsInputs, mine_and_theirs, squashed
from ...rules.keys import Keys
from ...rules.odds import Floats, Ints
from ...rules.position import NOBODY, A
from .keys import CARDS
from .odds import lead_chances

if TYPE_CHECKING:
    from .duel import Flurry

# My card and theirs, by their numbers.
_PAIRS = list(product(range(len(CARDS)), repeat=2))
# Added to each rate of blows, so that its logarithm is finite for a duelist who can never win a bout.
_LEAST_RATE = 0.02


class FlurryFeatures(Features):
    """The lead, the spent cards, and who would take the bout with each pair of cards."""

    duel: "Flurry"

    def of_stage(self, stage: int, side: int) -> Named:
        position = self.duel.stages[stage]
        features = {"lead": squashed(position.lead if side == A else -position.lead, 4)}
        for who, each in mine_and_theirs(side):
            for card, name in enumerate(CARDS):
                features[f"{who}_{name}_spent"] = card in position.spent[each]
        signs = sum(
            chance * np.array([sign for sign, _ in _margins(self.duel, lead, side)])
            for lead, chance in self.leads(stage).items()
        )
        for (mine, theirs), sign in zip(_PAIRS, np.ravel(signs).tolist(), strict=True):
            features[f"{CARDS[mine]}_meets_{CARDS[theirs]}"] = sign
        return features

    def leads(self, stage: int) -> dict[int, float]:
        """The chance of each lead that the cards of a stage may meet. After the dice there is only one."""
        return {self.duel.stages[stage].lead: 1.0} if self.duel.drawn else self._lead_chances

    @cached_property
    def _lead_chances(self) -> dict[int, float]:
        return lead_chances(self.duel)

    def of_sheet(self, side: int) -> Named:
        return {"dice": squashed(self.duel.stats[side].dice, 4)}

    def of_rules(self) -> Named:
        rules = self.duel.rules
        bonuses = zip(CARDS, rules.card_bonus, strict=True)
        return {
            "fumbles_once": rules.fumbles == "once",
            "fumbles_net": rules.fumbles == "net",
            "ties_cards": rules.ties == "cards",
            "end_hp": rules.end == "hp",
            "damage_margin": rules.end == "hp" and rules.damage == "margin",
            "cards_spent": rules.cards == "spent",
            **{f"{card}_bonus": squashed(bonus, 3) for card, bonus in bonuses},
        }

    def extras(self, stage: int, side: int) -> Named:
        added = {
            f"{who}_stat_hits": squashed(self.duel.stat_hits(each), 2) for who, each in mine_and_theirs(side)
        }
        return {"cards_first": self.duel.rules.order == "cards-first", **added}

    @property
    def needs_extras(self) -> bool:
        return self.duel.rules.order == "cards-first" or self.duel.rules.stats == "hits"

    def odds_inputs(self, side: int) -> OddsInputs:
        return _BoutOdds(self, side)

    def move_features(self, names: Sequence[str]) -> list[str]:
        # The cards are always the same three.
        return []

    def facts(self) -> Iterator[Fact]:
        rules = self.duel.rules
        yield from super().facts()
        for bonus in rules.card_bonus:
            yield "card_bonus", bonus
        yield "damage", rules.damage if rules.end == "hp" else "none"

    def sheet_facts(self, side: int) -> Iterator[Fact]:
        yield "dice", self.duel.stats[side].dice
        if self.duel.rules.stats == "hits":
            yield "stat", self.duel.stats[side].stat

    def rule_facts(self, rules: Keys) -> dict[str, str]:
        # The bouts are recorded as lives, and `facts` records the other two.
        recorded_otherwise = ("bouts", "damage", "card_bonus")
        return {name: text for name, text in rules.texts().items() if name not in recorded_otherwise}


class _BoutOdds(OddsInputs):
    """For each pair of cards: the blows that it deals, how it ranks, and the share of a life that it takes.

    A side's **rate** is the blows that it can expect to deal in a bout, if both play at random.
    """

    def __init__(self, features: FlurryFeatures, side: int) -> None:
        duel = features.duel
        # [stage, pair of cards] The mean blows that I deal, or if it is negative, those that I take.
        self._blows = np.zeros((len(duel.stages), len(_PAIRS)))
        for stage, blows in enumerate(self._blows):
            for lead, chance in features.leads(stage).items():
                blows += chance * np.array(_blows(duel, stage, lead, side))
        in_first_bout = duel.odds.chance * (duel.odds.phase == 0)
        my_rate = in_first_bout @ self._blows.clip(0).mean(axis=1) + _LEAST_RATE
        their_rate = in_first_bout @ (-self._blows).clip(0).mean(axis=1) + _LEAST_RATE
        super().__init__({"my_rate": np.log(my_rate), "their_rate": np.log(their_rate)})
        for kind in ("blows", "edge", "share"):
            self.names += [f"{kind}_{CARDS[mine]}_{CARDS[theirs]}" for mine, theirs in _PAIRS]

    def of_stages(self, stage: Ints) -> Floats:
        return np.hstack([super().of_stages(stage), self._blows[stage]])

    @staticmethod
    def with_lives(rows: Any, my_life: Ints, their_life: Ints) -> Floats:
        log_rates, blows = rows[:, :2], rows[:, 2:]
        my_rate, their_rate = np.hsplit(np.exp(log_rates), 2)
        losers_life = np.where(blows > 0, their_life[:, None], my_life[:, None])
        blows = blows.clip(-losers_life, losers_life)
        edge = blows / np.where(blows > 0, my_rate, their_rate)
        edge = (edge - edge.mean(axis=1, keepdims=True)) / (np.ptp(edge, axis=1, keepdims=True) + 1e-6)
        return np.hstack([log_rates, np.tanh(blows / 8), edge, blows / losers_life])


def _margins(duel: "Flurry", lead: int, side: int) -> Iterator[tuple[int, int]]:
    """For each pair of cards: 1, 0 or -1 as a side takes, ties or loses the bout, and by how many hits."""
    for mine, theirs in _PAIRS:
        decision = duel.decide(lead, (mine, theirs) if side == A else (theirs, mine))
        yield {side: 1, NOBODY: 0, 1 - side: -1}[decision.winner], decision.margin


def _blows(duel: "Flurry", stage: int, lead: int, side: int) -> list[int]:
    """For each pair of cards, the blows that a side deals less those that it takes. Spent cards have none."""
    by_margin = duel.rules.end == "hp" and duel.rules.damage == "margin"
    legal = duel.odds.legal[:, stage]
    blows = []
    results = _margins(duel, lead, side)
    for (mine, theirs), (sign, margin) in zip(_PAIRS, results, strict=True):
        can_meet = legal[side, mine] and legal[1 - side, theirs]
        size = margin if by_margin else 1
        blows.append(sign * size if can_meet else 0)
    return blows
