"""Layers for a game that stays the same when each move is swapped with its twin, so one round teaches two."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


def renamed(names: Sequence[str], new_words: Mapping[str, str]) -> list[int]:
    """For each of `names`, the place among them of the name in which each word is replaced by its new one."""
    pattern = "|".join(map(re.escape, new_words))
    return [names.index(re.sub(pattern, lambda found: new_words[found[0]], name)) for name in names]


def linear_layers(
    inputs: Sequence[str], widths: Sequence[int], outputs: Sequence[str], twins: Mapping[str, str]
) -> list[nn.Module]:
    """The linear layers of a network in which swapping twins in the inputs swaps them in the outputs.

    Such layers cost half as much as plain ones.

    Args:
        inputs: The names of the inputs.
        widths: The sizes of the hidden layers. With twins, an odd one is rounded down.
        outputs: The names of the outputs, each of which names a move.
        twins: Each move's twin. If there are none, the layers are plain.
    """
    if not twins:
        return [nn.Linear(*pair) for pair in pairwise([len(inputs), *widths, len(outputs)])]
    input_pairs, output_pairs = (_pairs(renamed(names, twins)) for names in (inputs, outputs))
    sizes = [input_pairs.shape[1], *(width // 2 for width in widths), output_pairs.shape[1]]
    first, *middle, last = (_Mirrored(*pair) for pair in pairwise(sizes))
    return [
        nn.Sequential(_Columns(input_pairs.flatten()), first),
        *middle,
        nn.Sequential(last, _Columns(output_pairs.flatten().argsort())),
    ]


@torch.no_grad()
def plain_actor(actor: nn.Sequential, inputs: int) -> nn.Sequential:
    """A copy of an actor with so many inputs, in which each linear layer of any kind is an `nn.Linear`.

    The actor is a features extractor, and then linear layers with an activation between each two.
    """
    modules = list(actor)
    for place in range(1, len(modules), 2):
        # Any linear layer is known by what it makes of zero and of each unit vector.
        biases = modules[place](torch.zeros(1, inputs))[0]
        weights = (modules[place](torch.eye(inputs)) - biases).T
        # Leaving it unset draws no random number, so that copying does not alter a seeded run.
        plain = nn.utils.skip_init(nn.Linear, inputs, len(biases))
        plain.load_state_dict({"weight": weights, "bias": biases})
        modules[place], inputs = plain, len(biases)
    return nn.Sequential(*modules)


def _pairs(twins: list[int]) -> Tensor:
    """[2, pair] Each place over its twin. A place that is its own twin is in both rows."""
    return torch.tensor([(place, twin) for place, twin in enumerate(twins) if place <= twin]).T


class _Columns(nn.Module):
    """Picks some columns of its input, in a given order."""

    def __init__(self, places: Tensor) -> None:
        super().__init__()
        self._places = places

    def forward(self, values: Tensor) -> Tensor:
        return values.gather(1, self._places.expand(len(values), -1))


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
