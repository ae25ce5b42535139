"""The advantage of each choice in a round, from its payoffs and the policy's own mixes in both seats."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...agents.observations import LIFE, Observer
from ...rules.position import NOBODY, A, B
from ...solver.branches import NO_GUESS, branch_count, guess_of, is_yes
from ...solver.jit import Records
from .pool_env import PoolEnv

# The other seat is taken to choose at random so often. Without it nothing would teach the policy to punish a
# mistake that it never makes itself.
_SLIP = 0.01
# The length of the step, in logits for each stake of advantage, by which the other seat's mix is foreseen.
_STEP_AHEAD = 30
# Payoffs that differ by less than this are too close for the critic to tell apart.
_LEAST_STAKE = 1e-4


class Judged(NamedTuple):
    """What is made of one step of each duel.

    Attributes:
        advantages: [duel, side, choice] What a choice gains on the side's mix, as a share of its stake.
        is_waiting: [duel, side] Whether the side waits for the guesser, so that its action is ignored.
        gains: [duel] What A can expect to gain from the round, with both mixes as they are.
    """

    advantages: Tensor
    is_waiting: Tensor
    gains: Tensor


class Judge:
    """Judges each step of `env` in turn, since an answer to a guess is about the mix of the step before.

    Args:
        env: The environment.
        mixes_of: Gives the policy's [row, choice] mixes for [row, feature] observations.
    """

    def __init__(self, env: PoolEnv, mixes_of: Callable[[Tensor], Tensor]) -> None:
        self._mixes_of = mixes_of
        self._tables = env.engine.tables
        self._openings = torch.from_numpy(self._tables.opening_moves)
        self._answer_shifts = _answer_shifts(env)
        branches = torch.arange(len(self._answer_shifts) + 1)[:, None]
        # [branch, the other's choice] Whether that choice gives the branch's answer.
        self._gives_answer = (self._openings == guess_of(branches)) == is_yes(branches)
        self._last_foreseen = torch.ones(env.engine.count, 2, env.engine.choices)

    @torch.no_grad()
    def judge(
        self, states: Records, observations: Tensor, mixes: Tensor, payoffs: Tensor, entropy: float
    ) -> Judged:
        """Judge one step.

        Args:
            states: The engine's records from before the step.
            observations: [duel, side, feature] What each side saw.
            mixes: [duel, side, choice] What it drew its action from.
            payoffs: [duel, A's choice, B's choice] From `Outlooks`. They may be changed.
            entropy: The weight of entropy, as a share of a round's stake.
        """
        stages = self._tables.stages[states["stage"]]
        guesser = torch.from_numpy(stages["guesser"].astype(np.int64))
        branch = torch.from_numpy(states["branch"].astype(np.int64))
        if stages["has_barred"].any():
            stand_ins = _stand_ins(torch.from_numpy(self._tables.legal[states["stage"]]))
            payoffs = stand_ins[:, A] @ payoffs @ stand_ins[:, B].mT
        # [duel, side, the other's choice] How much the side's own choice matters against that one.
        spreads = torch.stack([payoffs.amax(dim=axis) - payoffs.amin(dim=axis) for axis in (1, 2)], dim=1)

        for side, own_view in ((A, payoffs), (B, payoffs.mT)):
            is_naming = (guesser == side) & (branch == NO_GUESS)
            if is_naming.any():
                own_view[is_naming] = self._of_guesses(observations[is_naming, side], own_view[is_naming])

        log_mixes = mixes.log()
        surprises = (mixes * log_mixes).sum(dim=2, keepdim=True) - log_mixes

        def advantages_against(played: Tensor) -> Tensor:
            faced = (played * (1 - _SLIP) + _SLIP / played.shape[2]).flip(1)
            scores = torch.stack([_times(faced[:, A], payoffs.mT), -_times(faced[:, B], payoffs)], dim=1)
            # One weight of entropy suits a long duel and a last blow alike only if each has its own scale.
            stakes = (faced * spreads).sum(dim=2, keepdim=True) + _LEAST_STAKE
            return (scores - (mixes * scores).sum(dim=2, keepdim=True)) / stakes + entropy * surprises

        # Two mixes that each answer the other as it is go round in circles. Answering it as it is about to
        # be damps that, and moves no resting point. This is the extragradient method (Korpelevich, 1976).
        foreseen = (log_mixes + _STEP_AHEAD * advantages_against(mixes)).softmax(dim=2)
        # A side that waits has chosen already, and the answer tells something of how.
        is_waiting = (branch != NO_GUESS)[:, None] & (guesser[:, None] != torch.tensor([A, B]))
        told = (self._last_foreseen[is_waiting] + 1e-20) * self._gives_answer[branch[branch != NO_GUESS]]
        foreseen[is_waiting] = told / told.sum(dim=1, keepdim=True)
        self._last_foreseen = foreseen

        gains = (_times(mixes[:, A], payoffs) * mixes[:, B]).sum(dim=1)
        return Judged(advantages_against(foreseen), is_waiting, gains)

    def _of_guesses(self, observations: Tensor, payoffs: Tensor) -> Tensor:
        """The payoffs of the actions that name a move, if the policy goes on to choose after the answer.

        Both are [duel, the guesser's action, the other's choice].
        """
        after_answers = (observations[:, None] + self._answer_shifts).flatten(0, 1)
        mixes = self._mixes_of(after_answers).unflatten(0, (len(observations), -1))
        by_answer = (mixes @ payoffs) * self._gives_answer[1:]
        return by_answer.unflatten(1, (-1, 2)).sum(dim=2)[:, self._openings]


def _times(mixes: Tensor, payoffs: Tensor) -> Tensor:
    """[duel, column] The mean of each column of a duel's payoffs, over its mix of the rows."""
    return (mixes[:, None] @ payoffs)[:, 0]


def _stand_ins(legal: Tensor) -> Tensor:
    """[duel, side, choice, choice played] A barred choice gives way to any legal one, evenly."""
    evenly = legal / legal.sum(dim=2, keepdim=True)
    return torch.where(legal[..., None], torch.eye(legal.shape[2]), evenly[:, :, None])


def _answer_shifts(env: PoolEnv) -> Tensor:
    """[branch after an answer, feature] What that answer adds to the observation in which a move is named."""
    duel = next((duel for duel in env.duels if (duel.odds.guesser != NOBODY).any()), None)
    if duel is None:
        return torch.zeros(0, len(env.observation_names))
    stage = int(np.argmax(duel.odds.guesser != NOBODY))
    observer = Observer(duel)
    moments = observer.moments[stage, duel.odds.guesser[stage], : branch_count(len(duel.guesses))]
    shifts = dict(zip(observer.names()[2 * len(LIFE) :], (moments[1:] - moments[0]).T, strict=True))
    no_shift = np.zeros(len(moments) - 1, np.float32)
    return torch.tensor(np.column_stack([shifts.get(name, no_shift) for name in env.observation_names]))
