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
from ..games.registry import GameSource
from ..rules.odds import Bools
from .engine import Engine, Source, Trace, make_engine
from .options import position_in
from .rendering import RENDER_FPS, RENDER_MODES, read_render_mode, rendered
from .setups import DuelOptions
from .stepping.kernel import NO_CHOICE


class DuelEnv(gymnasium.Env[Singles, Any]):
    """A learner against an agent. `gym.make("touche/Duelist-v0")` makes one, and each game has such an ID.

    An action is the number of one of the duel's `choices`. One that is barred gives way to a random other.
    Where the learner holds the guess, an extra step comes first, whose action's first move is the guess.
    An observation is numbers from -1 to 1, which `observation_names` names.
    The reward is 0 until the duel ends. It is then 1 for a win and -1 for a loss, or in a game with other
    scores, twice the score less 1.
    The info has `my_choice` and `their_choice`: the actions that were played, if the step ended a round, or
    -1.

    A list for `seat`, `opponent`, `a`, `b`, `rules` or `duels` is a pool. Each reset draws evenly from all
    the combinations, of which there may be 20,000, so repeat an entry to give it more weight. The duels must
    share their moves. Against "nash", all of them are solved when the environment is made.

    An opponent's mixes are asked for once and kept, unless it has `observe`. Such an opponent is called in
    Python every round, which is much slower. It is copied for each combination and each duel of a batch, and
    keeps what it has seen until a reset with a seed.

    Args:
        variant: The game's name, the path of its `.py` file, or its class.
        seat: The learner's side: "a" or "b".
        opponent: Any agent that `make_agent` takes.
        render_mode: With "ansi", `render` returns text. "human" prints that text, and "rgb_array" returns a
            picture of it, with a bar for each life. The picture's font is DejaVu Sans on every system.
            Letters that it lacks, such as Chinese ones, are drawn as boxes, and a warning names them.

    Keyword Args:
        a: A's sheet: a path, a name from the roster or a mapping. By default, the game's own example.
        b: B's sheet.
        rules: A preset, a path or a mapping. By default, the rules as written.
        duels: A duel from `load_duel`, in place of `a`, `b` and `rules`.
        history: How many past rounds an observation shows, up to 100. By default, none.
        max_rounds: After so many an episode is truncated. By default 500, and 10 for each point of life.
        exploring_starts: The share of episodes that start from a random position. By default, none.

    Raises:
        InputError: A keyword is not known, or its value is wrong. For an unknown keyword it is a TypeError
            too, so that a library which tries one, such as TorchRL, can drop it.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        variant: GameSource,
        *,
        seat: str | Sequence[str] = "a",
        opponent: AgentSource | Sequence[AgentSource] = "nash",
        render_mode: str | None = None,
        **options: Unpack[DuelOptions],
    ) -> None:
        self.render_mode = read_render_mode(render_mode)
        self._engine: Engine = make_engine(variant, 1, (seat, opponent), options)
        self.observation_space = self._engine.observation_space()
        self.action_space = self._engine.action_space()
        self.observation_names = self._engine.observation_names
        self._action = np.zeros((1, 1), dtype=np.int64)
        self._running = False

    @property
    def opponent(self) -> Player | None:
        """The opponent in this episode."""
        return self._engine.setup().opponent

    def view(self) -> View:
        """The learner's position and this episode's duel, as an agent's `mix` takes them.

        Raises:
            ResetNeeded: No duel has begun, or one of a game without lives has ended.
        """
        return self._engine.view()

    def action_masks(self) -> Bools:
        """[action] False for a choice that is barred."""
        return self._engine.action_masks()[0, 0]

    def trace(self) -> Trace:
        """What the duel itself last showed and was given, whatever wrappers are around it."""
        return self._engine.traces([0])[0]

    def source(self) -> Source:
        """What a model that learns here is trained on, for `from_sb3`."""
        return self._engine.source()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Start a duel, and return its observation and info.

        Args:
            seed: It repeats the dice, the pools and the opponents.
            options: Its `position` is where to start: a view, a view's position, or a dict of what differs
                from the usual start, such as `{"hp": (3, 5), "guesser": "a"}`. The dict takes `hp`
                or `score` as a pair, and the fields that `touche games show NAME` lists. Dice that come
                before the choices are rolled, unless it gives them. The history and the count of rounds
                start afresh. Any other option gives a warning.

        Raises:
            InputError: The position is wrong, or cannot arise in one of the pool's duels.
        """
        starts = self._engine.read_starts(position_in(options))
        super().reset(seed=seed)
        if seed is not None or not self._engine.started:
            self._engine.seed(self.np_random)
        observation = self._engine.reset(starts=starts)[0, 0]
        self._running = True
        if self.render_mode == "human":
            self.render()
        return observation, {"my_choice": NO_CHOICE, "their_choice": NO_CHOICE}

    def step(self, action: Any) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        """Play an action, and return the observation, the reward, terminated, truncated and the info.

        Raises:
            ActionError: The action is outside the space.
            ResetNeeded: No duel is under way.
        """
        if not self._running:
            raise ResetNeeded("No duel is under way. Call reset() first.")
        # The usual action skips the full check, which would be much of the time of a step.
        if (type(action) is int or type(action) is np.int64) and 0 <= action < self._engine.choices:
            self._action[0, 0] = action
        else:
            self._action = self._engine.read_actions(action, ())
        observations, rewards, terminated, truncated = self._engine.step(self._action)
        ended, cut_short = terminated.item(), truncated.item()
        self._running = not (ended or cut_short)
        if self.render_mode == "human":
            self.render()
        revealed = self._engine.revealed
        info = {"my_choice": revealed.item(0), "their_choice": revealed.item(1)}
        return observations[0, 0], rewards.item(), ended, cut_short, info

    def render(self) -> Any:
        """Return text for "ansi" or a picture for "rgb_array". For "human", print the text."""
        return rendered(self._engine, self.render_mode)
