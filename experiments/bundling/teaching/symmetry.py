"""Each game is the same under a renaming of its moves or cards, so one lesson teaches two or three."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from ....games.duelist.moves import MOVES
from ....games.flurry.keys import CARDS
from .lessons import Lessons


def _renamed(names: Sequence[str], words: Sequence[str], step: int) -> list[int]:
    """For each name, the place of the name in which each of `words` is `step` further round their circle."""
    onward = {word: words[(n + step) % len(words)] for n, word in enumerate(words)}
    return [names.index(re.sub("|".join(words), lambda found: onward[found[0]], name)) for name in names]


def with_cards_turned(lessons: Lessons, names: Sequence[str]) -> Lessons:
    """Flurry's lessons, in all three turns of the circle of cards."""
    return Lessons.joined(
        Lessons(
            lessons.inputs[..., _renamed(names, CARDS, step)],
            np.roll(lessons.legal, -step, axis=2),
            np.roll(lessons.payoffs, (-step, -step), axis=(1, 2)),
        )
        for step in range(len(CARDS))
    )


def mirrored_layers(names: Sequence[str], widths: Sequence[int]) -> list[nn.Module]:
    """Linear layers that play the Duelist the same if each physical move is swapped with its mental twin.

    `names` are the inputs, and `widths` the hidden layers. They cost half as much as plain layers.
    """
    moves = [move.name for move in MOVES]
    scripts = [f"{first}/{second}" for first in moves for second in moves]
    inputs, outputs = (_pairs(_renamed(each, moves, len(moves) // 2)) for each in (names, scripts))
    sizes = [inputs.shape[1], *(width // 2 for width in widths), outputs.shape[1]]
    first, *middle, last = (_Mirrored(*pair) for pair in pairwise(sizes))
    return [
        nn.Sequential(_Columns(inputs.flatten()), first),
        *middle,
        nn.Sequential(last, _Columns(outputs.flatten().argsort())),
    ]


def _pairs(twins: list[int]) -> Tensor:
    """[2, pair] Each place over its twin. A place that is its own twin is in both rows."""
    return torch.tensor([(place, twin) for place, twin in enumerate(twins) if place <= twin]).T


class _Columns(nn.Module):
    """Picks some columns of its input, in a given order."""

    def __init__(self, places: Tensor) -> None:
        super().__init__()
        self._places = places

    def forward(self, values: Tensor) -> Tensor:
        return values.index_select(1, self._places)


class _Mirrored(nn.Module):
    """A linear layer in which swapping the halves of the input swaps those of the output."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.sums = nn.Linear(inputs, outputs)
        self.differences = nn.Linear(inputs, outputs, bias=False)

    def forward(self, values: Tensor) -> Tensor:
        left, right = values.chunk(2, dim=1)
        alike, unlike = self.sums(left + right), self.differences(left - right)
        return torch.cat([alike + unlike, alike - unlike], dim=1)
