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
from ..grading.callback import Graded, GradingCallback
from ..learning.algorithms import anneal, environments_at_once, new_algorithm
from ..learning.averaging import Average
from ..learning.policies import MagnetPolicy, network_of
from ..settings import SELF, Settings
from ..tuning import tuning_for
from ..vec_env import DuelVecEnv
from .checkpoints import load_tensors, save_tensors
from .folder import RunFolder

_MOST_GRADED = 8
"""Of a pool of duels, so many are graded."""
_EXPLORING = 0.3
"""In self-play, so many duels start anywhere. Good play never reaches much that an exploiter would."""
_REPLIES = 8
"""The method `reply` plays against the best replies to so many of its latest policies."""
_REPLIES_A_RUN = 120
_SAMPLED_DUELS = 20_000

Report = Callable[[Graded, Graded], None]
"""Is told each grade, and the best so far."""


class Run(GradingCallback):
    """Trains, grades and saves. With `prune`, networks are graded as with the agent's option of that name."""

    def __init__(
        self,
        settings: Settings,
        duels: Sequence[Duel],
        folder: RunFolder,
        report: Report | None = None,
        prune: float = 0.0,
    ) -> None:
        self._steps = settings.steps or 0
        super().__init__(duels[:_MOST_GRADED], max(self._steps // settings.intervals, 1), settings.seats)
        self._settings, self._pool, self._folder, self._report = settings, duels, folder, report
        self._ranges = ranges_of((duel, read_side(seat)) for duel in duels for seat in settings.seats)
        opponent = (
            "random" if settings.method == "reply" else SELF if settings.plays_itself else settings.opponents
        )
        self._env = DuelVecEnv(
            settings.variant,
            environments_at_once(settings),
            duels=list(duels),
            seat=settings.seats,
            opponent=opponent,
            history=settings.history,
            exploring_starts=_EXPLORING * settings.plays_itself,
        )
        if folder.features:
            with located(str(folder.path)):
                self._env.keep_features(folder.features)
        self._prune = prune
        self._replies: deque[list[Setup]] = deque(maxlen=_REPLIES)
        self._replied_at = -self._steps
        self._average: Average | None = None

    def learn(self, tensorboard: bool = False) -> None:
        """Train to the end, from the folder's checkpoint if it has one."""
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
        model.num_timesteps, self._began = done, time.monotonic() - (self._seconds or [0])[-1]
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
        return Learned("the policy", network, duel, side, self._prune)

    def network(self) -> Network:
        policy, described = self.model.policy, (self._settings.variant, self._env.observation_names)
        source = (
            self._average.student
            if self._average
            else policy.mean
            if isinstance(policy, MagnetPolicy)
            else self.model
        )
        return network_of(source, *described, trained_for=self._ranges)

    def measure(self, network: Network) -> Graded:
        grade = Graded(self.model.num_timesteps, {}) if network.history else super().measure(network)
        if self._settings.plays_itself:
            return grade
        setups = [setup for setup in self._env.engine.setups if setup.duel in self.duels]
        if network.history or not all(setup.opponent and setup.opponent.gradable for setup in setups):
            watched = not all(setup.opponent and setup.opponent.gradable for setup in setups)
            duels = _SAMPLED_DUELS // (100 if watched else 1)
            return replace(grade, score=sampled_score(network, setups, duels, prune=self._prune)[0])
        scores = (_exact_score(self.player(network, s.duel, s.learner), s) for s in setups)
        return replace(grade, score=fmean(scores))

    def grade_now(self) -> Graded:
        if self._average:
            self._average.absorb(len(self.grades))
        grade = super().grade_now()
        self._seconds.append(round(time.monotonic() - self._began, 1))
        rows = [
            vars(each) | {"seconds": seconds}
            for each, seconds in zip(self.grades, self._seconds, strict=True)
        ]
        if self.best is grade and self.best_network:
            self.best_network.save(self._folder.path)
        state = {
            "modules": self._modules().state_dict(),
            "optimiser": self.model.policy.optimizer.state_dict()["state"],
            "best_steps": torch.tensor((self.best or grade).steps),
        }
        save_tensors(self._folder.checkpoint, rows, state)
        self._folder.write_curve(self.grades, self._seconds)
        if grade.score is not None:
            self.logger.record("grade/score", grade.score)
        self.logger.dump(grade.steps)
        if self._report and self.best:
            self._report(grade, self.best)
        return grade

    def _modules(self) -> torch.nn.ModuleDict:
        return torch.nn.ModuleDict(
            {"policy": self.model.policy} | ({"average": self._average.student} if self._average else {})
        )

    def _on_training_start(self) -> None:
        # The run made its own environment, so there are no wrappers to check.
        if not self.grades:
            self.grade_now()

    def _on_rollout_start(self) -> None:
        super()._on_rollout_start()
        model: Any = self.model
        anneal(model, self._settings, tuning_for(self._pool[0]))
        if self._average:
            steps = model.n_envs * (
                model.n_steps if hasattr(model, "n_steps") else model.train_freq.frequency
            )
            self._average.note(model._last_obs, max(self.every // steps, 1))
        if (
            self._settings.method == "reply"
            and model.num_timesteps - self._replied_at >= self._steps / _REPLIES_A_RUN
        ):
            self._face_best_replies(model)

    def _face_best_replies(self, model: Any) -> None:
        network = network_of(model, self._settings.variant, self._env.observation_names)
        players = (self.player(network, duel, side) for duel in self._pool for side in self.sides)
        self._replies.append([Setup(player.duel, player.side, BestReply(player)) for player in players])
        self._env.engine.use([setup for setups in self._replies for setup in setups])
        model._last_obs, model._last_episode_starts = self._env.reset(), np.ones(model.n_envs, dtype=bool)
        self._replied_at = model.num_timesteps


def _exact_score(player: Learned, setup: Setup) -> float:
    assert setup.opponent is not None
    return (
        meet(player, setup.opponent).score if setup.learner == A else 1 - meet(setup.opponent, player).score
    )
