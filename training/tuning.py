"""The figures of training that depend on the duel. Like `settings`, it imports no torch."""

from typing import NamedTuple

from ..rules.duel import Duel
from ..rules.odds import Odds
from ..rules.odds.blows import BlowOdds
from ..rules.odds.graph import GraphOdds
from ..rules.odds.timed import TimedOdds


class Tuning(NamedTuple):
    """How long to train by default, and how the magnet of `MagnetPolicy` acts.

    Attributes:
        steps: The default length of a run.
        pull: The magnet's strength at the start and at the end. It damps cycles best at about the size of
            the differences between a round's payoffs.
        catch_ups: How many times in a run the magnet catches up with the policy. Small differences of payoff
            need many.
        evenness: The least share of the pull that is towards even play. Without it a choice can die out.
    """

    steps: int
    pull: tuple[float, float]
    catch_ups: int
    evenness: float


_CHOICES_DECIDE = Tuning(steps=10_000_000, pull=(0.25, 0.12), catch_ups=30, evenness=0.015)
_DICE_DECIDE = Tuning(steps=20_000_000, pull=(0.08, 0.03), catch_ups=200, evenness=0.001)


def tuning_for(duel: Duel) -> Tuning:
    """The figures that suit a duel.

    Where dice still decide who takes a round, a choice only shifts the odds. The choices are then of nearly
    equal worth and the rewards noisy, which needs a gentler pull and more time.
    """
    return _DICE_DECIDE if _has_chance_after_the_choices(duel.odds) else _CHOICES_DECIDE


def _has_chance_after_the_choices(odds: Odds) -> bool:
    if isinstance(odds, TimedOdds):
        odds = odds.each_round
    if isinstance(odds, BlowOdds):
        chances = [odds.transition_chance]
    else:
        assert isinstance(odds, GraphOdds)
        chances = [layer.chance for layer in odds.layers]
    # A certainty may be a sum of chances, and so a little under 1.
    return any(each.min(initial=1) < 1 - 1e-9 for each in chances)
