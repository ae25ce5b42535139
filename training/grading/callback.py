"""Exact grades of a policy while it trains."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from stable_baselines3.common.callbacks import BaseCallback

from ...agents.grading.best_reply import BestReply
from ...agents.networks.learned import Learned
from ...agents.networks.network import Network
from ...envs.setups import pool
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.position import SIDES, A, read_side
from ...solver.solution import equilibrium_of
from .exporting import export_network
from .wrapper_check import WrapperCheck


@dataclass(frozen=True)
class Graded:
    """The grade of a policy at one point of its training.

    Attributes:
        steps: How many steps it had been trained for.
        exploitability: For each seat, the share of score that it gives away to a best reply, as a mean over
            the duels. It is empty for a policy with history.
        score: Its mean score against the opponents of a `touche train` run, if that has any.
    """

    steps: int
    exploitability: dict[str, float]
    score: float | None = None

    @property
    def loss(self) -> float:
        """What the best checkpoint has least of."""
        return max(self.exploitability.values()) if self.score is None else -self.score


class GradingCallback(BaseCallback):
    """Grades the stochastic policy exactly: at the start, every so many steps, and at the end.

    `grades` is the curve, `best` the grade of the checkpoint that is least exploitable in its worse seat,
    and `best_network` that checkpoint. The grades go to the algorithm's logger too.

    The normalisation of a VecNormalize is applied, and is part of `best_network`. DQN is graded as it
    plays without exploring.

    It grades only what it can copy exactly: an MlpPolicy of PPO, A2C or DQN, with Tanh or ReLU layers and
    the usual features extractor. It refuses `history`, and any wrapper but one VecNormalize that changes
    observations or actions, stacks frames or repeats steps. It finds those by comparing what the algorithm
    sees and chooses with what the duels show and receive, in the first 50 steps of up to 16 environments.
    Where it cannot reach the duels, as through a converter from PettingZoo, it warns that it has not
    checked. A model that it refuses may still be graded through `from_sb3`.

    Args:
        duel: The duel to grade it in, or a list, over which the grade is the mean.
        every: The steps between grades.
        seats: "a", "b" or both.
        verbose: If not 0, each grade is printed.

    Raises:
        InputError: From `learn`, for a policy that it cannot copy exactly, or for a wrapper that changes
            observations or actions in another way.
    """

    def __init__(
        self,
        duel: Duel | Sequence[Duel],
        every: int = 100_000,
        seats: Sequence[str] = SIDES,
        verbose: int = 0,
    ) -> None:
        super().__init__(verbose)
        self.duels: list[Duel] = pool("duel", duel)
        with located("every"):
            self.every = fields.whole(1, 10**12)(every)
        with located("seats"):
            self.sides = [read_side(seat) for seat in seats]
        self.grades: list[Graded] = []
        self.best: Graded | None = None
        self.best_network: Network | None = None
        # Each duel's value to A at its start, which is at both full lives in phase 0.
        self._values = [float(equilibrium_of(each).values[-1, 0, -1]) for each in self.duels]
        self._wrapper_check: WrapperCheck | None = None

    def network(self) -> Network:
        """Return the policy as it is now, with its normalisation."""
        return export_network(self.model, self.duels, self.sides)

    def player(self, network: Network, duel: Duel, side: int) -> Learned:
        """Return the agent that is graded for this network."""
        return Learned("the policy", network, duel, side)

    def measure(self, network: Network) -> Graded:
        """Return the grade of a network, at the model's present step."""
        exploitability = {SIDES[side]: self._exploitability(network, side) for side in self.sides}
        return Graded(self.model.num_timesteps, exploitability)

    def _exploitability(self, network: Network, side: int) -> float:
        value = fmean(each if side == A else 1 - each for each in self._values)
        floor = fmean(BestReply(self.player(network, duel, side)).floor for duel in self.duels)
        return max(value - floor, 0.0)

    def grade_now(self) -> Graded:
        """Grade the policy as it is, add that to `grades`, and return it."""
        network = self.network()
        grade = self.measure(network)
        self.grades.append(grade)
        if self.best is None or grade.loss < self.best.loss:
            self.best, self.best_network = grade, network
        for seat, lost in grade.exploitability.items():
            self.logger.record(f"grade/exploitability_{seat}", lost)
        if self.verbose:
            print(grade)
        return grade

    def _on_training_start(self) -> None:
        self._wrapper_check = WrapperCheck(self.model, self.network().features)
        if not self.grades:
            self.grade_now()

    def _on_rollout_start(self) -> None:
        # Here, and not at a step, the last rollout has been learned from.
        if self.model.num_timesteps // self.every > self.grades[-1].steps // self.every:
            self.grade_now()

    def _on_step(self) -> bool:
        if self._wrapper_check:
            try:
                self._wrapper_check.after_step(self.locals["actions"], self.locals["new_obs"])
            except InputError:
                # The grades so far are of another policy than the one that plays.
                self.grades, self.best, self.best_network = [], None, None
                raise
        return True

    def _on_training_end(self) -> None:
        if self.model.num_timesteps > self.grades[-1].steps:
            self.grade_now()
