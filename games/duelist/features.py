"""What a network sees of the Duelist."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...rules.features import Fact, Features, Named, OddsInputs, StandIn, mine_and_theirs, squashed
from ...rules.keys import Keys
from ...rules.odds import Floats
from .abilities import ABILITIES
from .moves import MOVES
from .odds import D20

if TYPE_CHECKING:
    from .duel import Duelist

_RELATIONS = {"counters": 1.0, "same type": 0.5, "unrelated": 0.0, "countered": -1.0}
# Added to each rate of hits, so that its logarithm is finite for a duelist who can never hit.
_LEAST_RATE = 0.02
# In `check_odds`, the stumble comes after the moves.
_STUMBLE = -1
_RULES_IN_EXTRAS = ("riposte", "repeats", "double", "wounded", "rounds")


class DuelistFeatures(Features):
    """What the d20 must show for each move. AC, primes, abilities and three of the rules matter only so."""

    duel: "Duelist"

    def of_stage(self, stage: int, side: int) -> Named:
        # Every observation shows the guess, and the round is among the extras.
        return {}

    def of_sheet(self, side: int) -> Named:
        duel = self.duel
        features = {"bth": _on_d20(duel.stats[side].bth)}
        for move in duel.rules.moves:
            # Against a stumble, and without the die, a check's total is its modifier and the BtH.
            check = duel.check(side, move, None, 0)
            # The 15 and the 10 bring an ordinary duelist's figures near to 0.
            features[f"{move.name}_check"] = _on_d20(15 + check.modifier - check.base)
            if move.offensive or self._has_own_moves:
                features[f"{move.name}_attack"] = _on_d20(10 + check.total - duel.total_to_hit(side))
        return features

    def of_rules(self) -> Named:
        rules = self.duel.rules
        features: Named = {
            "hit_needs_pass": rules.hit_needs_pass,
            "naturals": rules.naturals,
            "counter_blocks": rules.counter_blocks,
            "guess": rules.guess != "off",
        }
        if self._has_own_moves:
            for move in rules.moves:
                features[f"{move.name}_is_offensive"] = move.offensive
                for other in rules.moves:
                    features[f"{move.name}_meets_{other.name}"] = _RELATIONS[move.relation(other)]
        return features

    def extras(self, stage: int, side: int) -> Named:
        rules, meter = self.duel.rules, self.duel.meter
        rounds_left = rules.rounds - self.duel.stages[stage].round + 1 if rules.rounds else 0
        features: Named = {
            "riposte": rules.riposte,
            "no_repeats": not rules.repeats,
            "double_void": rules.double == "void",
            "wounded_penalty": _on_d20(rules.wounded),
            "has_round_limit": rules.rounds > 0,
            "rounds_left": squashed(rounds_left, 4),
            "on_time_ahead": rules.rounds > 0 and rules.on_time == "ahead",
        }
        # Wounds and the lead on time are measured from these. They are scaled as the lives are.
        for who, each in mine_and_theirs(side):
            features[f"{who}_starting_hp"] = squashed(meter.full[each], 20)
            features[f"{who}_yield_at"] = squashed(meter.out_at[each], 20)
        return features

    @property
    def needs_extras(self) -> bool:
        return not self.duel.rules.unusual().keys().isdisjoint(_RULES_IN_EXTRAS)

    def odds_inputs(self, side: int) -> OddsInputs:
        features = self._check_chances(side) | self._opening_odds(side)
        return OddsInputs({name: float(features[name]) for name in sorted(features)})

    def twins(self) -> dict[str, str]:
        if self._has_own_moves:
            return {}
        # Each physical move has a mental one of the same stance, and their counters mirror each other.
        return {
            move.name: other.name
            for move in MOVES
            for other in MOVES
            if move.stance == other.stance and move != other
        }

    def move_features(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name.startswith("named_") or name.endswith("_is_offensive")]

    def stand_in(self) -> StandIn | None:
        if not self._has_own_moves:
            return None
        # Only the choice of when to attack carries over. The mix among the usual moves fits their counters,
        # and with other counters it would just be predictable.
        is_alike = [[usual.offensive == own.offensive for own in self.duel.rules.moves] for usual in MOVES]
        return StandIn(self.duel.with_rules(moves=MOVES), np.array(is_alike))

    def sheet_facts(self, side: int) -> Iterator[Fact]:
        stats = self.duel.stats[side]
        yield "bth", stats.bth
        yield "ac", stats.ac
        for ability in ABILITIES:
            yield ability, getattr(stats.abilities, ability)
        yield "primes", ",".join(sorted(stats.primes))

    def rule_facts(self, rules: Keys) -> dict[str, str]:
        # The touches are recorded as lives.
        facts = {name: text for name, text in rules.texts().items() if name != "touches"}
        return facts if rules.applies("on_time") else facts | {"on_time": "draw"}

    @property
    def _has_own_moves(self) -> bool:
        return self.duel.rules.moves != MOVES

    def _check_chances(self, side: int) -> Named:
        """The chance that each move passes, and that it hits, in each way that it can meet another."""
        moves = self.duel.rules.moves
        features = {}
        for who, each in mine_and_theirs(side):
            for number, move in enumerate(moves):
                examples = {move.relation(other): place for place, other in enumerate(moves)}
                for relation, other in examples.items():
                    odds = self.duel.check_odds[each, number, other]
                    features[f"{who}_{move.name}_passes_{relation}"] = odds[1, :].sum()
                    # With `riposte`, any move that counters may hit.
                    if move.offensive or relation == "counters":
                        features[f"{who}_{move.name}_hits_{relation}"] = odds[:, 1].sum()
        return features

    def _opening_odds(self, side: int) -> Named:
        """Each side's **rate**, which is the hits that it can expect in a round, and each pair of openings.

        A pair's `edge` is my hits less theirs, and its `pace` is both together. In a close duel each side's
        hits count in proportion to how many it can expect, so they are divided by its rate.
        """
        my_hits, their_hits = self._mean_hits(side), self._mean_hits(1 - side).T
        my_rate = my_hits.mean(axis=1).max() + _LEAST_RATE
        their_rate = their_hits.mean(axis=0).max() + _LEAST_RATE
        edge = my_hits / my_rate - their_hits / their_rate
        pace = my_hits / my_rate + their_hits / their_rate

        features = {"my_rate": np.log(my_rate), "their_rate": np.log(their_rate)}
        names = self.duel.openings
        for mine, theirs in np.ndindex(edge.shape):
            features[f"edge_{names[mine]}_{names[theirs]}"] = edge[mine, theirs]
            features[f"pace_{names[mine]}_{names[theirs]}"] = pace[mine, theirs]
        return features

    def _mean_hits(self, side: int) -> Floats:
        """[my first move, theirs] My mean hits in a round, if each follows with their likeliest attack."""
        passes = self.duel.check_odds[:, :, :, 1, :].sum(axis=3)
        hits = self.duel.check_odds[:, :, :, :, 1].sum(axis=3)
        mine, theirs = (hits[each, :_STUMBLE].mean(axis=1).argmax() for each in (side, 1 - side))
        i_pass = passes[side, :_STUMBLE, :_STUMBLE]
        they_pass = passes[1 - side, :_STUMBLE, :_STUMBLE].T
        second = they_pass * hits[side, mine, theirs] + (1 - they_pass) * hits[side, mine, _STUMBLE]
        return hits[side, :_STUMBLE, :_STUMBLE] + i_pass * second


def _on_d20(amount: float) -> float:
    return float(np.tanh(amount / D20))
