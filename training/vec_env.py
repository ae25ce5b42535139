"""Many duels as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..agents.observations import Singles
from ..agents.specs import AgentSource
from ..agents.view import View
from ..envs.engine import MAX_DUELS, make_engine
from ..envs.options import position_in
from ..envs.rendering import RENDER_FPS, RENDER_MODES, read_render_mode, rendered
from ..envs.setups import DuelOptions
from ..rules import fields
from ..rules.errors import InputError, located
from ..rules.odds import Bools
from .settings import SELF


class DuelVecEnv(VecEnv):
    """Each environment is as in `DuelEnv`, and restarts on the same step on which it ends.

    The info of that step has `terminal_observation`, `TimeLimit.truncated`, and `episode` with the reward `r`
    and the steps `l`, so no `Monitor` is needed. All the duels are stepped at once, which is faster than
    `make_vec_env`.

    Args:
        variant: The game's name.
        num_envs: How many environments there are.
        opponent: As for `DuelEnv`, or "self". Then both seats learn: environment 2k is A and 2k + 1 is B of
            the same duel, so `num_envs` must be even.

    The other keywords, and the errors, are those of `DuelEnv`.
    """

    # Some libraries ask for this. It is None for any environment that `gym.make` did not make.
    spec = None

    def __init__(
        self,
        variant: str,
        num_envs: int = 1,
        *,
        seat: str | Sequence[str] = "a",
        opponent: AgentSource | Sequence[AgentSource] = "nash",
        render_mode: str | None = None,
        **options: Unpack[DuelOptions],
    ) -> None:
        plays_itself = isinstance(opponent, str) and opponent.strip().lower() == SELF
        with located("num_envs"):
            num_envs = fields.whole(1, MAX_DUELS)(num_envs)
        if plays_itself and num_envs % 2:
            raise InputError(f"num_envs: in self-play each duel takes two. Give {num_envs + 1}.")
        self.render_mode = read_render_mode(render_mode)
        if plays_itself:
            self.engine = make_engine(variant, num_envs // 2, None, options)
        else:
            self.engine = make_engine(variant, num_envs, (seat, opponent), options)
        self.observation_names = self.engine.observation_names
        self._actions = np.zeros((self.engine.count, self.engine.learners), dtype=np.int64)
        self._lengths = np.zeros(num_envs, dtype=np.int64)
        super().__init__(num_envs, self.engine.observation_space(), self.engine.action_space())
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}

    def keep_features(self, names: Sequence[str]) -> None:
        """Observe just these features, in this order. Raises InputError for an unknown name."""
        self.engine.keep_features(names)
        self.observation_names = self.engine.observation_names
        self.observation_space = self.engine.observation_space()

    def view(self, index: int) -> View:
        """The learner's position in the environment at `index`, as `DuelEnv.view` gives it."""
        if self.engine.learners == 1:
            return self.engine.view(index)
        place, side = divmod(index, 2)
        return self.engine.view(place, side)

    def action_masks(self) -> Bools:
        """[environment, action] False for a choice that is barred."""
        return self.engine.action_masks().reshape(self.num_envs, -1)

    def reset(self) -> Singles:
        """Restart every duel, and return the observations.

        `set_options` gives the options of `DuelEnv.reset`, for this reset alone.

        Raises:
            InputError: A position is wrong, or the two seats of a duel are given different ones.
        """
        # One warning names the unknown keys of all the environments.
        position_in({key: None for options in self._options for key in options or ()})
        starts = self.engine.read_starts(self._positions())
        if self._seeds[0] is not None or not self.engine.started:
            self.engine.seed(np.random.default_rng(self._seeds[0]))
        self._reset_seeds()
        self._reset_options()
        self._lengths[:] = 0
        observations = self.engine.reset(starts=starts).reshape(self.num_envs, -1)
        self.reset_infos = self._infos()
        return observations

    def _positions(self) -> Any:
        """The position that the options give for all the duels, or a list with that of each."""
        given = [(options or {}).get("position") for options in self._options]
        if all(each is given[0] for each in given):
            return given[0]
        if self.engine.learners == 1:
            return given
        if given[::2] != given[1::2]:
            raise InputError("position: environments 2k and 2k + 1 are one duel. Give both the same.")
        return given[::2]

    def _infos(self) -> list[dict[str, Any]]:
        """Both revealed choices, from each environment's own side."""
        revealed = self.engine.revealed
        if self.engine.learners == 2:
            revealed = np.array([revealed.T.ravel(), revealed[::-1].T.ravel()])
        return [
            {"my_choice": mine, "their_choice": theirs}
            for mine, theirs in zip(*revealed.tolist(), strict=True)
        ]

    def step_async(self, actions: np.ndarray) -> None:
        """Take an action for each environment. Raises ActionError unless they are whole numbers."""
        self._actions = self.engine.read_actions(actions, (self.num_envs,))

    def step_wait(self) -> VecEnvStepReturn:
        """Play the actions, and return the observations, rewards, ends and infos.

        Raises:
            ActionError: An action is outside the space. No duel is stepped.
        """
        step = self.engine.step(self._actions)
        observations = step.observations.reshape(self.num_envs, -1)
        rewards = step.rewards.ravel()
        is_over = step.terminated | step.truncated
        dones = is_over.repeat(self.engine.learners)
        truncated = step.truncated.repeat(self.engine.learners)
        self._lengths += 1

        infos = self._infos()
        ended = np.flatnonzero(dones)
        for index, last_observation, was_truncated, reward, length in zip(
            ended.tolist(),
            observations[ended],
            truncated[ended].tolist(),
            rewards[ended].tolist(),
            self._lengths[ended].tolist(),
            strict=True,
        ):
            infos[index] |= {
                "terminal_observation": last_observation,
                "TimeLimit.truncated": was_truncated,
                "episode": {"r": reward, "l": length},
            }
        if len(ended):
            self._lengths[ended] = 0
            observations = self.engine.reset(is_over).reshape(self.num_envs, -1)
        return observations, rewards, dones, infos

    def render(self, mode: str | None = None) -> Any:
        """Render the first duel alone, since a batch may have thousands. `mode` overrides `render_mode`."""
        return rendered(self.engine, read_render_mode(mode) or self.render_mode)

    def get_images(self) -> list[Any]:
        """Return a picture of each environment's duel."""
        duels = (index // self.engine.learners for index in range(self.num_envs))
        return [rendered(self.engine, "rgb_array", duel) for duel in duels]

    def close(self) -> None:
        """Do nothing, since nothing is held open."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The attribute once for each of `indices`, since the environments share their attributes."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute for all the environments, whatever `indices` are."""
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call "action_masks", "view", "trace" or "source" for each of `indices`, or raise AttributeError."""
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        if method_name == "view":
            return [self.view(index) for index in self._get_indices(indices)]
        if method_name == "trace":
            return self.engine.traces(list(self._get_indices(indices)))
        if method_name == "source":
            return [self.engine.source()] * len(list(self._get_indices(indices)))
        raise AttributeError(
            f"one duel of a batch has no method {method_name}; it has action_masks, source, trace and view."
        )

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:  # pyright: ignore[reportMissingTypeArgument]
        """True for `Monitor` alone, since episodes are reported as it would report them."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]
