"""OpenSpiel's Neural Fictitious Self-Play, in its PyTorch version, on a duel as an OpenSpiel game."""

from importlib import import_module
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from ...agents.player import Player, opens_with
from ...agents.view import Views
from ...envs.openspiel.game import DuelGame, load_game
from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.position import A, B
from .protocol import Checkpoint, learn_by_the_clock
from .rolled_turns import RolledTurns

_nfsp: Any = import_module("open_spiel.python.pytorch.nfsp")
_rl_environment: Any = import_module("open_spiel.python.rl_environment")

SETTINGS: dict[str, Any] = {
    # These are the settings of OpenSpiel's example for Kuhn poker.
    "hidden_layers_sizes": [128],
    "reservoir_buffer_capacity": 2_000_000,
    "anticipatory_param": 0.1,
    "replay_buffer_capacity": 200_000,
    "epsilon_decay_duration": 3_000_000,
    "epsilon_start": 0.06,
    "epsilon_end": 0.001,
    # That example runs for millions of games. In a short run it hardly starts to learn without these.
    "optimizer_str": "adam",
    "rl_learning_rate": 1e-3,
    "sl_learning_rate": 1e-3,
    "min_buffer_size_to_learn": 128,
}


class SelfPlay:
    """Two NFSP `agents`, one for each side of a `game`."""

    def __init__(self, duel: Duel, seed: int) -> None:
        self.game = load_game(duel)
        self.game.turns = RolledTurns(self.game.turns, seed)
        dice = _rl_environment.ChanceEventSampler(seed)
        self._env = _rl_environment.Environment(self.game, chance_event_sampler=dice)
        sizes = len(self.game.observer.names()), self.game.num_distinct_actions()
        # An agent uses its seed and the next two.
        self.agents = [_nfsp.NFSP(side, *sizes, seed=6 * seed + 3 * side, **SETTINGS) for side in (A, B)]

    def play_a_duel(self) -> int:
        """Learn from one duel, and return its number of steps."""
        moment, steps = self._env.reset(), 0
        while not moment.last():
            action = self.agents[moment.current_player()].step(moment).action
            moment = self._env.step([action])
            steps += 1
        for agent in self.agents:
            agent.step(moment)
        return steps

    def seated(self, side: int) -> Player:
        """A side's average policy."""
        # OpenSpiel has no public way to ask about many observations at once.
        return _AveragePolicy(self.agents[side]._avg_network, self.game, side)


class _AveragePolicy(Player):
    """It plays as `as_agent` would make it play, but answers for many views at once."""

    def __init__(self, network: torch.nn.Module, game: DuelGame, side: int) -> None:
        super().__init__("NFSP", game.duel, side)
        self._network, self._observer = network, game.observer

    def mix_batch(self, views: Views) -> Floats:
        with torch.no_grad():
            logits = self._network(torch.as_tensor(self._observer.observe(views))).double().numpy()
        of_choices, of_guesses = np.hsplit(logits, [len(self.duel.choices)])
        mixes = softmax(np.where(views.legal, of_choices, -np.inf), axis=1)
        if views.naming.any():
            # To name a move is to pick any choice that opens with it.
            opening = opens_with(self.duel)
            mixes[views.naming] = (
                softmax(of_guesses[views.naming], axis=1) @ (opening / opening.sum(axis=0)).T
            )
        return mixes


def learn(duel: Duel, seed: int, seconds: float) -> list[Checkpoint]:
    """Train for so many seconds of processor time, and return the curve."""
    play = SelfPlay(duel, seed)
    return learn_by_the_clock(play.play_a_duel, play.seated, seconds)
