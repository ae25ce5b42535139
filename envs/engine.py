"""A batch of duels. The Gymnasium, PettingZoo and Stable-Baselines3 environments are adapters of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction, ResetNeeded

from ..agents.grading.matchup import round_limit
from ..agents.networks.trained_for import ranges_of
from ..agents.observations import Singles, columns_of
from ..agents.view import View, Views
from ..games.registry import GameSource
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.odds import Bools, Ints
from ..rules.position import A, B
from ..solver.branches import NO_GUESS
from ..solver.jit import Records, SteadyCaller
from .options import refuse_unknown_options
from .setups import DuelOptions, Setup, against, pooled_duels, self_play
from .starts import Start, read_starts
from .stepping import kernel
from .stepping.kernel import BOTH, RUNNING, SETUP, STATE, TERMINATED, TRUNCATED, UNPLANNED
from .stepping.opponents import KeptPlans, Watchers
from .stepping.tables import Layout, Tables, lay_out

MAX_DUELS = 2**20
MAX_HISTORY = 100
_NO_LIMIT = 2**31 - 1


class ActionError(InvalidAction, InputError):
    """An action is outside the space. Nothing was played."""


class Step(NamedTuple):
    """What one step of a batch gives.

    Attributes:
        observations: [duel, learner, feature]
        rewards: [duel, learner]
        terminated: [duel] Whether it has been decided.
        truncated: [duel] Whether it has been cut short.
    """

    observations: Singles
    rewards: Singles
    terminated: Bools
    truncated: Bools


class Trace(NamedTuple):
    """What one learner's duel last showed and was given, which wrappers may have changed on the way.

    Attributes:
        features: The names of the observation's numbers.
        observation: What it shows now.
        action: The last action that it was given.
        steps: How many steps it has taken since the environment was made.
    """

    features: list[str]
    observation: Singles
    action: int
    steps: int


class Source(NamedTuple):
    """What a model is trained on.

    Attributes:
        variant: The game's name.
        features: The names of the observation's numbers.
        trained_for: The duels and seats, as `ranges_of` sums them up.
        plays_itself: Whether both seats learn.
    """

    variant: str
    features: tuple[str, ...]
    trained_for: dict[str, list[Any]]
    plays_itself: bool


class Engine:
    """Many duels that are stepped together. A duel is known by its **place** in the batch.

    Args:
        setups: What each episode is drawn from. All have one learner, or all have two.
        count: How many duels are under way at once.
        history: How many past rounds an observation shows.
        max_rounds: After so many rounds a duel is truncated. By default, the limit of a rolled duel.
        max_steps: After so many steps it is truncated too.
        exploring_starts: The share of episodes that start in a random state.

    Attributes:
        learners: How many learners each duel has: 1 or 2.
        choices: How many actions there are.
        observation_names: The name of each number in an observation.
        started: Whether it has been reset, and so can be stepped.
        revealed: [the first learner or the other side, duel] The choices of the round that the last step
            ended, or NO_CHOICE. The next step or reset overwrites it.

    Raises:
        InputError: A number is out of its range, or the duels differ in their moves.
    """

    def __init__(
        self,
        setups: Sequence[Setup],
        count: int,
        history: int = 0,
        max_rounds: int | None = None,
        max_steps: int | None = None,
        exploring_starts: float = 0.0,
    ) -> None:
        with located("exploring_starts"):
            self._exploring_chance = round(kernel.CHANCE_UNITS * fields.chance(exploring_starts))
        with located("num_envs"):
            self.count = fields.whole(1, MAX_DUELS)(count)
        with located("history"):
            history = fields.whole(0, MAX_HISTORY)(history)
        with located("max_rounds"):
            self._max_rounds = fields.optional(fields.whole(1, _NO_LIMIT))(max_rounds)
        with located("max_episode_steps"):
            self._max_steps = fields.optional(fields.whole(1, _NO_LIMIT))(max_steps) or _NO_LIMIT

        duels = list(dict.fromkeys(setup.duel for setup in setups))
        self._tables, self._layouts, observer = lay_out(duels)
        self.learners = 2 if setups[0].learner == BOTH else 1
        self.choices = len(duels[0].choices)
        self.observation_names = observer.names(history)
        self._observations_shape = self.count, self.learners, len(self.observation_names)
        self._kept_columns: Ints | None = None

        self._states = np.zeros(self.count, STATE)
        self._history = np.zeros((self.count, history, kernel.HISTORY_FIELDS), dtype=np.int16)
        self._no_actions = np.zeros((self.count, self.learners), dtype=np.int64)
        self._last_actions = self._no_actions
        self._steps = 0
        self.revealed = np.full((2, self.count), kernel.NO_CHOICE, dtype=np.int64)
        self.started = False
        self.use(setups)

    # Setting it up.

    def use(self, setups: Sequence[Setup]) -> None:
        """Take other setups of the same duels, such as ones with new opponents. Reset afterwards."""
        self.setups = setups
        self._plans = KeptPlans(setups)
        self._watchers = Watchers(setups, seed=0)

        records = np.zeros(len(setups), SETUP)
        layouts = np.array([self._layouts[setup.duel] for setup in setups])
        for name, column in zip(Layout._fields, layouts.T, strict=True):
            records[name] = column
        records["learner"] = [setup.learner for setup in setups]
        records["max_rounds"] = [self._max_rounds or round_limit(setup.duel) for setup in setups]
        records["max_steps"] = self._max_steps
        records["exploring_chance"] = self._exploring_chance
        records["memories"] = self._plans.memories
        records["next_memory_start"] = self._plans.next_memory_starts
        records["plans_start"] = self._plans.plans_starts
        self._setup_records = records
        # Working out the types of the tables at every call would be much of the time of a single step.
        self._advance_kernel = SteadyCaller(kernel.advance)

    def keep_features(self, names: Sequence[str]) -> None:
        """From now on, observations have just these features, in this order.

        It serves a network that was trained before others were added. Raises InputError for an unknown name.
        """
        if list(names) != self.observation_names:
            columns = columns_of(names, self.observation_names)
            self._kept_columns = columns if self._kept_columns is None else self._kept_columns[columns]
            self.observation_names = list(names)

    def observation_space(self) -> spaces.Space[Any]:
        """The space of one learner's observation."""
        return spaces.Box(-1, 1, (len(self.observation_names),), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        """The space of one learner's action."""
        return spaces.Discrete(self.choices)

    def seed(self, rng: np.random.Generator) -> None:
        """Give each duel a random stream of its own, from `rng`. Watchers forget what they have seen."""
        self._states["seed"] = rng.integers(2**64, size=self.count, dtype=np.uint64)
        self._watchers = Watchers(self.setups, int(rng.integers(2**63)))

    # Playing.

    def read_starts(self, position: Any) -> list[Start]:
        """The option `position` as `reset` takes it. Raises InputError unless it suits every duel."""
        if position is None:
            return []
        return read_starts(position, [setup.duel for setup in self.setups], self.count)

    def reset(self, which: Bools | slice = slice(None), starts: Sequence[Start] = ()) -> Singles:
        """Restart the duels at `which`, and any that have ended. Give the observations of all.

        Those that `starts` name begin from the positions given there.
        """
        self._states["status"][which] = TRUNCATED
        for start in starts:
            kernel.restart_at(self._tables, self._setup_records, self._states[start.places], start.by_setup)
        self.started = True
        return self._advance(self._no_actions, stepping=False).observations

    def step(self, actions: Ints) -> Step:
        """Play `actions`, which are [duel, learner]. A duel that has ended restarts, and ignores its action.

        Raises:
            ActionError: An action is outside the space.
            ResetNeeded: It has not been reset.
        """
        self._require_reset()
        step = self._advance(actions, stepping=True)
        self._last_actions = actions
        self._steps += 1
        return step

    def read_actions(self, actions: Any, shape: tuple[int, ...]) -> Ints:
        """A user's actions as `step` takes them. Raises ActionError unless they are whole and of `shape`."""
        try:
            array = np.asarray(actions)
        except ValueError:  # The list is ragged.
            array = np.asarray(None)
        # In a list, NumPy would take a bool among numbers for a number.
        has_bool = isinstance(actions, list | tuple) and not {bool, np.bool_}.isdisjoint(map(type, actions))
        if array.shape != shape or array.dtype.kind not in "iu" or has_bool:
            raise self._refusal(actions, f"{shape[0]} whole numbers" if shape else "a whole number")
        return np.array(array, dtype=np.int64).reshape(-1, self.learners if shape else 1)

    def _refusal(self, action: Any, wanted: str = "a whole number") -> ActionError:
        return ActionError(
            f"{shown(action)} is outside the action space. Give {wanted} from 0 to {self.choices - 1}."
        )

    def _require_reset(self) -> None:
        if not self.started:
            raise ResetNeeded("No duel is under way. Call reset() first.")

    def _advance(self, actions: Ints, stepping: bool) -> Step:
        step = Step(
            np.empty(self._observations_shape, np.float32),
            np.empty((self.count, self.learners), np.float32),
            np.empty(self.count, bool),
            np.empty(self.count, bool),
        )
        unplanned = self._advance_kernel(
            self._tables,
            self._plans.arrays,
            self._setup_records,
            self._states,
            self._history,
            np.ascontiguousarray(actions, np.int64),
            *step,
            self.revealed,
            stepping,
        )
        if unplanned == kernel.BAD_ACTION:
            raise self._refusal(int(actions[(actions < 0) | (actions >= self.choices)][0]))
        if self._watchers.any or unplanned:
            self._finish_plans()
        if self._kept_columns is not None:
            return step._replace(observations=step.observations.take(self._kept_columns, axis=2))
        return step

    def _finish_plans(self) -> None:
        """Ask the opponents for the plans that the kernel could not draw by itself."""
        states = self._states
        try:
            self._watchers.attend(self._tables, states)
            is_waiting = (states["yes"] == UNPLANNED) & (states["status"] == RUNNING)
            if is_waiting.any():
                self._plans.fill(self._tables, states[is_waiting])
                kernel.draw_plans(self._tables, self._plans.arrays, self._setup_records, states)
        except BaseException:
            # A duel without its opponent's plan cannot be stepped.
            self.started = False
            raise

    # How the duels stand.

    @property
    def tables(self) -> Tables:
        """The odds and the observations of the pool, as the kernel reads them."""
        return self._tables

    @property
    def layouts(self) -> Mapping[Duel, Layout]:
        """Where each duel's parts are in the `tables`."""
        return self._layouts

    @property
    def states(self) -> Records:
        """[place] The kernel's record of each duel. It changes with each step, and is only to be read."""
        return self._states

    def setup(self, place: int = 0) -> Setup:
        """The setup of the episode at a place."""
        return self.setups[self._states["setup"][place]]

    def source(self) -> Source:
        """What a model that learns here is trained on."""
        plays_itself = self.learners == 2
        seats = {
            (setup.duel, side)
            for setup in self.setups
            for side in ((A, B) if plays_itself else (setup.learner,))
        }
        duel = self.setups[0].duel
        return Source(duel.variant, tuple(self.observation_names), ranges_of(seats), plays_itself)

    def has_position(self, place: int = 0) -> bool:
        """False once a game without lives has been decided, since its odds do not say in what position."""
        return self._states["status"][place] != TERMINATED or bool(self.setup(place).duel.meter.fields)

    def view(self, place: int = 0, side: int | None = None) -> View:
        """What a side may know of the duel at a place. By default, the learner's side.

        Raises:
            ResetNeeded: It has not been reset, or the duel has no position.
        """
        self._require_reset()
        if not self.has_position(place):
            raise ResetNeeded("That duel is over, and its last position is not kept. Start another first.")
        state, setup = self._states[place], self.setup(place)
        side = setup.learner if side is None else side
        stage = self._tables.stages[state["stage"]]
        branch = state["branch"] if stage["guesser"] == side else NO_GUESS
        memory = 0
        columns = np.array([[state["life_a"]], [state["life_b"]], [stage["number"]], [memory], [branch]])
        return Views(setup.duel, side, *columns.astype(np.int64))[0]

    def is_waiting(self, side: int, place: int = 0) -> bool:
        """Whether a side has chosen and waits for the guesser, so that its next action is ignored."""
        state = self._states[place]
        return bool(state["branch"] != NO_GUESS and self._tables.stages[state["stage"]]["guesser"] != side)

    def action_masks(self) -> Bools:
        """[duel, learner, choice] False for a choice that is barred."""
        stages = self._states["stage"]
        if self.learners == 2:
            return self._tables.legal[stages]
        sides = self._setup_records["learner"][self._states["setup"]]
        return self._tables.legal[stages, sides][:, None]

    def lives(self, place: int = 0) -> tuple[int, int]:
        """The life that A and B have left in the duel at a place."""
        state = self._states[place]
        return int(state["life_a"]), int(state["life_b"])

    def score(self, place: int = 0) -> float | None:
        """A's score in the duel at a place, or None if it has not been decided."""
        state = self._states[place]
        return (float(state["reward"]) + 1) / 2 if state["status"] == TERMINATED else None

    def last_round(self, place: int = 0) -> tuple[int, tuple[int, int]]:
        """How many rounds have been played at a place, and both choices in the last."""
        state = self._states[place]
        return int(state["rounds"]), (int(state["played_a"]), int(state["played_b"]))

    def traces(self, learners: Sequence[int]) -> list[Trace]:
        """The traces of these learners, counted through the batch. Duels that have ended restart first."""
        self._require_reset()
        observations = self._advance(self._no_actions, stepping=False).observations
        observations = observations.reshape(self.count * self.learners, -1)
        actions = self._last_actions.ravel()
        return [
            Trace(self.observation_names, observations[learner], int(actions[learner]), self._steps)
            for learner in learners
        ]


def make_engine(
    variant: GameSource,
    count: int,
    facing: tuple[Any, Any] | None,
    options: DuelOptions,
    max_steps: int | None = None,
) -> Engine:
    """Make the engine of an environment from its keywords.

    Args:
        variant: The game's name.
        count: How many duels are under way at once.
        facing: The keywords `seat` and `opponent`, or None where both seats learn.
        options: The other keywords.
        max_steps: After so many steps a duel is truncated.

    Raises:
        InputError: A keyword is not known, or its value is wrong.
    """
    seat_keywords = ("seat", "opponent") if facing else ()
    refuse_unknown_options(options, [*DuelOptions.__annotations__, *seat_keywords, "render_mode"])
    duels = pooled_duels(
        variant, options.get("a"), options.get("b"), options.get("rules"), options.get("duels")
    )
    return Engine(
        self_play(duels) if facing is None else against(duels, *facing),
        count,
        history=options.get("history", 0),
        max_rounds=options.get("max_rounds"),
        max_steps=max_steps,
        exploring_starts=options.get("exploring_starts", 0.0),
    )
