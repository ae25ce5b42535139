"""Exact grades of a policy while it trains."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from stable_baselines3.common.callbacks import BaseCallback

from ..agents.best_reply import BestReply
from ..agents.learned import Learned
from ..agents.network import Network
from ..agents.observations import Observer
from ..agents.trained_for import ranges_of
from ..envs.setups import pool
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.position import SIDES, A, read_side
from ..solver.solution import equilibrium_of
from .policies import network_of


@dataclass(frozen=True)
class Graded:
    steps: int
    exploitability: dict[str, float]
    """For each seat, as a share of score; the mean over the duels. Empty for a policy with history."""
    score: float | None = None
    """Against the opponents of a `touche train` run, if it has any."""

    @property
    def loss(self) -> float:
        """What the best checkpoint has least of."""
        return max(self.exploitability.values()) if self.score is None else -self.score


class GradingCallback(BaseCallback):
    """Grades the stochastic policy exactly: at the start, every so many steps, and at the end.

    `grades` is the curve, `best` the grade of the checkpoint that is least exploitable in its worse seat,
    and `best_network` that checkpoint. The grades go to the algorithm's logger too.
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
        self._equilibria = [equilibrium_of(each) for each in self.duels]

    def network(self) -> Network:
        """The policy as it is now."""
        features = Observer(self.duels[0]).names()
        if self.model.observation_space.shape != (len(features),):
            raise InputError("only a policy of plain observations, without history, can be graded exactly.")
        ranges = ranges_of((duel, side) for duel in self.duels for side in self.sides)
        return network_of(self.model, self.duels[0].variant, features, trained_for=ranges)

    def measure(self, network: Network) -> Graded:
        def given_away(side: int) -> float:
            values = (float(found.values[-1, 0, -1]) for found in self._equilibria)
            floors = (BestReply(Learned("the policy", network, duel, side)).floor for duel in self.duels)
            return max(fmean(value if side == A else 1 - value for value in values) - fmean(floors), 0.0)

        return Graded(self.model.num_timesteps, {SIDES[side]: given_away(side) for side in self.sides})

    def grade_now(self) -> Graded:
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
        if not self.grades:
            self.grade_now()

    def _on_rollout_start(self) -> None:
        # Here, and not at a step, the last rollout has been learned from.
        if self.model.num_timesteps // self.every > self.grades[-1].steps // self.every:
            self.grade_now()

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        if self.model.num_timesteps > self.grades[-1].steps:
            self.grade_now()
