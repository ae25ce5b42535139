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

Game = list[tuple[int, int]]
"""Each round's cards: the opponent's, which the reader takes as its own, and the person's."""


@dataclass(frozen=True)
class Replay:
    games: int
    net: float
    """Wins minus losses, a round."""
    net_error: float
    """The standard error, from the spread between games."""
    opening_net: float
    opening_error: float
    log_loss: float
    """Of `predict`, in nats. Even chances lose 1.099."""
    foreseen: float
    """The mean chance that `predict` gave its likeliest card."""
    came: float
    """How often that card came."""


def read_games(path: Path) -> list[Game]:
    """From a CSV file whose rows are in the order of play."""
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
    """A fresh reader for each game."""
    nets, forecasts = [], []
    for game in games:
        reader, gains = CardReader(), []
        for mine, theirs in game:
            mix = reader.mix()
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
    """Ridge regression of the person's card on the clues. These turn with the cards, so it favours none."""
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
