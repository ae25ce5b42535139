"""`from_sb3`, and the agent that it gives."""

import os
from contextlib import suppress

from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize

from ...agents.networks.trained_for import ranges_of
from ...agents.player import Player, Unseated
from ...games import all_games
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.position import A, B
from ...sheets.loading import load_duel
from .files import load_vec_normalize
from .inputs import Inputs
from .players import PolicyPlayer, RecurrentPlayer
from .policy import FrozenPolicy


class SB3Agent(Unseated):
    """A model as it was when `from_sb3` made this. It can take either seat in any duel of its game."""

    def __init__(
        self, model: BaseAlgorithm, wrapper: VecNormalize | None, self_play: bool | None, name: str | None
    ) -> None:
        super().__init__(name or type(model).__name__)
        self._inputs = Inputs(model, wrapper)
        self._policy = FrozenPolicy(model, self._inputs.normalisation)
        source = self._inputs.source
        self._self_play = bool(source and source.plays_itself) if self_play is None else self_play

    def seated(self, duel: Duel, side: int) -> Player:
        """The model on one side of a duel. Raises InputError if it is for another game or other moves."""
        with located(f"agent {self.name}"):
            features = self._inputs.features_in(duel)
            if not self._policy.recurrent:
                return PolicyPlayer(self.name, self._policy, features, duel, side)
            player = RecurrentPlayer(self.name, self._policy, features, duel, side)
        player.waits = self._self_play
        return player

    def save(self, folder: str | os.PathLike[str], duel: Duel | None = None) -> None:
        """Write it for `ppo:path=folder`, which plays the same and needs no torch.

        Args:
            folder: Any model that is there is replaced.
            duel: One that it was trained on. Only a model without its environment may need it, if its game
                is not bundled or its rules change the moves.

        Raises:
            InputError: Its policy is not a plain MLP, its game is not known, or the folder cannot be written.
        """
        source = self._inputs.source
        if source:
            variant, features, trained_for = source.variant, list(source.features), source.trained_for
            if duel is not None:
                self.seated(duel, A)
        else:
            trained_for = {} if duel is None else ranges_of([(duel, A), (duel, B)])
            duel = self._fitting_duel() if duel is None else duel
            variant, features = duel.variant, self._inputs.features_in(duel)
        network = self._policy.network(variant, features, trained_for)
        try:
            network.save(folder)
        except OSError as error:
            raise InputError(
                f"{folder}: cannot be written ({error.strerror}). Choose another folder."
            ) from None

    def _fitting_duel(self) -> Duel:
        """The default duel of the one game that has the model's observations and actions."""
        fitting = []
        for variant in all_games():
            with suppress(InputError):
                duel = load_duel(variant)
                self._inputs.features_in(duel)
                fitting.append(duel)
        if len(fitting) != 1:
            raise InputError(
                "the model has no environment, and its sizes do not tell its game. Name a duel that it was "
                "trained on: save(folder, duel), or touche convert FILE VARIANT."
            )
        return fitting[0]


def from_sb3(
    model: BaseAlgorithm,
    *,
    vec_normalize: VecNormalize | str | os.PathLike[str] | None = None,
    self_play: bool | None = None,
    name: str | None = None,
) -> SB3Agent:
    """Turn a model into an agent that plays as it does: by its own chances, or for DQN without exploring.

    With `history` or RecurrentPPO the agent's memory is unbounded, so its grade is sampled.

    The agent's `save(folder)` writes it for `ppo:path=folder`, which plays without torch. That takes only a
    plain MLP, with the usual features extractor and Tanh or ReLU layers.

    A model that was loaded without its environment does not record its game or its `history`, so they are
    inferred from its sizes. For a designer's game or moves, call `save(folder, duel)`. Nor does it record its
    VecNormalize, and if its last observations were normalised it is refused without `vec_normalize`.

    Args:
        model: PPO, A2C, DQN, MaskablePPO or RecurrentPPO, with or without its environment.
        vec_normalize: The VecNormalize that it was trained with, or the path of its `.pkl`, which is
            unpickled. By default, any that is around the model's environment.
        self_play: Whether it learned in both seats at once, and so had steps of waiting for the guesser.
            Only RecurrentPPO is affected. By default its environment tells, and without one it did not.
        name: What reports call it. By default, the algorithm's name.

    Returns:
        An agent for `grade`, `make_agent`, `arena` and the environments. Further training does not change it.

    Raises:
        InputError: It is no such model, or a wrapper changed its observations in a way that is not known.
    """
    if not isinstance(model, BaseAlgorithm):
        raise InputError(
            f"{shown(model)} is not a Stable-Baselines3 model. Give one, as from PPO.load(path)."
        )
    wrapper = None if vec_normalize is None else load_vec_normalize(vec_normalize)
    return SB3Agent(model, wrapper, self_play, name)
