"""Recorded games of real people: reading the file, replaying it, and fitting the reader's start to it."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...agents import CardReader
from ...agents.reading.card_clues import CLUES, POINTS, Clues
from ...games.flurry.keys import CARDS
from ...rules import fields
from ...rules.errors import InputError, located

CREDIT = (
    'Brockbank, E. and Vul, E. (2024), "Repeated rock, paper, scissors play reveals limits in adaptive '
    'sequential behavior", Cognitive Psychology 151, 101654. Data under CC0 1.0, from the repository '
    "erik-brockbank/rps-bot-manuscript-public."
)
OPENING_ROUNDS = 20
_COLUMNS = ("game", "person", "opponent")
_RIDGE = 300.0

# Each round's cards: the opponent's, which the reader takes as its own, and the person's.
Game = list[tuple[int, int]]


@dataclass(frozen=True)
class Replay:
    """How the reader would have done against the people in some recorded games.

    Attributes:
        games: How many there were.
        net: Its wins minus its losses, a round.
        net_error: The standard error of that, from the spread between games.
        opening_net: The same as `net`, over each game's first OPENING_ROUNDS.
        opening_error: Its standard error.
        log_loss: That of `predict`, in nats. Even chances lose 1.099.
        foreseen: The mean chance that `predict` gave its likeliest card.
        came: How often that card came.
    """

    games: int
    net: float
    net_error: float
    opening_net: float
    opening_error: float
    log_loss: float
    foreseen: float
    came: float


def read_games(path: Path) -> list[Game]:
    """The games of the CSV file at `path`, whose rows are in the order of play.

    Raises:
        InputError: The file cannot be read, lacks a column, has an unknown card or has under four games.
    """
    games: dict[str, Game] = {}
    card = fields.one_of(*CARDS)
    with located(str(path)):
        try:
            rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(), restval="")
            if absent := [name for name in _COLUMNS if name not in (rows.fieldnames or ())]:
                raise InputError(f"it has no column {absent[0]}. Head the columns {', '.join(_COLUMNS)}.")
            for row in rows:
                with located(f"line {rows.line_num}"):
                    throw = CARDS.index(card(row["opponent"])), CARDS.index(card(row["person"]))
                games.setdefault(row["game"], []).append(throw)
        except (OSError, UnicodeError, csv.Error) as error:
            raise InputError(f"it cannot be read ({error}). Give a CSV file in UTF-8.") from error
        if len(games) < 4:
            raise InputError(f"it has too few games ({len(games)}). Give at least 4, two for each half.")
    return list(games.values())


def halves(games: Sequence[Game]) -> tuple[Sequence[Game], Sequence[Game]]:
    """The tuning half (the first game, the third, ...) and the held-out half."""
    return games[::2], games[1::2]


def replay(games: Sequence[Game]) -> Replay:
    """Score a fresh reader against the person in each of the `games`."""
    nets, forecasts = [], []
    for game in games:
        reader, gains = CardReader(), []
        for mine, theirs in game:
            mix = reader.mix()
            # The card before theirs in the cycle beats it, and the one before that loses to it.
            gains.append(mix[theirs - 1] - mix[theirs - 2])
            forecasts.append(reader.predict())
            reader.observe(mine, theirs)
        nets.append(gains)
    chances, played = np.array(forecasts), np.array([theirs for game in games for _, theirs in game])
    return Replay(
        len(games),
        *_mean_and_error(nets),
        *_mean_and_error([gains[:OPENING_ROUNDS] for gains in nets]),
        log_loss=float(-np.log(chances[np.arange(len(played)), played]).mean()),
        foreseen=float(chances.max(axis=1).mean()),
        came=float((chances.argmax(axis=1) == played).mean()),
    )


def _mean_and_error(nets: list[list[float]]) -> tuple[float, float]:
    spread = np.std([np.mean(gains) for gains in nets], ddof=1)
    return float(np.concatenate(nets).mean()), float(spread / np.sqrt(len(nets)))


def fit_prior(games: Sequence[Game]) -> dict[str, Any]:
    """The reader's starting weights, as card_prior.json holds them, fitted to these `games`.

    The fit is a ridge regression of the person's card on the clues. Rotating the cards rotates the clues too,
    so the weights favour no card.
    """
    gram, moments = _RIDGE * np.eye(CLUES, dtype=complex), np.zeros(CLUES, dtype=complex)
    for game in games:
        clues, rows = Clues(), []
        for mine, theirs in game:
            rows.append(clues.now)
            clues.add(mine, theirs)
        seen = np.array(rows)
        gram += seen.conj().T @ seen
        moments += seen.conj().T @ POINTS[[theirs for _, theirs in game]]
    weights = np.linalg.solve(gram, moments).round(5)
    return {"games": len(games), "real": weights.real.tolist(), "imaginary": weights.imag.tolist()}
