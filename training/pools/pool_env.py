"""Self-play on a pool of duels, with the game's odds inputs after each observation."""

from collections.abc import Sequence

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from ...agents.observations import LIFE, Singles, columns_of
from ...rules.duel import Duel
from ...rules.odds import Bools
from ...rules.position import A, B
from ..settings import SELF
from ..vec_env import DuelVecEnv

# The share of duels that start anywhere. Good play never reaches much that an exploiter would.
_EXPLORING_STARTS = 0.5
# A duel is cut short after so many rounds, so that those which stall do not fill the batch.
_MOST_ROUNDS = 40


class PoolEnv(DuelVecEnv):
    """`num_envs` environments, in which both seats of `duels` learn.

    Attributes:
        duels: The pool, without repeats, in the order of the engine's tables.
        before: The engine's record of each duel as it was before the last step.
        odds_inputs: [stage, side, input] The odds inputs at full lives, with stages numbered as the engine's.
        blank_features: The names of the observation's features that are 0 throughout the pool.
        twins: Each move's twin, if the game has a mirror.
    """

    def __init__(self, duels: Sequence[Duel], num_envs: int) -> None:
        self.duels = list(dict.fromkeys(duels))
        super().__init__(
            duels[0].variant,
            num_envs,
            opponent=SELF,
            duels=list(duels),
            exploring_starts=_EXPLORING_STARTS,
            max_rounds=_MOST_ROUNDS,
        )
        inputs = duels[0].features.odds_inputs(A)
        self._with_lives = inputs.with_lives
        self._by_stage = np.concatenate([_inputs_by_stage(duel) for duel in self.duels])
        lives = np.repeat([duel.life for duel in self.duels], [duel.odds.stages for duel in self.duels], 0)
        self.odds_inputs = self._odds_inputs(self._by_stage, lives)
        self.before = self.engine.states.copy()

        is_seen = np.ravel(self.engine.tables.moment_features.any(axis=(0, 1, 2)))
        names = self.engine.observation_names[2 * len(LIFE) :]
        self.blank_features = {name for name, seen in zip(names, is_seen, strict=True) if not seen}
        self.twins = duels[0].features.twins()
        self._all_names = [*self.engine.observation_names, *inputs.names]
        self.keep_features(self._all_names)

    def keep_features(self, names: Sequence[str]) -> None:
        self.observation_names = list(names)
        self._columns = None if list(names) == self._all_names else columns_of(names, self._all_names)
        self.observation_space = spaces.Box(-np.inf, np.inf, (len(names),), np.float32)

    def reset(self) -> Singles:
        return self._extended(super().reset())

    def restart(self, which: Bools) -> Singles:
        """Restart the duels at `which`, and return the observations of all the environments."""
        return self._extended(self.engine.reset(which))

    def step_wait(self) -> VecEnvStepReturn:
        """Play the actions. The infos are empty, since this method has no use for a last observation."""
        self.before = self.engine.states.copy()
        step = self.engine.step(self._actions)
        is_over = step.terminated | step.truncated
        return self.restart(is_over), step.rewards.ravel(), is_over.repeat(2), [{}] * self.num_envs

    def _extended(self, observations: Singles) -> Singles:
        states = self.engine.states
        lives = np.column_stack([states["life_a"], states["life_b"]])
        inputs = self._odds_inputs(self._by_stage[states["stage"]], lives)
        extended = np.hstack([part.reshape(self.num_envs, -1) for part in (observations, inputs)])
        return extended if self._columns is None else extended.take(self._columns, axis=1)

    def _odds_inputs(self, by_stage: Singles, lives: np.ndarray) -> Singles:
        """[state, side, input], from each state's row of `_by_stage` and its [state, side] lives."""
        rows = by_stage.reshape(lives.size, -1)
        inputs = self._with_lives(rows, lives.ravel(), lives[:, ::-1].ravel())
        return inputs.astype(np.float32, copy=False).reshape(len(lives), 2, -1)


def _inputs_by_stage(duel: Duel) -> Singles:
    """[stage, side, column]"""
    stages = np.arange(duel.odds.stages)
    by_side = [duel.features.odds_inputs(side).of_stages(stages) for side in (A, B)]
    return np.stack(by_side, axis=1).astype(np.float32)
