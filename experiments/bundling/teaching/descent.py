"""Teaching one network many duels by exploitability descent (Lockhart and others, 2019).

Each step is a policy gradient over all choices, against the best reply to the network's own mix in a
lesson's round. No mix is ever a target.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from ....games.duelist.moves import MOVES
from ....rules.position import A, B
from ....training.learning.policies import Standardised
from .lengths import Lengths
from .lessons import Lessons
from .replies import guessed_at_scores, guessing_scores, plain_scores
from .soap import Soap
from .symmetry import mirrored_layers

_LESSONS, _GUESSED_AT, _GUESSING = 640, 224, 48
"""In a step: the lessons, and how many of their seats are played again with the guess on either side."""
_GUESSING_WEIGHT, _UNNAMED = 3.0, 0.05
"""The second is the weight of the answers to a guess that is never named, or it never would be."""
_RATE = 4e-3
_SOFTNESS = (0.04, 0.003)
"""Of the best reply: a part that fades and one that stays, as shares of the mean payoff."""
_REVIVAL = (0.03, 0.001)
"""Likewise. A good choice is raised as if it had so much more chance, or once dead it would stay dead."""
_REDRAW = 100
"""The steps between weighings of the lessons."""
_EASY = 0.5
"""The weight of a lesson in which nothing is given away. What is given away adds 1 on average."""


class _Rows(NamedTuple):
    places: Tensor
    """Of their lessons, in the batch."""
    inputs: Tensor


class Descent:
    """A network in training. `steps` is the length of all its studies together."""

    def __init__(
        self, first: Lessons, names: Sequence[str], widths: Sequence[int], steps: int, decay: float
    ) -> None:
        torch.manual_seed(0)
        self._names, self._steps, self._decay, self._done = list(names), steps, decay, 0
        self._sizes = (len(names), *widths, first.legal.shape[2])
        sample = first.inputs[:: len(first.inputs) // 50_000 + 1].reshape(-1, len(names)).astype("float32")
        self._has_guess = "guess" in names
        if self._has_guess:
            self._layers = mirrored_layers(names, widths)
            self._moments = _moments(names)
            # The guess's features are all 0 in a lesson, and would be scaled as if they never varied.
            sample += self._moments.numpy()[np.arange(len(sample)) % len(self._moments)]
        else:
            self._layers = [nn.Linear(*pair) for pair in pairwise(self._sizes)]
        self._standardised = Standardised(spaces.Box(-1, 1, (len(names),)), sample)
        self._actor = self._stacked(self._layers)
        self._optimiser, self._lengths = Soap(self._actor.parameters()), Lengths(names)

    def _stacked(self, layers: Sequence[nn.Module]) -> nn.Sequential:
        return nn.Sequential(self._standardised, *[m for layer in layers for m in (layer, nn.ReLU())][:-1])

    @torch.no_grad()
    def actor(self) -> nn.Sequential:
        """The network as it stands, in plain layers."""
        plain = [nn.Linear(*pair) for pair in pairwise(self._sizes)]
        for twin, layer in zip(plain, self._layers, strict=True):
            twin.bias[:] = layer(torch.zeros(1, twin.in_features))[0]
            twin.weight[:] = (layer(torch.eye(twin.in_features)) - twin.bias).T
        return self._stacked(plain)

    def study(self, lessons: Lessons, steps: int) -> Iterator[int]:
        """Yields the steps done so far. Lessons where it gives most away are drawn most, to cut the worst."""
        data = Lessons(*map(torch.as_tensor, lessons))
        length = self._lengths.by_the_sheets(data.inputs[:, A])
        unit = float(data.payoffs[:: len(data.payoffs) // 2000 + 1].float().abs().mean())
        gaps = torch.full((len(length),), torch.nan)
        for start in range(0, steps, _REDRAW):
            lost = gaps * length
            lost = (lost / lost.nanmean()).nan_to_num(1).clamp(0, 8)
            rising = (length * (_EASY + lost)).double().cumsum(dim=0)
            draws = torch.rand(min(_REDRAW, steps - start), _LESSONS, dtype=torch.float64)
            for batch in torch.searchsorted(rising, rising[-1] * draws):
                gap, length[batch] = self._step(Lessons(*(array[batch] for array in data)), unit)
                gaps[batch] = torch.where(gaps[batch].isnan(), gap, (gaps[batch] + gap) / 2)
                yield self._done

    def _step(self, batch: Lessons, unit: float) -> tuple[Tensor, Tensor]:
        """Gives what both sides together gave away in each lesson, and its length."""
        left = 1 - self._done / self._steps
        softness = unit * (_SOFTNESS[1] + _SOFTNESS[0] * left)
        inputs, legal, for_a = batch.inputs.float().unbind(1), batch.legal.unbind(1), batch.payoffs.float()
        payoffs, side = (for_a, -for_a.mT), self._done % 2
        guessed_at, guessing = self._with_guess(inputs[side])
        rows = [*inputs, guessed_at.inputs, guessing.inputs]
        logs = self._actor(torch.cat(rows)).log_softmax(dim=1)
        with torch.no_grad():
            mixes = logs.clamp(min=-30).exp()
            own = mixes.split([len(part) for part in rows])
            if self._has_guess:
                # A reply that draws the duel out collects its gain more often.
                length, stretch = self._lengths.in_play(inputs[A], own[A], own[B])
            else:
                length, stretch = self._lengths.by_the_sheets(inputs[A]), (1.0, 1.0)
            scores = [
                plain_scores(own[s], payoffs[s], legal[s], legal[1 - s], softness, stretch[s]) for s in (A, B)
            ]
            gaps = -(own[A] * scores[A] + own[B] * scores[B]).sum(dim=1)
            if count := len(guessing.places):
                scores.append(guessed_at_scores(own[2], payoffs[side][guessed_at.places], softness))
                plans = own[3].unflatten(0, (count, -1))
                planned, chance = guessing_scores(plans, payoffs[side][guessing.places], softness)
                scores.append((planned * _GUESSING_WEIGHT * (chance[..., None] + _UNNAMED)).flatten(0, 1))
            gains = torch.cat(scores)
            gains -= (mixes * gains).sum(dim=1, keepdim=True)
            pull = mixes * gains + (_REVIVAL[1] + _REVIVAL[0] * left**2) * gains.relu()
        logs.backward(-pull / (unit * _LESSONS))
        self._optimiser.step(_RATE * min(self._done / 100, 1, 1.3 * left), self._decay)
        self._done += 1
        return gaps, length

    def _with_guess(self, inputs: Tensor) -> tuple[_Rows, _Rows]:
        """Some of these lessons again with the guess against me, and fewer with each branch of my own."""
        if not self._has_guess:
            return _Rows(torch.arange(0), inputs[:0]), _Rows(torch.arange(0), inputs[:0])
        theirs = inputs[:, self._names.index("guess")].nonzero()[:_GUESSED_AT, 0]
        mine = theirs[:_GUESSING]
        branches = (inputs[mine, None] + self._moments[1:]).flatten(0, 1)
        return _Rows(theirs, inputs[theirs] + self._moments[0]), _Rows(mine, branches)


def _moments(names: Sequence[str]) -> Tensor:
    """[moment, feature] What the guess adds to a lesson's inputs: theirs, and then each branch of mine."""
    answers = [(f"named_{move.name}", told) for move in MOVES for told in ("told_yes", "told_no")]
    moments = [("they_guess",), ("naming",), *answers]
    return torch.tensor([[float(name in moment) for name in names] for moment in moments])
