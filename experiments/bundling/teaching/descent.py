"""Teaching one network many duels by exploitability descent (Lockhart and others, 2019).

Each step is a policy gradient over all choices, against the best reply to the network's own mix in a
lesson's round. No mix is ever a target.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from ....games.duelist.moves import MOVES
from ....rules.duel import Duel
from ....rules.position import A, B
from ....training.learning.mirror import linear_layers, plain_actor
from ....training.learning.policies import Standardised
from ....training.learning.soap import Soap
from .lengths import Lengths
from .lessons import Lessons
from .replies import dominated, guessed_at_scores, guessing_scores, plain_scores

# In one step: the lessons, how many of them are played again with the guess against the network, and how many
# with the guess for it.
_BATCH = 640
_GUESSED_AT = 224
_GUESSING = 48
# The weight of a lesson in which the network guesses.
_GUESSING_WEIGHT = 3.0
# This is added to the weight of the choices after each guess. A guess that is never named would otherwise
# never learn what to do next, and so would never be worth naming.
_UNNAMED_WEIGHT = 0.05
# What a dominated card costs, as a share of the mean payoff. Against a best reply it often costs nothing, but
# it lets a mistake go unpunished. The Duelist has too many scripts to compare each pair in every step.
_DOMINATED_COST = 0.2

_LEARNING_RATE = 4e-3
_WARM_UP_STEPS = 100
# The temperature of the best reply, as a share of the mean payoff: a part that fades, and one that stays.
_FADING_SOFTNESS = 0.04
_LASTING_SOFTNESS = 0.003
# This is added to a good choice's probability in the gradient, so that a choice near 0 can recover.
_FADING_GRADIENT_FLOOR = 0.03
_LASTING_GRADIENT_FLOOR = 0.001

# Lessons are drawn by weights, which are worked out again after so many steps.
_WEIGHING_INTERVAL = 100
# The weight of a lesson in which nothing is given away. What is given away adds 1 on average, and 8 at most.
_BASE_WEIGHT = 0.5
_MOST_ADDED_WEIGHT = 8


class _Replays(NamedTuple):
    """Some of a batch's lessons, played again with the guess: their places in the batch, and the inputs."""

    places: Tensor
    inputs: Tensor


class Descent:
    """A network in training.

    Args:
        lessons: What it learns from.
        duel: Any duel of its game, for the choices.
        names: The names of its inputs.
        widths: The sizes of its hidden layers.
        steps: How many steps it takes.
        decay: The weight decay.
    """

    def __init__(
        self,
        lessons: Lessons,
        duel: Duel,
        names: Sequence[str],
        widths: Sequence[int],
        steps: int,
        decay: float,
    ) -> None:
        torch.manual_seed(0)
        self._lessons = Lessons(*map(torch.as_tensor, lessons))
        self._names = list(names)
        self._steps = steps
        self._done = 0
        self._has_guess = "guess" in names

        stride = len(lessons.inputs) // 50_000 + 1
        sample = lessons.inputs[::stride].reshape(-1, len(names)).astype("float32")
        if self._has_guess:
            self._moments = _moments(names)
            # The guess's features are all 0 in a lesson, and would be scaled as if they never varied.
            sample += self._moments.numpy()[np.arange(len(sample)) % len(self._moments)]
        first, *others = linear_layers(names, widths, duel.choices, duel.features.twins())
        self._actor = nn.Sequential(Standardised(spaces.Box(-1, 1, (len(names),)), sample), first)
        for layer in others:
            self._actor.extend([nn.ReLU(), layer])
        self._optimiser = Soap(self._actor.parameters(), weight_decay=decay)
        self._lengths = Lengths(names)

    def actor(self) -> nn.Sequential:
        """The network as it stands, in plain layers."""
        return plain_actor(self._actor, len(self._names))

    def study(self) -> Iterator[int]:
        """Learn from the lessons. After each step, yield how many it has taken.

        Lessons in which it gives most away are drawn most, which cuts its worst cases.
        """
        lessons, steps = self._lessons, self._steps
        lengths = self._lengths.by_the_sheets(lessons.inputs[:, A])
        stride = len(lessons.payoffs) // 2000 + 1
        mean_payoff = float(lessons.payoffs[::stride].float().abs().mean())
        # A running mean of what is given away in each lesson. It is NaN until the lesson is first drawn.
        gaps = torch.full((len(lengths),), torch.nan)

        for start in range(0, steps, _WEIGHING_INTERVAL):
            lost = gaps * lengths
            added_weight = (lost / lost.nanmean()).nan_to_num(1).clamp(0, _MOST_ADDED_WEIGHT)
            cumulative = (lengths * (_BASE_WEIGHT + added_weight)).double().cumsum(dim=0)
            draws = torch.rand(min(_WEIGHING_INTERVAL, steps - start), _BATCH, dtype=torch.float64)
            for drawn in torch.searchsorted(cumulative, cumulative[-1] * draws):
                batch = Lessons(*(tensor[drawn] for tensor in lessons))
                gap, lengths[drawn] = self._step(batch, mean_payoff)
                gaps[drawn] = torch.where(gaps[drawn].isnan(), gap, (gaps[drawn] + gap) / 2)
                yield self._done

    def _step(self, batch: Lessons, mean_payoff: float) -> tuple[Tensor, Tensor]:
        """Take one step. Give what both sides together gave away in each lesson, and its length."""
        share_left = 1 - self._done / self._steps
        softness = mean_payoff * (_LASTING_SOFTNESS + _FADING_SOFTNESS * share_left)
        inputs = batch.inputs.float().unbind(1)
        legal = batch.legal.unbind(1)
        payoffs_a = batch.payoffs.float()
        payoffs = payoffs_a, -payoffs_a.mT

        # The sides take turns to be replayed with the guess. All the rows go through the network at once.
        replayed = self._done % 2
        guessed_at, guessing = self._replays(inputs[replayed])
        parts = [inputs[A], inputs[B], guessed_at.inputs, guessing.inputs]
        log_chances = self._actor(torch.cat(parts)).log_softmax(dim=1)

        with torch.no_grad():
            chances = log_chances.clamp(min=-30).exp()
            *mixes, guessed_at_mixes, guessing_mixes = chances.split([len(part) for part in parts])
            if self._has_guess:
                # A reply that draws the duel out collects its gain more often.
                lengths, stretch = self._lengths.in_play(inputs[A], mixes[A], mixes[B])
            else:
                lengths, stretch = self._lengths.by_the_sheets(inputs[A]), (1.0, 1.0)
            scores = [
                plain_scores(
                    mixes[side], payoffs[side], legal[side], legal[1 - side], softness, stretch[side]
                )
                for side in (A, B)
            ]
            gaps = -(mixes[A] * scores[A] + mixes[B] * scores[B]).sum(dim=1)
            if not self._has_guess:
                for side in (A, B):
                    is_dominated = dominated(payoffs[side], legal[side], legal[1 - side])
                    # A barred choice stands for an even mix of the others, and so shares their cost.
                    share = is_dominated.sum(dim=1, keepdim=True) / legal[side].sum(dim=1, keepdim=True)
                    scores[side] -= (
                        _DOMINATED_COST * mean_payoff * torch.where(legal[side], is_dominated, share)
                    )

            if len(guessing.places):
                own = payoffs[replayed]
                scores.append(guessed_at_scores(guessed_at_mixes, own[guessed_at.places], softness))
                plans = guessing_mixes.unflatten(0, (len(guessing.places), -1))
                of_plans, named = guessing_scores(plans, own[guessing.places], softness)
                weighted = of_plans * _GUESSING_WEIGHT * (named[..., None] + _UNNAMED_WEIGHT)
                scores.append(weighted.flatten(0, 1))

            advantages = torch.cat(scores)
            advantages -= (chances * advantages).sum(dim=1, keepdim=True)
            floor = _LASTING_GRADIENT_FLOOR + _FADING_GRADIENT_FLOOR * share_left**2
            ascent = chances * advantages + floor * advantages.relu()

        log_chances.backward(-ascent / (mean_payoff * _BATCH))
        # The rate warms up, holds, and then falls to 0.
        rate = _LEARNING_RATE * min(self._done / _WARM_UP_STEPS, 1, 1.3 * share_left)
        self._optimiser.set_rate(rate)
        self._optimiser.step()
        self._optimiser.zero_grad()
        self._done += 1
        return gaps, lengths

    def _replays(self, inputs: Tensor) -> tuple[_Replays, _Replays]:
        """Some of these lessons again with the guess against me, and fewer with each branch of my own."""
        if not self._has_guess:
            nothing = _Replays(torch.arange(0), inputs[:0])
            return nothing, nothing
        allows_guess = inputs[:, self._names.index("guess")]
        theirs = allows_guess.nonzero()[:_GUESSED_AT, 0]
        mine = theirs[:_GUESSING]
        branches = (inputs[mine, None] + self._moments[1:]).flatten(0, 1)
        return _Replays(theirs, inputs[theirs] + self._moments[0]), _Replays(mine, branches)


def _moments(names: Sequence[str]) -> Tensor:
    """[moment, feature] What the guess adds to a lesson's inputs: theirs, and then each branch of mine."""
    answers = [(f"named_{move.name}", told) for move in MOVES for told in ("told_yes", "told_no")]
    moments = [("they_guess",), ("naming",), *answers]
    return torch.tensor([[float(name in moment) for name in names] for moment in moments])
