"""Many duels as one Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..agents.observations import Singles
from ..agents.specs import AgentSource
from ..agents.view import View
from ..games.registry import GameSource
from ..rules.errors import InputError
from ..rules.odds import Bools
from .engine import make_engine
from .options import position_in
from .rendering import RENDER_FPS, RENDER_MODES, read_render_mode, rendered
from .setups import DuelOptions


class DuelVectorEnv(VectorEnv):
    """What `gym.make_vec` gives. Each duel is as in `DuelEnv`, and restarts on the step after it ends.

    That step ignores the duel's action, and its reward is 0.

    Args:
        variant: The game's name.
        num_envs: How many duels are under way at once.
        max_episode_steps: After so many steps an episode is truncated. Naming a move counts as a step.

    The other keywords, and the errors, are those of `DuelEnv`.
    """

    metadata = {  # noqa: RUF012
        "render_modes": RENDER_MODES,
        "render_fps": RENDER_FPS,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        variant: GameSource,
        num_envs: int = 1,
        *,
        seat: str | Sequence[str] = "a",
        opponent: AgentSource | Sequence[AgentSource] = "nash",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Unpack[DuelOptions],
    ) -> None:
        self.render_mode = read_render_mode(render_mode)
        self._engine = engine = make_engine(variant, num_envs, (seat, opponent), options, max_episode_steps)
        self.num_envs = engine.count
        self.observation_names = engine.observation_names
        self.single_observation_space = engine.observation_space()
        self.single_action_space = engine.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everywhere = np.ones(self.num_envs, dtype=bool)

    def view(self, index: int) -> View:
        """The learner's position in the duel at `index`, as `DuelEnv.view` gives it."""
        return self._engine.view(index)

    def action_masks(self) -> Bools:
        """[duel, action] False for a choice that is barred."""
        return self._engine.action_masks()[:, 0]

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Restart every duel, and return the observations and the info.

        A list of seeds seeds the batch as a whole. The option `position` is as for `DuelEnv`, or a list with
        one for each duel. Duels that later restart by themselves do so from the usual start.

        Raises:
            InputError: The position is wrong, or the option `reset_mask` is given.
        """
        if isinstance(options, dict) and "reset_mask" in options:
            raise InputError("reset_mask: these duels restart by themselves. Leave it out.")
        starts = self._engine.read_starts(position_in(options))
        if isinstance(seed, Sequence):
            given = [each for each in seed if each is not None]
            seed = int(np.random.SeedSequence(given).generate_state(1)[0]) if given else None
        super().reset(seed=seed)
        if seed is not None or not self._engine.started:
            self._engine.seed(self.np_random)
        observations = self._engine.reset(starts=starts)[:, 0]
        if self.render_mode == "human":
            self.render()
        return observations, self._info()

    def step(self, actions: Any) -> tuple[Singles, Singles, Bools, Bools, dict[str, Any]]:
        """Play an action in each duel, and return the observations, rewards, both ends and the info.

        Raises:
            ActionError: An action is outside the space. No duel is stepped.
            ResetNeeded: It has not been reset.
        """
        step = self._engine.step(self._engine.read_actions(actions, (self.num_envs,)))
        if self.render_mode == "human":
            self.render()
        return step.observations[:, 0], step.rewards[:, 0], step.terminated, step.truncated, self._info()

    def render(self) -> Any:
        """Return a text ("ansi") or a picture ("rgb_array") for each duel. For "human", print the texts."""
        frames = tuple(rendered(self._engine, self.render_mode, place) for place in range(self.num_envs))
        return None if self.render_mode in (None, "human") else frames

    def _info(self) -> dict[str, Any]:
        """Beside each key, Gymnasium wants one with an underscore that says which duels have it."""
        revealed = self._engine.revealed.copy()
        return {
            "my_choice": revealed[0],
            "their_choice": revealed[1],
            "_my_choice": self._everywhere,
            "_their_choice": self._everywhere,
        }
