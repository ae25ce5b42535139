"""The figures of training that depend on the duel. Like `settings`, it imports no torch."""

from typing import NamedTuple

from ..rules.duel import Duel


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


_ONE_EXCHANGE = Tuning(steps=10_000_000, pull=(0.25, 0.12), catch_ups=30, evenness=0.015)
_SEVERAL_EXCHANGES = Tuning(steps=20_000_000, pull=(0.08, 0.03), catch_ups=200, evenness=0.001)


def tuning_for(duel: Duel) -> Tuning:
    """The figures that suit a duel.

    A round that is spread over several exchanges has many choices of nearly equal worth, so it needs a
    gentler pull and more time than one that a single exchange decides.
    """
    exchanges = {slot.exchange for slot in duel.slots}
    return _SEVERAL_EXCHANGES if len(exchanges) > 1 else _ONE_EXCHANGE
