"""Matches against the bots of the RoShamBo competitions, which OpenSpiel carries."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from random import Random
from typing import Any

import numpy as np

from ...agents import CardReader
from ...rules.errors import InputError

THROWS = 1000
"""The bots crash in a match of another length."""
PEER = "greenberg"

Seat = Callable[[Any], int]
"""Gives its action in an OpenSpiel state. It is asked once a throw."""
Entrant = Callable[[int], Seat]
"""Makes a fresh first player from a seed."""


@dataclass(frozen=True)
class Standing:
    """Returns are wins minus losses in a match."""

    returns: dict[str, float]
    """The mean against each bot."""
    mean: float
    hardest: str
    aggregate: float
    """The mean, minus what the hardest bot gets."""


@cache
def _spiel() -> Any:
    try:
        return import_module("pyspiel")
    except ImportError as error:
        raise InputError("the bots are not installed. Run: pip install open_spiel") from error


def bot_names() -> list[str]:
    return sorted(_spiel().roshambo_bot_names())


def _swap(card: int) -> int:
    """Between our order and OpenSpiel's, in which each card loses to the next."""
    return -card % 3


def reader_seat(seed: int) -> Seat:
    reader, rng = CardReader(), Random(seed)

    def step(state: Any) -> int:
        if history := state.history():
            reader.observe(_swap(history[-2]), _swap(history[-1]))
        return _swap(rng.choices(range(3), reader.mix().tolist())[0])

    return step


def peer_seat(_seed: int) -> Seat:
    return _spiel().make_roshambo_bot(0, PEER).step


def play_match(entrant: Entrant, bot: str, seed: int) -> float:
    """The entrant's return."""
    if sys.platform != "win32":
        ctypes.CDLL(None).srandom(seed + 1)  # the bots draw from the C library, to which 0 means 1
    game = _spiel().load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    state, ours, theirs = game.new_initial_state(), entrant(seed), _spiel().make_roshambo_bot(1, bot).step
    for _ in range(THROWS):
        state.apply_actions([ours(state), theirs(state)])
    return state.returns()[0]


def standing(entrant: Entrant, bots: Sequence[str], matches: int, seed: int = 0) -> Standing:
    """The aggregate score of Lanctot et al. (2023). Few matches understate it: some bot is always lucky."""
    rng = Random(seed)
    returns = {
        bot: float(np.mean([play_match(entrant, bot, rng.getrandbits(30)) for _ in range(matches)]))
        for bot in bots
    }
    mean, hardest = float(np.mean(list(returns.values()))), min(returns, key=returns.__getitem__)
    return Standing(returns, mean, hardest, mean + returns[hardest])
