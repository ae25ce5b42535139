"""What solving shows about the joust: its perfect mix, as a table for a die."""

from collections.abc import Iterator

import numpy as np

from ...agents.paper.dice import as_faces
from ...rules.position import SIDES
from ...rules.text import titled
from ...solver.solution import solve
from ...solver.stage_game import StageGame
from .page import points, prose, table

_DICE = (6, 8, 10, 12, 20)


def die_table(stage: StageGame) -> tuple[int, dict[str, int], float]:
    """The die that comes nearest to perfect play, its faces for each choice, and what it gives away.

    The position must be the same for both knights, so that either one's mix serves both.
    """
    choices, tables = stage.duel.choices, []
    for die in _DICE:
        for mix in map(stage.mix, SIDES):
            faces = as_faces(np.array([mix.get(choice, 0) for choice in choices]), die)
            loss = round(stage.value - float((faces / die @ stage.payoffs).min()), 9)
            tables.append((die, {choices[each]: int(faces[each]) for each in np.flatnonzero(faces)}, loss))
    return min(tables, key=lambda each: each[2])


def sections() -> Iterator[str]:
    """The page's blocks on the joust."""
    solution = solve("joust")
    die, faces, loss = die_table(solution.stage())
    rows, last = [], 0
    for choice, count in faces.items():
        first, last = last + 1, last + count
        rows.append([first if count == 1 else f"{first}–{last}", *titled(choice).split("/")])
    yield "## The joust"
    yield "### How should a knight ride?"
    yield prose(
        f"**Roll a d{die} for the first ride.** It gives away {points(loss)} points, while choosing evenly",
        f"at random in every ride gives away {points(solution.even_play_losses[0])}.",
        "`touche card joust --skill 100` prints tables for the later rides.",
    )
    yield table([f"d{die}", "Aim", "Seat"], rows)
