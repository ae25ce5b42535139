"""One training run, from its settings to its folder."""

import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger, make_output_format

from ...agents.grading.best_reply import BestReply
from ...agents.grading.matchup import meet
from ...agents.networks.learned import Learned
from ...agents.networks.network import Network
from ...agents.networks.trained_for import ranges_of
from ...envs.scoring import sampled_score
from ...envs.setups import Setup
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.position import A, read_side
from ...solver.progress import Progress
from ..grading.callback import Graded, GradingCallback
from ..learning.algorithms import anneal, environments_at_once, new_algorithm
from ..learning.averaging import Average
from ..learning.policies import MagnetPolicy, network_of
from ..pools.algorithm import ExpectedPPO
from ..pools.pool_env import PoolEnv
from ..settings import SELF, Settings
from ..tuning import tuning_for
from ..vec_env import DuelVecEnv
from .checkpoints import load_tensors, save_tensors
from .folder import RunFolder

# Of a pool of duels, only the first so many are graded. The method for large pools needs more to judge by.
_MOST_GRADED = 8
_MOST_GRADED_WITH_EXPECTED = 32
# The share of self-play duels that start anywhere. Good play never reaches much that an exploiter would.
_EXPLORING_STARTS = 0.3
# The method `reply` plays against the best replies to so many of its latest policies, and finds a new one so
# many times in a run.
_KEPT_REPLIES = 8
_REPLIES_IN_A_RUN = 120
# A score that cannot be exact is taken from so many duels. An opponent that watches is far slower.
_SAMPLED_DUELS = 20_000
_SAMPLED_DUELS_WITH_WATCHERS = 200

# It is told each grade, and the best so far.
Report = Callable[[Graded, Graded], None]


class Run(GradingCallback):
    """Trains a model, and as its callback grades and saves it at each interval.

    Args:
        folder: It has the run's settings and duels.
        report: It is called after each interval.
        prune: Networks are graded as with the option of that name of the agent `ppo`.
        progress: Is told how many steps have been taken.

    Raises:
        InputError: An opponent is not known, or the run needs a feature that this release lacks.
    """

    def __init__(
        self,
        folder: RunFolder,
        report: Report | None = None,
        prune: float = 0.0,
        progress: Progress | None = None,
    ) -> None:
        settings, duels = folder.settings, folder.duels
        self._steps = settings.steps or 0
        graded = duels[: _MOST_GRADED_WITH_EXPECTED if settings.method == "expected" else _MOST_GRADED]
        super().__init__(graded, max(self._steps // settings.intervals, 1), settings.seats)
        self._settings = settings
        self._folder = folder
        self._report = report
        self._progress = progress
        self._tuning = tuning_for(duels[0])
        self._ranges = ranges_of((duel, read_side(seat)) for duel in duels for seat in settings.seats)
        self._env = _environment(settings, duels)
        if folder.features:
            with located(str(folder.path)):
                self._env.keep_features(folder.features)
        self._prune = prune
        self._replies: deque[list[Setup]] = deque(maxlen=_KEPT_REPLIES)
        self._replied_at = -self._steps
        self._average: Average | None = None

    def learn(self, tensorboard: bool = False) -> None:
        """Train to the end, from the folder's checkpoint if it has one.

        Raises:
            InputError: The folder cannot be written, is in use, or has a damaged checkpoint.
        """
        folder, settings = self._folder, self._settings
        folder.begin(self._env.observation_names)
        rows, tensors = load_tensors(folder.checkpoint) if folder.checkpoint.exists() else ([], {})
        self._seconds = [row.pop("seconds") for row in rows]
        self.grades = [Graded(**row) for row in rows]
        done = self.grades[-1].steps if rows else 0
        # A resumed run must not see the same duels again.
        model = self.model = new_algorithm(settings, self._env, (settings.seed + done) % 2**31)
        self._average = Average(model.policy) if settings.method == "average" else None
        if rows:
            self._restore(tensors)
        model.num_timesteps = done
        seconds_before = self._seconds[-1] if rows else 0
        self._began = time.monotonic() - seconds_before

        outputs = [make_output_format("tensorboard", str(folder.path / "tensorboard"))] if tensorboard else []
        model.set_logger(Logger(None, outputs))
        try:
            if done < self._steps:
                model.learn(self._steps - done, self, log_interval=None, reset_num_timesteps=False)  # pyright: ignore[reportArgumentType]
            elif self.best is None:
                self.grade_now()
        finally:
            model.logger.close()
            if self.grades:
                folder.write_curve(self.grades, self._seconds)
                folder.draw_curve(self.grades)

    def _restore(self, tensors: dict[str, Any]) -> None:
        """Take up a checkpoint's weights and optimiser, and grade the model that the folder keeps."""
        optimiser = self.model.policy.optimizer
        try:
            self._modules().load_state_dict(tensors["modules"])
        except (KeyError, RuntimeError):
            raise InputError(
                f"{self._folder.checkpoint}: its weights do not fit the run's settings and features. "
                "Restore the folder, or train anew in another."
            ) from None
        groups = optimiser.state_dict()["param_groups"]
        optimiser.load_state_dict({"state": tensors.get("optimiser", {}), "param_groups": groups})

        try:
            kept = Network.load(self._folder.path)
        except InputError:
            logging.getLogger(__name__).warning(
                f"Warning: the model in {self._folder.path} cannot be read. The run will keep another."
            )
            return
        # Release 0.1.0 noted no best step, and its curve has the grades of pruned networks. So the kept
        # model is graded again, to be compared fairly with those to come.
        steps = tensors.get("best_steps", min(self.grades, key=lambda grade: grade.loss).steps)
        self.best = replace(self.measure(kept), steps=int(steps))

    def player(self, network: Network, duel: Duel, side: int) -> Learned:
        """Return the agent that is graded for this network, pruned if the run asks for that."""
        return Learned("the policy", network, duel, side, self._prune)

    def network(self) -> Network:
        """Return the network that the method would keep now, which need not be the one that is playing."""
        if self._average:
            source = self._average.student
        elif isinstance(self.model.policy, MagnetPolicy):
            source = self.model.policy.mean
        elif isinstance(self.model, ExpectedPPO):
            source = self.model.policy.kept()
        else:
            source = self.model
        features = self._env.observation_names
        return network_of(source, self._settings.variant, features, trained_for=self._ranges)

    def measure(self, network: Network) -> Graded:
        """Return a network's exploitability unless it has history, and its score if there are opponents."""
        grade = Graded(self.model.num_timesteps, {}) if network.history else super().measure(network)
        if self._settings.plays_itself:
            return grade
        return replace(grade, score=self._score(network))

    def _score(self, network: Network) -> float:
        setups = [setup for setup in self._env.engine.setups if setup.duel in self.duels]
        has_watchers = any(setup.has_watcher for setup in setups)
        if network.history or has_watchers:
            duels = _SAMPLED_DUELS_WITH_WATCHERS if has_watchers else _SAMPLED_DUELS
            score, _ = sampled_score(network, setups, duels, prune=self._prune)
            return score
        return fmean(_exact_score(self.player(network, setup.duel, setup.learner), setup) for setup in setups)

    def grade_now(self) -> Graded:
        """Grade the model, save it, report the grade, and return it."""
        if self._average:
            self._average.absorb(len(self.grades))
        grade = super().grade_now()
        self._seconds.append(round(time.monotonic() - self._began, 1))
        self._save(grade)
        if grade.score is not None:
            self.logger.record("grade/score", grade.score)
        self.logger.dump(grade.steps)
        if self._report and self.best:
            self._report(grade, self.best)
        return grade

    def _save(self, latest: Graded) -> None:
        if self.best is latest and self.best_network:
            self.best_network.save(self._folder.path)
        rows = [
            vars(grade) | {"seconds": seconds}
            for grade, seconds in zip(self.grades, self._seconds, strict=True)
        ]
        state = {
            "modules": self._modules().state_dict(),
            "optimiser": self.model.policy.optimizer.state_dict()["state"],
            "best_steps": torch.tensor((self.best or latest).steps),
        }
        save_tensors(self._folder.checkpoint, rows, state)
        self._folder.write_curve(self.grades, self._seconds)

    def _modules(self) -> torch.nn.ModuleDict:
        modules = torch.nn.ModuleDict({"policy": self.model.policy})
        if self._average:
            modules["average"] = self._average.student
        if isinstance(self.model, ExpectedPPO):
            modules["critic"] = self.model.critic
        return modules

    def _on_training_start(self) -> None:
        # The run made its own environment, so there are no wrappers to check.
        if not self.grades:
            self.grade_now()

    def _on_rollout_start(self) -> None:
        super()._on_rollout_start()
        model: Any = self.model
        if self._progress:
            self._progress(model.num_timesteps, self._steps)
        anneal(model, self._settings, self._tuning)
        if self._average:
            rollout_steps = model.train_freq.frequency if self._settings.algorithm == "dqn" else model.n_steps
            rollouts = max(self.every // (model.n_envs * rollout_steps), 1)
            self._average.note(model._last_obs, rollouts)
        is_reply_due = model.num_timesteps - self._replied_at >= self._steps / _REPLIES_IN_A_RUN
        if self._settings.method == "reply" and is_reply_due:
            self._face_best_replies(model)

    def _face_best_replies(self, model: Any) -> None:
        """Add the best replies to the present policy to the opponents, and start every duel again."""
        network = network_of(model, self._settings.variant, self._env.observation_names)
        players = (self.player(network, duel, side) for duel in self._folder.duels for side in self.sides)
        self._replies.append([Setup(player.duel, player.side, BestReply(player)) for player in players])
        self._env.engine.use([setup for setups in self._replies for setup in setups])
        model._last_obs = self._env.reset()
        model._last_episode_starts = np.ones(model.n_envs, dtype=bool)
        self._replied_at = model.num_timesteps


def _environment(settings: Settings, duels: Sequence[Duel]) -> DuelVecEnv:
    if settings.method == "expected":
        return PoolEnv(duels, environments_at_once(settings))
    return DuelVecEnv(
        settings.variant,
        environments_at_once(settings),
        duels=list(duels),
        seat=settings.seats,
        opponent=_first_opponent(settings),
        history=settings.history,
        exploring_starts=_EXPLORING_STARTS if settings.plays_itself else 0.0,
    )


def _first_opponent(settings: Settings) -> str | Sequence[str]:
    if settings.method == "reply":
        # Best replies take its place before the first rollout.
        return "random"
    return SELF if settings.plays_itself else settings.opponents


def _exact_score(player: Learned, setup: Setup) -> float:
    assert setup.opponent is not None
    if setup.learner == A:
        return meet(player, setup.opponent).score
    return 1 - meet(setup.opponent, player).score
