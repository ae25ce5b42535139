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

from ..rules.moves import MOVES
from ..rules.position import A, B
from .lessons import Lessons
from .policies import Standardised
from .replies import guessed_at_scores, guessing_scores, plain_scores
from .soap import Soap
from .symmetry import mirrored_layers

_LESSONS, _GUESSED_AT, _GUESSING = 320, 96, 16
"""In a step: the lessons, and how many of their seats are played again with the guess on either side."""
_GUESSING_WEIGHT, _UNNAMED = 3.0, 0.05
"""The second is the weight of the answers to a guess that is never named, or it never would be."""
_RATE, _POLISHING_RATE = 2e-3, 8e-4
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
    """A network in training. `steps` is the length of all its studies together, without the polish."""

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
        self._optimiser, self._rate = Soap(self._actor.parameters()), _RATE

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
        rates = _of_both(torch.as_tensor(lessons.inputs[:, A]), self._names, "rate").exp()
        return self._study(lessons, steps, rates)

    def polish(self, lessons: Lessons, steps: int) -> Iterator[int]:
        """A further, gentler course in the Duelist, with lessons weighed by how long its own duels last.

        Where both guard well, that is several times what the sheets suggest, and each error is paid as often.
        """
        torch.manual_seed(1)
        self._optimiser, self._rate = Soap(self._actor.parameters()), _POLISHING_RATE
        self._steps, self._done = steps, 0
        parts = torch.as_tensor(lessons.inputs).split(2048)
        return self._study(lessons, steps, torch.cat([self._own_rates(part.float()) for part in parts]))

    @torch.no_grad()
    def _own_rates(self, inputs: Tensor) -> Tensor:
        """[lesson, side] The hits in a round when it plays itself."""
        a, b = (
            self._actor(inputs[:, s]).softmax(dim=1).unflatten(1, (len(MOVES), -1)).sum(dim=2) for s in (A, B)
        )
        firsts = (a[:, :, None] * b[:, None]).flatten(1)
        edge, pace = (
            (
                inputs[:, A, [self._names.index(f"{kind}_{i.name}_{j.name}") for i in MOVES for j in MOVES]]
                * firsts
            ).sum(dim=1)
            for kind in ("edge", "pace")
        )
        shares = torch.stack([pace + edge, pace - edge], dim=1) / 2
        return (shares * _of_both(inputs[:, A], self._names, "rate").exp()).clamp(min=0.02)

    def _study(self, lessons: Lessons, steps: int, rates: Tensor) -> Iterator[int]:
        data = Lessons(*map(torch.as_tensor, lessons))
        length = _length(_of_both(data.inputs[:, A], self._names, "blows_left"), rates)
        unit = float(data.payoffs[:: len(data.payoffs) // 2000 + 1].float().abs().mean())
        gaps = torch.full((len(length),), torch.nan)
        for start in range(0, steps, _REDRAW):
            lost = gaps * length
            lost = (lost / lost.nanmean()).nan_to_num(1).clamp(0, 8)
            rising = (length * (_EASY + lost)).double().cumsum(dim=0)
            draws = torch.rand(min(_REDRAW, steps - start), _LESSONS, dtype=torch.float64)
            for batch in torch.searchsorted(rising, rising[-1] * draws):
                gap = self._step(Lessons(*(array[batch] for array in data)), unit)
                gaps[batch] = torch.where(gaps[batch].isnan(), gap, (gaps[batch] + gap) / 2)
                yield self._done

    def _step(self, batch: Lessons, unit: float) -> Tensor:
        """Gives what both sides together gave away in each lesson."""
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
            scores = [plain_scores(own[s], payoffs[s], legal[s], legal[1 - s], softness) for s in (A, B)]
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
        self._optimiser.step(self._rate * min(self._done / 100, 1, 1.3 * left), self._decay)
        self._done += 1
        return gaps

    def _with_guess(self, inputs: Tensor) -> tuple[_Rows, _Rows]:
        """Some of these lessons again with the guess against me, and fewer with each branch of my own."""
        if not self._has_guess:
            return _Rows(torch.arange(0), inputs[:0]), _Rows(torch.arange(0), inputs[:0])
        theirs = inputs[:, self._names.index("guess")].nonzero()[:_GUESSED_AT, 0]
        mine = theirs[:_GUESSING]
        branches = (inputs[mine, None] + self._moments[1:]).flatten(0, 1)
        return _Rows(theirs, inputs[theirs] + self._moments[0]), _Rows(mine, branches)


def _of_both(inputs: Tensor, names: Sequence[str], feature: str) -> Tensor:
    """[lesson, mine then theirs]"""
    return inputs[:, [names.index(f"{who}_{feature}") for who in ("my", "their")]].float()


def _length(blows_left: Tensor, rates: Tensor) -> Tensor:
    """What an error in every round costs, in stakes: the rounds that are left, by the worth of a blow."""
    softened = blows_left.clamp(max=0.98)
    blows = 4 * softened / (1 - softened) + 0.5
    rounds = (blows / rates.flip(1)).amin(dim=1).clamp(1, 100)
    return rounds * (1 / blows).sum(dim=1).sqrt()


def _moments(names: Sequence[str]) -> Tensor:
    """[moment, feature] What the guess adds to a lesson's inputs: theirs, and then each branch of mine."""
    answers = [(f"named_{move.name}", told) for move in MOVES for told in ("told_yes", "told_no")]
    moments = [("they_guess",), ("naming",), *answers]
    return torch.tensor([[float(name in moment) for name in names] for moment in moments])
