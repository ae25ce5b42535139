"""Perfect play in the whole duel, with its proof.

**Newton's method** (Pollatschek and Avi-Itzhak, 1969) solves every stage game by the values so far, and takes
the exact values of the two strategies that result. It mostly needs a handful of steps, but nothing makes it
converge, and where a side can stall it may settle on a strategy that only seems to win.

So each strategy is then proved. Its **guarantee** is its values against the best reply, and the true values
lie between A's guarantee and B's. While a gap is left, **Hoffman and Karp's iteration** (1966) closes it from
both ends. A side solves the stage games by trial values, and keeps the new mixes wherever they guarantee
more. With its own guarantee as the trial, that never fails to help a side that needs an ending, but it may be
slow. Trials nearer to the other's guarantee are bolder.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats
from ...rules.position import DRAW, A, B
from ..progress import Progress
from .chains import Chain
from .rare import without_rare
from .reply import Reply
from .rounds import Rounds
from .stage_games import Strategies, solve_stage_games

# The gap to aim for, in every place.
TOLERANCE = 1e-9
# Newton's method stops when a step would change no value by more than this.
_RESIDUAL = 1e-11
_MOST_NEWTON_STEPS = 30

# How far a trial is from a side's own guarantee towards the other's.
_SHARES = (0.0, 0.5, 1.0, 0.9, 0.1)
# A side that would welcome a draw must drop its rare choices, or the other would wait for them. So trials
# are made without the chances up to each of these. The proof could not weigh a chance below the first.
_CUTS = (1e-10, 1e-6, 1e-3, 3e-2)
# The limit on the trials, and on their number times that of the payoffs in all states.
MOST_TRIALS = 300
_MOST_WORK = 4 * 10**8
# A trial that leaves more than this share of the gap is followed by another kind. One that leaves more than
# the second share has done nothing.
_SLOW, _IDLE = 0.6, 0.999
_GAIN = 1e-13


class Proved(NamedTuple):
    """One side's strategy, and [place] A's values when the other side replies best."""

    strategy: Floats
    guarantee: Floats


class Solved(NamedTuple):
    """Both sides' proved strategies, A's values when they meet, and the trials after Newton's method."""

    a: Proved
    b: Proved
    values: Floats
    trials: int


def solve_rounds(rounds: Rounds, progress: Progress | None = None) -> Solved:
    """Solve the duel of `rounds` to within TOLERANCE, or as nearly as the limit on trials allows."""
    tell = progress or (lambda *_: None)
    # The proof counts as two more steps.
    steps = _MOST_NEWTON_STEPS + 2
    strategies, values = _newton(rounds, lambda step: tell(step, steps))
    kept = [_proved(rounds, side, strategies[side], strategies[1 - side]) for side in (A, B)]
    tell(steps - 1, steps)
    trials = _close_gap(rounds, kept)
    if trials:
        values = Chain(rounds, kept[A].strategy, kept[B].strategy).values()
    tell(steps, steps)
    return Solved(kept[A], kept[B], values, trials)


def _newton(rounds: Rounds, tell: Callable[[int], None]) -> tuple[Strategies, Floats]:
    values = np.full(rounds.places, DRAW)
    step = 0
    while True:
        (of_a, of_b), after_a_round = solve_stage_games(rounds, values)
        strategies = without_rare(of_a, _CUTS[0]), without_rare(of_b, _CUTS[0])
        step += 1
        tell(step)
        if np.abs(after_a_round - values).max() <= _RESIDUAL or step == _MOST_NEWTON_STEPS:
            return strategies, after_a_round
        values = Chain(rounds, *strategies).values()


def _proved(rounds: Rounds, side: int, strategy: Floats, likely_reply: Floats) -> Proved:
    return Proved(strategy, Reply(rounds, 1 - side, strategy).best(likely_reply)[1])


def _close_gap(rounds: Rounds, kept: list[Proved]) -> int:
    """Improve each side's `kept` strategy, and give the number of trials."""
    kinds = list(product(_CUTS, _SHARES))
    payoffs = rounds.odds.states * rounds.odds.choices**2
    most_trials = min(MOST_TRIALS, max(_MOST_WORK // payoffs, len(kinds)))
    trials = kind = idle_trials = 0
    gaps = kept[B].guarantee - kept[A].guarantee
    while gaps.max() > TOLERANCE and trials < most_trials and idle_trials < len(kinds):
        for side in (A, B):
            kept[side] = _improved(rounds, side, kept[side], kept[1 - side], *kinds[kind])
        before, gaps = gaps, kept[B].guarantee - kept[A].guarantee
        share_left = gaps.sum() / before.sum()
        trials += 1
        idle_trials = idle_trials + 1 if share_left > _IDLE else 0
        if share_left > _SLOW:
            kind = (kind + 1) % len(kinds)
    return trials


def _improved(rounds: Rounds, side: int, own: Proved, other: Proved, cut: float, share: float) -> Proved:
    """A side's strategy after one trial. It guarantees no less in any place."""
    sign = 1 if side == A else -1
    trial = own.guarantee + share * (other.guarantee - own.guarantee)
    found = without_rare(solve_stage_games(rounds, trial)[0][side], cut)

    # A new mix that only ties with the old one might wait where the old one wins, so it must do better.
    new, old = (sign * Reply(rounds, 1 - side, each).improve(trial)[1] for each in (found, own.strategy))
    strategy = np.where((new > old + _GAIN)[:, None, None], found, without_rare(own.strategy, cut))
    if np.array_equal(strategy, own.strategy):
        return own
    tried = _proved(rounds, side, strategy, other.strategy)

    # To follow, in each place, whichever strategy guarantees more there is at least as good as either.
    gain = sign * (tried.guarantee - own.guarantee)
    if gain.max() <= _GAIN:
        return own
    if gain.min() >= -_GAIN:
        return tried
    better = np.where((gain > _GAIN)[rounds.place, None, None], strategy, own.strategy)
    return _proved(rounds, side, better, other.strategy)
