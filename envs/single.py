"""One duel as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ..agents.observations import Singles
from ..agents.player import Player
from ..agents.specs import AgentSource
from ..agents.view import View
from ..rules.odds import Bools
from .engine import Engine, Trace, make_engine
from .options import warn_of_reset_options
from .rendering import RENDER_FPS, RENDER_MODES, read_render_mode, rendered
from .setups import DuelOptions


class DuelEnv(gymnasium.Env[Singles, Any]):
    """`touche/Flurry-v0` and `touche/Duelist-v0`: a learner against an agent.

    Actions: a card, or a script as `n * first + second`. Where the learner holds the guess, one extra step
    comes first, in which the action's first move is the guess. A spent card gives way to a random other.
    Observations: numbers from -1 to 1, named by `observation_names`.
    Rewards: +1, 0 or -1 when the duel ends, and 0 before.
    End: terminated when a duelist is out; truncated after `max_rounds`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        variant: str,
        *,
        seat: str | Sequence[str] = "a",
        opponent: AgentSource | Sequence[AgentSource] = "nash",
        render_mode: str | None = None,
        **options: Unpack[DuelOptions],
    ) -> None:
        self.render_mode = read_render_mode(render_mode)
        self._engine: Engine = make_engine(variant, 1, (seat, opponent), options)
        self.observation_space, self.action_space = (
            self._engine.observation_space(),
            self._engine.action_space(),
        )
        self.observation_names = self._engine.observation_names
        self._action, self._running = np.zeros((1, 1), dtype=np.int64), False

    @property
    def opponent(self) -> Player | None:
        """Of this episode."""
        return self._engine.setup().opponent

    def view(self) -> View:
        """The learner's position and this episode's duel, as an agent's `mix` takes them."""
        return self._engine.view()

    def action_masks(self) -> Bools:
        """False for a spent card."""
        return self._engine.action_masks()[0, 0]

    def trace(self) -> Trace:
        """What the duel itself last showed and was given, whatever wrappers are around it."""
        return self._engine.traces([0])[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Start a duel, and return its observation and an empty info. Any `options` give a warning."""
        warn_of_reset_options(options)
        super().reset(seed=seed)
        if seed is not None or not self._engine.started:
            self._engine.seed(self.np_random)
        observation, self._running = self._engine.reset()[0, 0], True
        if self.render_mode == "human":
            self.render()
        return observation, {}

    def step(self, action: Any) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise ResetNeeded("No duel is under way. Call reset() first.")
        if (type(action) is int or type(action) is np.int64) and 0 <= action < self._engine.choices:
            self._action[0, 0] = action
        else:
            self._action = self._engine.read_actions(action, ())
        observations, rewards, terminated, truncated = self._engine.step(self._action)
        ended, cut_short = terminated.item(), truncated.item()
        self._running = not (ended or cut_short)
        if self.render_mode == "human":
            self.render()
        return observations[0, 0], rewards.item(), ended, cut_short, {}

    def render(self) -> Any:
        """Return text for "ansi" or a picture for "rgb_array". For "human", print the text."""
        return rendered(self._engine, self.render_mode)
