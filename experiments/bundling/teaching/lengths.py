"""What an error in every round of a lesson's duel costs: the longer the duel, the more often it is paid."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ....games.duelist.moves import MOVES

_FEW_HITS = 0.02
_STRETCH = (0.33, 4.0)
"""The least and the most that one reply is taken to multiply a duel's length by."""


class Lengths:
    """In stakes: the rounds that are left, by the worth of a blow. `inputs` are A's, [lesson, feature]."""

    def __init__(self, names: Sequence[str]) -> None:
        self._places = {name: place for place, name in enumerate(names)}

    def by_the_sheets(self, inputs: Tensor) -> Tensor:
        return _length(self._of_both(inputs, "blows_left"), self._of_both(inputs, "rate").exp())

    def in_play(self, inputs: Tensor, mix_a: Tensor, mix_b: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """With these mixes in the Duelist: where both guard well, several times what the sheets suggest.

        Gives too, for each side, the factor by which the other stretches it with a script: [lesson, script].
        """
        edge, pace = (self._by_first_moves(inputs, kind) for kind in ("edge", "pace"))
        rates = self._of_both(inputs, "rate").exp()[:, None, None]
        hits = torch.stack([pace + edge, pace - edge], dim=-1) / 2 * rates
        a, b = (mix.unflatten(1, (len(MOVES), -1)).sum(dim=2) for mix in (mix_a, mix_b))
        against_a, against_b = (
            (hits * a[:, :, None, None]).sum(dim=1),
            (hits * b[:, None, :, None]).sum(dim=2),
        )
        blows_left = self._of_both(inputs, "blows_left")
        length = _length(blows_left, (against_a * b[..., None]).sum(dim=1))

        def stretch(against: Tensor) -> Tensor:
            factors = _length(blows_left[:, None], against) / length[:, None]
            return factors.clamp(*_STRETCH).repeat_interleave(len(MOVES), dim=1)

        return length, (stretch(against_a), stretch(against_b))

    def _of_both(self, inputs: Tensor, feature: str) -> Tensor:
        """[lesson, mine then theirs]"""
        return inputs[:, [self._places[f"{who}_{feature}"] for who in ("my", "their")]].float()

    def _by_first_moves(self, inputs: Tensor, feature: str) -> Tensor:
        """[lesson, mine, theirs]"""
        places = [self._places[f"{feature}_{i.name}_{j.name}"] for i in MOVES for j in MOVES]
        return inputs[:, places].unflatten(1, (len(MOVES), -1))


def _length(blows_left: Tensor, hits: Tensor) -> Tensor:
    """Both are [..., side]; `hits` are those that the side deals in a round."""
    softened = blows_left.clamp(max=0.98)
    blows = 4 * softened / (1 - softened) + 0.5
    rounds = (blows / hits.clamp(min=_FEW_HITS).flip(-1)).amin(dim=-1).clamp(1, 100)
    return rounds * (1 / blows).sum(dim=-1).sqrt()
