"""How many of the Duelist's moves the `swashbuckler` preset keeps in use at low levels."""

from collections.abc import Iterator

import numpy as np

from ...games.duelist.moves import MOVES
from ...rules.odds import Floats
from ...solver.solution import solve
from ..study.measures import USED
from .page import prose
from .survey import Survey, preset


def move_shares(survey: Survey, bth: int, rule: str) -> Floats:
    """[duelist, slot, move] The share of a whole duel's rounds in which perfect play writes a move there."""
    shares = []
    for duel in survey.duels(bth, rule):
        fills = np.eye(len(MOVES))[duel.choice_moves]
        shares.extend(np.tensordot(solve(duel).usage.choices, fills, 1))
    return np.array(shares)


def sections(survey: Survey) -> Iterator[str]:
    """The page's blocks on the `swashbuckler` preset, from this `survey`."""
    levels = survey.low_levels
    written, lively = (_moves_in_use(survey, rule) for rule in ("", preset("duelist", "swashbuckler")))
    yield "### How many moves does `swashbuckler` keep in use?"
    yield prose(
        f"**{lively[0]:.1f} first moves of {len(MOVES)}, against {written[0]:.1f} as written,**",
        f"at BtH {levels[0]} to {levels[-1]}. A move is in use if perfect play writes it in at least",
        f"{USED:.0%} of rounds. Of second moves, {lively[1]:.1f} are in use, against {written[1]:.1f}.",
    )


def _moves_in_use(survey: Survey, rule: str) -> Floats:
    """[slot] How many moves are in use there, as a mean over the low levels and the duelists."""
    shares = np.array([move_shares(survey, bth, rule) for bth in survey.low_levels])
    return (shares >= USED).sum(axis=3).mean(axis=(0, 1))
