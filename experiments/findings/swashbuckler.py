"""How many of the Duelist's moves each preset keeps in use at low levels."""

from collections.abc import Iterator

import numpy as np

from ...games.duelist.moves import MOVES
from ...rules.odds import Floats
from ...solver.solution import solve
from ..study.measures import USED
from .page import listed, prose, table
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
    rules = {
        "As written": "",
        **{f"`{name}`": preset("duelist", name) for name in ("mind-game", "swashbuckler")},
    }
    # Each is [level, duelist, slot, move].
    shares = {
        name: np.array([move_shares(survey, bth, rule) for bth in levels]) for name, rule in rules.items()
    }
    # Each is [level, slot].
    in_use = {name: (each >= USED).sum(axis=3).mean(axis=1) for name, each in shares.items()}
    written, _, lively = (each.mean(axis=0) for each in in_use.values())
    openings = shares["`swashbuckler`"][:, :, 0].mean(axis=(0, 1))

    yield "### How many moves does `swashbuckler` keep in use?"
    yield prose(
        f"**{lively[0]:.1f} first moves of {len(MOVES)}, against {written[0]:.1f} as written,**",
        f"at BtH {levels[0]} to {levels[-1]}. A move is in use if a perfect duelist writes it in",
        f"{USED:.0%} of a whole duel's rounds or more. The shares of first moves are",
        listed(f"{move.name.title()} {share:.0%}" for move, share in zip(MOVES, openings, strict=True)) + ".",
        f"Of second moves, {lively[1]:.1f} are in use, against {written[1]:.1f}.",
    )
    yield table(
        ["First moves in use, at BtH", *map(str, levels)],
        [[name, *(f"{count:.1f}" for count in each[:, 0])] for name, each in in_use.items()],
    )
