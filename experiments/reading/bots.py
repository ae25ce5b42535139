"""Matches against the bots of the RoShamBo competitions, which OpenSpiel carries."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from random import Random
from typing import Any

import numpy as np

from ...agents import CardReader
from ...rules.errors import InputError

# The bots crash in a match of any other length.
THROWS = 1000
PEER = "greenberg"

# A seat gives its action in an OpenSpiel state. It is asked once a throw.
Seat = Callable[[Any], int]
# An entrant makes a fresh seat for the first player, from a seed.
Entrant = Callable[[int], Seat]


@dataclass(frozen=True)
class Standing:
    """How an entrant did against the bots. A **return** is wins minus losses in a match.

    Attributes:
        returns: The mean return against each bot.
        mean: The mean of those.
        hardest: The bot against which the return is lowest.
        aggregate: The mean, minus what the hardest bot gets.
    """

    returns: dict[str, float]
    mean: float
    hardest: str
    aggregate: float


def why_no_bots() -> str | None:
    """Why the bots cannot be played here, or None if they can."""
    try:
        spiel = import_module("pyspiel")
    except ImportError:
        return "the bots are not installed. Run: pip install open_spiel"
    if not hasattr(spiel, "make_roshambo_bot"):
        return "this build of OpenSpiel has no RoShamBo bots. Its builds for Windows leave them out."
    return None


def _spiel() -> Any:
    if cause := why_no_bots():
        raise InputError(cause)
    return import_module("pyspiel")


def bot_names() -> list[str]:
    """The bots' names, in order. Raises InputError if there are none; see `why_no_bots`."""
    return sorted(_spiel().roshambo_bot_names())


def _swap(card: int) -> int:
    """Turn a card's number into OpenSpiel's, in which each card loses to the next, or turn it back."""
    return -card % 3


def reader_seat(seed: int) -> Seat:
    """A fresh `CardReader`, whose draws come from this `seed`."""
    reader, rng = CardReader(), Random(seed)

    def step(state: Any) -> int:
        if history := state.history():
            reader.observe(_swap(history[-2]), _swap(history[-1]))
        return _swap(rng.choices(range(3), reader.mix().tolist())[0])

    return step


def peer_seat(_seed: int) -> Seat:
    """A fresh Greenberg, the bot that the reader is compared with."""
    return _spiel().make_roshambo_bot(0, PEER).step


def play_match(entrant: Entrant, bot: str, seed: int) -> float:
    """The `entrant`'s return in one match against the `bot` of that name, with this `seed` for both."""
    if sys.platform != "win32":
        # The bots draw from the C library, which takes the seed 0 to mean 1.
        ctypes.CDLL(None).srandom(seed + 1)
    game = _spiel().load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    state, ours, theirs = game.new_initial_state(), entrant(seed), _spiel().make_roshambo_bot(1, bot).step
    for _ in range(THROWS):
        state.apply_actions([ours(state), theirs(state)])
    return state.returns()[0]


def standing(entrant: Entrant, bots: Sequence[str], matches: int, seed: int = 0) -> Standing:
    """Play so many `matches` against each of the `bots`, for the aggregate score of Lanctot et al. (2023).

    Few matches understate it, since some bot is always lucky.
    """
    rng = Random(seed)
    returns = {
        bot: float(np.mean([play_match(entrant, bot, rng.getrandbits(30)) for _ in range(matches)]))
        for bot in bots
    }
    mean, hardest = float(np.mean(list(returns.values()))), min(returns, key=returns.__getitem__)
    return Standing(returns, mean, hardest, mean + returns[hardest])
