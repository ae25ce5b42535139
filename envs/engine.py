"""A batch of duels. The Gymnasium, PettingZoo and Stable-Baselines3 environments are adapters of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction, ResetNeeded

from ..agents.grading.matchup import round_limit
from ..agents.observations import Singles, columns_of
from ..agents.view import View, Views
from ..rules import fields
from ..rules.errors import InputError, located, shown
from ..rules.odds import Bools, Ints
from . import kernel
from .kernel import BOTH, RUNNING, SETUP, STATE, TRUNCATED, UNPLANNED
from .opponents import KeptPlans, Watchers
from .options import refuse_unknown_options
from .setups import DuelOptions, Setup, against, pooled_duels, self_play
from .tables import lay_out

MAX_DUELS = 2**20
MAX_HISTORY = 100
_NO_LIMIT = 2**31 - 1


class ActionError(InvalidAction, InputError):
    """An action is outside the space. Nothing was played."""


class Step(NamedTuple):
    observations: Singles
    """[duel, learner, feature]"""
    rewards: Singles
    """[duel, learner]"""
    terminated: Bools
    truncated: Bools


class Trace(NamedTuple):
    """One learner's dealings with its duel. Set beside an algorithm's own, it shows what wrappers change."""

    features: list[str]
    observation: Singles
    action: int
    """The last that it was given."""
    steps: int
    """Since the environment was made."""


class Engine:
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
            self._scattered = round(kernel.SHARES * fields.chance(exploring_starts))
        with located("num_envs"):
            self.count = fields.whole(1, MAX_DUELS)(count)
        with located("history"):
            history = fields.whole(0, MAX_HISTORY)(history)
        with located("max_rounds"):
            self._max_rounds = fields.optional(fields.whole(1, _NO_LIMIT))(max_rounds)
        with located("max_episode_steps"):
            self._max_steps = fields.optional(fields.whole(1, _NO_LIMIT))(max_steps) or _NO_LIMIT
        self._tables, self._places, observer = lay_out(list(dict.fromkeys(setup.duel for setup in setups)))
        self.learners = 2 if setups[0].learner == BOTH else 1
        self.observation_names = observer.names(history)
        self.choices = len(observer.choices)
        self._states = np.zeros(self.count, STATE)
        self._past = np.zeros((self.count, history, 4), dtype=np.int8)
        self._no_actions = np.zeros((self.count, self.learners), dtype=np.int64)
        self._shape = self.count, self.learners, len(self.observation_names)
        self._columns: Ints | None = None
        self._last_actions, self._steps = self._no_actions, 0
        self.started = False
        self.use(setups)

    def keep_features(self, names: Sequence[str]) -> None:
        """From now on, observations have just these features, in this order.

        It serves a network that was trained before others were added. Raises InputError for an unknown name.
        """
        if list(names) != self.observation_names:
            columns = columns_of(names, self.observation_names)
            self._columns = columns if self._columns is None else self._columns[columns]
            self.observation_names = list(names)

    def use(self, setups: Sequence[Setup]) -> None:
        """Take other opponents for the same duels. Reset afterwards."""
        self.setups, self._plans, self._watchers = setups, KeptPlans(setups), Watchers(setups, 0)
        extras = zip(self._plans.memories, self._plans.change_starts, self._plans.starts, strict=True)
        self._records = np.array(
            [
                (
                    *self._places[duel],
                    learner,
                    self._max_rounds or round_limit(duel),
                    self._max_steps,
                    self._scattered,
                    *extra,
                )
                for (duel, learner, _), extra in zip(setups, extras, strict=True)
            ],
            dtype=SETUP,
        )

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (len(self.observation_names),), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.choices)

    def seed(self, rng: np.random.Generator) -> None:
        """Each duel draws from a stream of its own. Opponents that watch forget what they have seen."""
        self._states["seed"] = rng.integers(2**64, size=self.count, dtype=np.uint64)
        self._watchers = Watchers(self.setups, int(rng.integers(2**63)))

    def reset(self, which: Bools | slice = slice(None)) -> Singles:
        """Restart these duels, and any that have ended. Gives the observations of all."""
        self._states["end"][which], self.started = TRUNCATED, True
        return self._advance(self._no_actions, False).observations

    def step(self, actions: Ints) -> Step:
        """`actions` is [duel, learner]. A duel that has ended restarts, and its action is ignored."""
        self._require_reset()
        step = self._advance(actions, True)
        self._last_actions = actions
        self._steps += 1
        return step

    def traces(self, learners: Sequence[int]) -> list[Trace]:
        """Return the traces of these learners, counted through the batch. Ended duels restart first."""
        self._require_reset()
        observations = self._advance(self._no_actions, False).observations
        observations = observations.reshape(self.count * self.learners, -1)
        actions = self._last_actions.ravel()
        return [
            Trace(self.observation_names, observations[n], int(actions[n]), self._steps) for n in learners
        ]

    def _require_reset(self) -> None:
        if not self.started:
            raise ResetNeeded("No duel is under way. Call reset() first.")

    def read_actions(self, actions: Any, shape: tuple[int, ...]) -> Ints:
        """Actions of this shape, as `step` takes them."""
        try:
            array = np.asarray(actions)
        except ValueError:  # it is ragged
            array = np.asarray(None)
        # In a list, NumPy would take a bool among numbers for a number.
        has_bool = isinstance(actions, list | tuple) and not {bool, np.bool_}.isdisjoint(map(type, actions))
        if array.shape != shape or array.dtype.kind not in "iu" or has_bool:
            raise self.refusal(actions, f"{shape[0]} whole numbers" if shape else "a whole number")
        return np.array(array, dtype=np.int64).reshape(-1, self.learners if shape else 1)

    def refusal(self, action: Any, wanted: str = "a whole number") -> ActionError:
        return ActionError(
            f"{shown(action)} is outside the action space. Give {wanted} from 0 to {self.choices - 1}."
        )

    def _advance(self, actions: Ints, stepping: bool) -> Step:
        step = Step(
            np.empty(self._shape, np.float32),
            np.empty(self._shape[:2], np.float32),
            np.empty(self.count, bool),
            np.empty(self.count, bool),
        )
        states = self._states
        unplanned = kernel.advance(
            self._tables, self._plans.arrays, self._records, states, self._past, actions, *step, stepping
        )
        if unplanned < 0:
            raise self.refusal(int(actions[(actions < 0) | (actions >= self.choices)][0]))
        if self._watchers.any or unplanned:
            self._finish_plans()
        if self._columns is not None:
            return step._replace(observations=step.observations.take(self._columns, axis=2))
        return step

    def _finish_plans(self) -> None:
        states = self._states
        try:
            self._watchers.attend(self._tables, states)
            waiting = (states["yes"] == UNPLANNED) & (states["end"] == RUNNING)
            if waiting.any():
                self._plans.fill(self._tables, states[waiting])
                kernel.commit_all(self._tables, self._plans.arrays, self._records, states)
        except BaseException:
            self.started = False  # a duel without its opponent's plan cannot be stepped
            raise

    def setup(self, duel: int = 0) -> Setup:
        return self.setups[self._states["setup"][duel]]

    def view(self, duel: int = 0, side: int | None = None) -> View:
        """What a learner may know, as agents see it."""
        self._require_reset()
        state, setup = self._states[duel], self.setup(duel)
        side = setup.learner if side is None else side
        stage = self._tables.stages[state["stage"]]
        numbers = (
            state["life_a"],
            state["life_b"],
            stage["number"],
            0,
            state["branch"] * (stage["guesser"] == side),
        )
        return Views(setup.duel, side, *np.array(numbers, dtype=np.int64)[:, None])[0]

    def is_waiting(self, side: int, duel: int = 0) -> bool:
        """Whether this side has scripted, and its next action is ignored."""
        state = self._states[duel]
        return bool(state["branch"] and self._tables.stages[state["stage"]]["guesser"] != side)

    def action_masks(self) -> Bools:
        """[duel, learner, choice] False for a spent card."""
        stages = self._tables.stages[self._states["stage"]]
        barred = np.column_stack([stages["barred_a"], stages["barred_b"]])
        if self.learners == 1:
            barred = np.take_along_axis(barred, self._records["learner"][self._states["setup"], None], 1)
        return barred[:, :, None].astype(np.int64) >> np.arange(self.choices) & 1 == 0

    def lives(self, duel: int = 0) -> tuple[int, int]:
        """The life that A and B have left."""
        state = self._states[duel]
        return max(int(state["life_a"]), 0), max(int(state["life_b"]), 0)

    def last_round(self, duel: int = 0) -> tuple[int, tuple[int, int]]:
        """How many rounds have been played, and both choices in the last."""
        state = self._states[duel]
        return int(state["rounds"]), (int(state["played_a"]), int(state["played_b"]))


def make_engine(
    variant: str,
    count: int,
    facing: tuple[Any, Any] | None,
    options: DuelOptions,
    max_steps: int | None = None,
) -> Engine:
    """`facing` is the learner's seat and its opponent, or None where both seats learn."""
    known = [*DuelOptions.__annotations__, *(("seat", "opponent") if facing else ()), "render_mode"]
    refuse_unknown_options(options, known)
    duels = pooled_duels(variant, *map(options.get, ("a", "b", "rules", "duels")))
    setups = self_play(duels) if facing is None else against(duels, *facing)
    limits = options.get("max_rounds"), max_steps
    return Engine(setups, count, options.get("history", 0), *limits, options.get("exploring_starts", 0.0))
