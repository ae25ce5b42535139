"""Finding wrappers that would make a grade wrong.

A wrapper's class does not say what it does, so the check compares what the algorithm saw and chose with
what the duels themselves showed and were given. Wrappers of rewards, logs and videos pass.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from stable_baselines3.common.base_class import BaseAlgorithm

from ...envs.engine import Trace
from ...rules.errors import InputError
from ..learning.policies import OWN_AGENT
from ..vec_env import DuelVecEnv
from .exporting import normalisation_of

_CHECKED_STEPS = 50
_CHECKED_ENVS = 16


class WrapperCheck:
    """Watches the first steps of one call of `learn`.

    Args:
        model: The algorithm, whose environment has been reset.
        features: The names of the inputs that the policy is graded with.

    Raises:
        InputError: Here or from `after_step`, if the policy does not play the duels directly.
    """

    def __init__(self, model: BaseAlgorithm, features: Sequence[str]) -> None:
        self._model, self._env = model, model.get_env()
        self._steps_left = 0
        if not self._env or not (isinstance(self._env.unwrapped, DuelVecEnv) or self._env.has_attr("trace")):
            warnings.warn(
                "GradingCallback cannot see the duels inside this environment. Its grades hold only if "
                "nothing but VecNormalize changes their observations, and nothing changes the actions.",
                stacklevel=2,
            )
            return
        self._steps_left = _CHECKED_STEPS
        self._previous = self._traces()
        if self._previous[0].features != list(features):
            raise InputError(
                "the environment's features are not those of the graded duel. Give both the same game and "
                "moves, and no history."
            )
        # A model that goes on learning holds an observation from before anything else used its environment.
        if model.num_timesteps == 0:
            self._compare_observations(np.asarray(model._last_obs), self._previous)

    def after_step(self, actions: np.ndarray, observations: np.ndarray) -> None:
        """Check a step, given the actions that the algorithm chose and the observations that it got."""
        if not self._steps_left:
            return
        self._steps_left -= 1
        traces = self._traces()
        for action, before, after in zip(actions, self._previous, traces, strict=False):
            if after.steps != before.steps + 1:
                raise self._refusal("repeats or skips steps")
            if after.action != action:
                raise self._refusal("changes the actions")
        self._compare_observations(observations, traces)
        self._previous = traces

    def _traces(self) -> list[Trace]:
        assert self._env is not None
        return self._env.env_method("trace", indices=range(min(self._env.num_envs, _CHECKED_ENVS)))

    def _compare_observations(self, seen: np.ndarray, traces: Sequence[Trace]) -> None:
        expected = np.array([trace.observation for trace in traces])
        if normalisation := normalisation_of(self._model):
            expected = normalisation.apply(expected)
        if not np.allclose(seen[: len(traces)], expected, rtol=1e-5, atol=1e-6):
            raise self._refusal("changes the observations")

    @staticmethod
    def _refusal(change: str) -> InputError:
        return InputError(
            f"a wrapper {change}, so the policy cannot be graded exactly. Remove the wrapper; one "
            f"VecNormalize is allowed. {OWN_AGENT}"
        )
