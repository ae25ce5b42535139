"""One duel as a PettingZoo environment, in which both seats learn."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from ..agents.observations import Singles
from ..agents.view import View
from ..games.registry import GameSource
from ..rules.position import SIDES, read_side
from .engine import ActionError, make_engine
from .options import position_in
from .rendering import RENDER_FPS, RENDER_MODES, read_render_mode, rendered
from .setups import DuelOptions

Infos = dict[str, dict[str, Any]]


class ParallelDuel(ParallelEnv[str, Singles, Any]):
    """The agents are "a" and "b", each with the spaces of `DuelEnv`.

    With the guess a round takes two steps. In the first the guesser names a move and the other chooses.
    In the second the guesser chooses, and the other's action is ignored: its `waiting` is 1.
    `parallel_env` gives the arguments.
    """

    def __init__(
        self, variant: GameSource, *, render_mode: str | None = None, **options: Unpack[DuelOptions]
    ) -> None:
        self.render_mode = read_render_mode(render_mode)
        self._engine = engine = make_engine(variant, 1, None, options)
        name = f"touche_{engine.setup().duel.variant}_v0"
        self.metadata = {
            "name": name,
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
            "is_parallelizable": True,
        }
        self.possible_agents = list(SIDES)
        self.agents = []
        self.observation_spaces = {side: engine.observation_space() for side in SIDES}
        self.action_spaces = {side: engine.action_space() for side in SIDES}
        self.observation_names = engine.observation_names
        self.state_space = spaces.Box(-1, 1, (2 * len(self.observation_names),), np.float32)
        self._observations = np.zeros((2, len(self.observation_names)), np.float32)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """The space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The space of an agent's actions."""
        return self.action_spaces[agent]

    def view(self, agent: str) -> View:
        """The position of "a" or "b", as `DuelEnv.view` gives it."""
        return self._engine.view(0, read_side(agent))

    def state(self) -> Singles:
        """Both observations, A's first."""
        return self._observations.flatten()

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Singles], Infos]:
        """Start a duel, and return both observations and infos. `options` and errors are as for `DuelEnv`."""
        starts = self._engine.read_starts(position_in(options))
        if seed is not None or not self._engine.started:
            self._engine.seed(np.random.default_rng(seed))
        self.agents = list(SIDES)
        return self._show(self._engine.reset(starts=starts))

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Singles], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play each agent's action. That of an agent who waits for the guesser may be left out.

        Returns:
            For each agent: its observation, reward, terminated, truncated and info.

        Raises:
            ActionError: An action is missing, or outside the space.
            ResetNeeded: No duel is under way.
        """
        if not self.agents:
            raise ResetNeeded("No duel is under way. Call reset() first.")
        if not isinstance(actions, Mapping):
            raise ActionError('the actions are not a dict. Give them as in {"a": 0, "b": 2}.')
        ignored = {name: 0 for side, name in enumerate(SIDES) if self._engine.is_waiting(side)}
        given = ignored | dict(actions)
        if set(given) != set(SIDES):
            raise ActionError(
                f'the actions are for {sorted(map(str, actions))}. Give one for "a" and one for "b".'
            )
        step = self._engine.step(np.hstack([self._engine.read_actions(given[side], ()) for side in SIDES]))
        ended, cut_short = step.terminated.item(), step.truncated.item()
        if ended or cut_short:
            self.agents = []
        observations, infos = self._show(step.observations)
        rewards = dict(zip(SIDES, step.rewards[0].tolist(), strict=True))
        return observations, rewards, dict.fromkeys(SIDES, ended), dict.fromkeys(SIDES, cut_short), infos

    def render(self) -> Any:
        """Return text for "ansi" or a picture for "rgb_array". For "human", print the text."""
        return rendered(self._engine, self.render_mode)

    def _show(self, observations: Singles) -> tuple[dict[str, Singles], Infos]:
        """Keep and render a new position, and give each agent's observation and info."""
        self._observations = observations[0].copy()
        masks = self._engine.action_masks()[0].astype(np.int8)
        if self.render_mode == "human":
            self.render()
        choices = self._engine.revealed[:, 0].tolist()
        infos = {
            name: {
                "waiting": self._engine.is_waiting(side),
                "action_mask": masks[side],
                "my_choice": choices[side],
                "their_choice": choices[1 - side],
            }
            for side, name in enumerate(SIDES)
        }
        return dict(zip(SIDES, observations[0], strict=True)), infos


def parallel_env(
    variant: GameSource, *, render_mode: str | None = None, **options: Unpack[DuelOptions]
) -> ParallelDuel:
    """Make a PettingZoo environment, in which both seats learn.

    The agents are "a" and "b", each with the spaces of `DuelEnv`. Each one's info has `waiting` and
    `action_mask` too. While one waits for the guesser, its action is ignored and may be left out. `state()`
    gives both observations, A's first, and `view(agent)` gives that agent's position.

    Args:
        variant: The game's name, the path of its `.py` file, or its class.
        render_mode: "ansi", "human", "rgb_array" or None.
        **options: The keywords of `DuelEnv`, but for `seat` and `opponent`.

    Raises:
        InputError: A keyword is not known, or its value is wrong.
    """
    return ParallelDuel(variant, render_mode=render_mode, **options)
