"""The best reply to a fixed strategy. It is the proof of every answer, and uses none of the solver's values.

**Mathematics.** Against a fixed strategy, a duel is a Markov decision process, which Howard's policy
iteration solves. A policy is evaluated exactly, by its `Chain`. Then each state takes the plan that scores
most by those values, until no state gains.

That alone can stop too soon. A replier who is losing would rather draw by playing for ever, but no one round
of waiting shows a gain. So the largest set of losing places that the replier can be sure to stay in is looked
for, and policy iteration goes on from there.

Waiting for a rare mistake can also gain less in a round than rounding hides, and yet gain much in the end. So
where the strategy has rare choices, the reply to it with those made commoner is tried as well.

Against a strategy that uses many choices, a chain is slow to make, so value iteration is tried first: one
round's best scores become the values, until they no longer change. That answer stands only if its policy
ends the duel soon, so that those values are really had, and if stalling gains nothing.
"""

import numpy as np

from ...rules.odds import Bools, Floats
from ...rules.position import DRAW, A
from ..branches import NO_GUESS, YES_BRANCHES, reaching
from .chains import Chain
from .meeting import PATIENCE, is_dense, is_halving
from .rare import has_chances_up_to, softened
from .rounds import Rounds

# A gain that is no greater than this may be rounding alone.
ROUNDING = 1e-14
# Value iteration stops when a round changes no value by more than this.
_SETTLED = 1e-12
_MOST_STEPS = 1000
# Only a chance below this can hide a gain.
_VERY_RARE = 1e-4


class Reply:
    """The replies of `side` to the strategy `theirs`, in the duel of `rounds`."""

    def __init__(self, rounds: Rounds, side: int, theirs: Floats) -> None:
        self._rounds, self._side, self._theirs = rounds, side, theirs
        self._sign = 1 if side == A else -1
        self._legal = rounds.odds.legal[side, rounds.stage]
        self._is_guessing = rounds.odds.guesser[rounds.stage] == side

    def best(self, policy: Floats | None = None, near: Floats | None = None) -> tuple[Floats, Floats]:
        """The best reply's strategy, and A's values when it meets theirs.

        Args:
            policy: A strategy to start from. It can only change the time that this takes.
            near: Values to start from, likewise.

        Raises:
            ArithmeticError: Policy iteration does not end, which would be a fault.
        """
        values = np.full(self._rounds.places, DRAW) if near is None else near
        if is_dense(self._rounds, self._theirs):
            policy, values, is_settled = self._value_iteration(values)
            if is_settled and self._ends_soon(policy) and not self._stall(values)[1].any():
                return policy, values
        policy, values = self._policy_iteration(self.improve(values)[0] if policy is None else policy)
        if not has_chances_up_to(self._theirs, _VERY_RARE):
            return policy, values

        softer = Reply(self._rounds, self._side, softened(self._theirs))
        other, other_values = self._policy_iteration(softer._policy_iteration(policy)[0])
        is_better = (self._sign * (other_values - values) > _SETTLED)[self._rounds.place]
        if not is_better.any():
            return policy, values
        return self._policy_iteration(np.where(is_better[:, None, None], other, policy))

    def improve(self, values: Floats) -> tuple[Floats, Floats]:
        """The best plans for one round if `values` hold after it, and [state] A's score with them."""
        plans, own_scores = self._best_plans(self._scores(self._sign * values, self._own_endings))
        return plans, self._sign * own_scores

    def _policy_iteration(self, policy: Floats) -> tuple[Floats, Floats]:
        values_before = None
        for _ in range(_MOST_STEPS):
            both = (policy, self._theirs) if self._side == A else (self._theirs, policy)
            values = Chain(self._rounds, *both).values()
            own_values = self._sign * values
            scores = self._scores(own_values, self._own_endings)
            plans, best = self._best_plans(scores)
            changes = best > (policy * scores).sum(axis=(1, 2)) + ROUNDING
            # Gains that lift no value were rounding, and could go round in a circle.
            is_stuck = values_before is not None and (own_values <= values_before + ROUNDING).all()
            if is_stuck or not changes.any():
                plans, changes = self._stall(values)
                if not changes.any():
                    return policy, values
            policy, values_before = np.where(changes[:, None, None], plans, policy), own_values
        raise ArithmeticError("the best reply did not converge")

    def _stall(self, values: Floats) -> tuple[Floats, Bools]:
        """Plans that keep the duel for ever where I am losing by `values`, and [state] where they exist."""
        rounds = self._rounds
        within = (self._sign * (values - DRAW) < -_SETTLED) & rounds.may_be_endless
        # Leaving is scored as -1, so a plan that is sure to stay scores exactly 0.
        leaving = np.full_like(rounds.ending_score, -1)
        while True:
            plans, best = self._best_plans(self._scores(np.where(within, 0.0, -1.0), leaving))
            can_stay = within & (rounds.mean_by_place(best) == 0)
            if not can_stay.any() or (can_stay == within).all():
                return plans, can_stay[rounds.place]
            within = can_stay

    def _ends_soon(self, policy: Floats) -> bool:
        """Whether, after a few rounds of a policy, the duel is more likely over than not, from any place."""
        rounds = self._rounds
        going_on = np.ones(rounds.places)
        for _ in range(PATIENCE):
            scores = self._scores(going_on, np.zeros_like(rounds.ending_score))
            going_on = rounds.mean_by_place((policy * scores).sum(axis=(1, 2)))
            if going_on.max() < 1 / 2:
                return True
        return False

    def _value_iteration(self, values: Floats) -> tuple[Floats, Floats, bool]:
        changes: list[float] = []
        while True:
            plans, scores = self.improve(values)
            before, values = values, self._rounds.mean_by_place(scores)
            changes.append(np.abs(values - before).max())
            if changes[-1] <= _SETTLED or not is_halving(changes):
                return plans, values, changes[-1] <= _SETTLED

    @property
    def _own_endings(self) -> Floats:
        return self._sign * self._rounds.ending_score

    def _scores(self, values: Floats, endings: Floats) -> Floats:
        """[state, branch, choice] What a choice on a branch adds to my score, given my scores after it."""
        scores = np.zeros_like(self._theirs)
        branches, choices = scores.shape[1:]
        reached = reaching(branches, choices)
        for states, games in self._rounds.stage_games(self._rounds.worth_of_tails(values, endings)):
            # This is [game, their choice, my choice], and `theirs` is [game, memory, branch, their choice].
            payoffs, theirs = games.swapaxes(1, 2) if self._side == A else games, self._theirs[states]
            by_their_branch = (theirs.reshape(len(games), -1, choices) @ payoffs).reshape(theirs.shape)
            if branches > 1:
                # If I guess, a branch of mine meets only those of their choices that give its answer.
                scores[states] = (theirs[:, :, NO_GUESS, None] * reached) @ payoffs[:, None]
            # If they guess, a choice of mine meets only the branches whose answer it gives.
            scores[states, NO_GUESS] = (by_their_branch * reached).sum(axis=2)
        return scores

    def _best_plans(self, scores: Floats) -> tuple[Floats, Floats]:
        """The pure strategy with the most of these `scores`, and [state] what it gets."""
        allowed = np.where(self._legal[:, None], scores, -np.inf)
        choice, best = allowed.argmax(axis=2), allowed.max(axis=2)
        is_used = np.zeros(best.shape, dtype=bool)
        is_used[~self._is_guessing, NO_GUESS] = True
        guessing = np.flatnonzero(self._is_guessing)
        if len(guessing):
            # A guess's two branches stand side by side, with yes first.
            guess = best[guessing, NO_GUESS + 1 :].reshape(len(guessing), -1, 2).sum(axis=2).argmax(axis=1)
            yes = np.arange(best.shape[1])[YES_BRANCHES][guess]
            is_used[guessing, yes] = is_used[guessing, yes + 1] = True
        plans = np.zeros_like(scores)
        plans[*np.nonzero(is_used), choice[is_used]] = 1
        return plans, (best * is_used).sum(axis=1)
