"""What an error in every round of a lesson's duel costs: the longer the duel, the more often it is paid."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ....games.duelist.moves import MOVES

# A side is taken to land at least so many hits a round, so that no duel seems endless.
_LEAST_HITS = 0.02
# The least and the most that one reply is taken to multiply a duel's length by.
_STRETCH = (0.33, 4.0)


class Lengths:
    """Estimates a lesson's **length**: the rounds that are left, times the worth of one blow.

    It reads them from A's inputs, [lesson, feature], whose features have these `names`.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._places = {name: place for place, name in enumerate(names)}

    def by_the_sheets(self, inputs: Tensor) -> Tensor:
        """[lesson] The length at the rates of hitting that the sheets suggest."""
        return _length(self._of_both(inputs, "blows_left"), self._of_both(inputs, "rate").exp())

    def in_play(self, inputs: Tensor, mix_a: Tensor, mix_b: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """The length in the Duelist with these mixes. Where both guard well, it is several times as much.

        Returns:
            The length of each lesson, and for each side [lesson, the other's script] the factor by which
            that script would stretch it.
        """
        # Pace is the sum of both sides' hits, and edge their difference, in units of each side's rate.
        edge, pace = (self._by_first_moves(inputs, feature) for feature in ("edge", "pace"))
        rates = self._of_both(inputs, "rate").exp()[:, None, None]
        hits = torch.stack([pace + edge, pace - edge], dim=-1) / 2 * rates
        first_a, first_b = (mix.unflatten(1, (len(MOVES), -1)).sum(dim=2) for mix in (mix_a, mix_b))
        by_move_of_b = (hits * first_a[:, :, None, None]).sum(dim=1)
        by_move_of_a = (hits * first_b[:, None, :, None]).sum(dim=2)
        blows_left = self._of_both(inputs, "blows_left")
        length = _length(blows_left, (by_move_of_b * first_b[..., None]).sum(dim=1))

        def stretch(hits_by_move: Tensor) -> Tensor:
            factors = _length(blows_left[:, None], hits_by_move) / length[:, None]
            return factors.clamp(*_STRETCH).repeat_interleave(len(MOVES), dim=1)

        return length, (stretch(by_move_of_b), stretch(by_move_of_a))

    def _of_both(self, inputs: Tensor, feature: str) -> Tensor:
        """[lesson, mine then theirs]"""
        return inputs[:, [self._places[f"{who}_{feature}"] for who in ("my", "their")]].float()

    def _by_first_moves(self, inputs: Tensor, feature: str) -> Tensor:
        """[lesson, my first move, their first move]"""
        places = [self._places[f"{feature}_{i.name}_{j.name}"] for i in MOVES for j in MOVES]
        return inputs[:, places].unflatten(1, (len(MOVES), -1))


def _length(blows_left: Tensor, hits: Tensor) -> Tensor:
    """Both are [..., side]; `hits` are those that the side deals in a round."""
    # The feature is squashed as x / (x + 4), which is undone here.
    squashed = blows_left.clamp(max=0.98)
    blows = 4 * squashed / (1 - squashed) + 0.5
    hits_taken = hits.clamp(min=_LEAST_HITS).flip(-1)
    rounds = (blows / hits_taken).amin(dim=-1).clamp(1, 100)
    # A race of n blows is like a random walk, in which one step is worth about 1 / sqrt(n).
    worth_of_a_blow = (1 / blows).sum(dim=-1).sqrt()
    return rounds * worth_of_a_blow
