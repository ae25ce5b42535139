"""What solving shows about the conflict: when to script three Attacks, and when anything else."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...agents.grading.grade import grade
from ...games.conflict import ACTIONS
from ...rules.position import DRAW, A
from ...sheets.loading import load_duel
from ...solver.solution import solve
from .page import listed, points, prose, table
from .survey import Survey

_THREE_ATTACKS = "attack/attack/attack"
# A's dice and B's, in every action.
_DICE = ((2, 2), (4, 4), (6, 6), (5, 4), (4, 5))
# The dice of an ordinary action, and the dice that a specialist adds to one.
_USUAL_DICE, _MORE_DICE = 4, 3
_ROUNDING = 1e-7


class Found(NamedTuple):
    """What one conflict shows, for A.

    Attributes:
        value: The score with perfect play.
        once: What three Attacks give away in the first round, to a perfect opponent.
        always: What they give away in every round, to an opponent who knows.
        opens: For each action, the share of rounds that perfect play opens with it.
    """

    value: float
    once: float
    always: float
    opens: dict[str, float]


def examine(disposition: int, dice: tuple[int, int], **own_dice: int) -> Found:
    """Solve a conflict of equal dispositions. `own_dice` has A's dice for any action that differs."""
    a, b = ({"disposition": disposition, "dice": each} for each in dice)
    duel = load_duel("conflict", a | own_dice, b)
    solution = solve(duel)
    opens = np.bincount(duel.choice_moves[:, 0], solution.usage.choices[A])
    return Found(
        solution.value,
        solution.stage().costs("a")[_THREE_ATTACKS],
        grade(lambda _: {_THREE_ATTACKS: 1}, duel, seat="a").exploitability,
        dict(zip(ACTIONS, opens.tolist(), strict=True)),
    )


def sections(survey: Survey) -> Iterator[str]:
    """The page's blocks on the conflict."""
    yield "## The conflict"
    yield from _three_attacks(survey)
    yield from _other_actions(survey.dispositions[len(survey.dispositions) // 2])


def _three_attacks(survey: Survey) -> Iterator[str]:
    found = {(full, dice): examine(full, dice) for full in survey.dispositions for dice in _DICE}

    def case(full: int, dice: tuple[int, int]) -> str:
        return f"{dice[0]} dice against {dice[1]} at disposition {full}"

    perfect = sum(each.always < _ROUNDING for each in found.values())
    worst = max(found, key=lambda key: found[key].always)
    yield "### Should you always script three Attacks?"
    yield prose(
        f"**That is perfect in {perfect} of {len(found)} conflicts,** with {min(map(min, _DICE))} to",
        f"{max(map(max, _DICE))} dice a side and equal dispositions of {listed(survey.dispositions)}.",
        f"As a first script it costs at most {points(max(each.once for each in found.values()))} points.",
        f"As a habit it gives away up to {points(found[worst].always)}, with {case(*worst)}.",
    )


def _other_actions(disposition: int) -> Iterator[str]:
    even = _USUAL_DICE, _USUAL_DICE
    special = {action: examine(disposition, even, **{action: _USUAL_DICE + _MORE_DICE}) for action in ACTIONS}
    rows = {"None": examine(disposition, even)} | {action.title(): each for action, each in special.items()}
    gains = {action: special[action].value - DRAW for action in ACTIONS[1:]}
    paying = [action.title() for action, gain in gains.items() if gain >= 0.01]
    idle = [action.title() for action, gain in gains.items() if gain < 0.01]
    yield "### When do Defend, Feint and Maneuver pay?"
    yield prose(
        f"**{listed(paying)}, when you have more dice in them than the opponent attacks with.**"
        if paying
        else "",
        f"More dice in {listed(idle)} gain under a point." if idle else "",
        f"Both sides here have disposition {disposition} and {_USUAL_DICE} dice, but you have",
        f"{_USUAL_DICE + _MORE_DICE} in one action. The columns show how often perfect play opens with each.",
    )
    yield table(
        ["Your strong action", "Your score", *map(str.title, ACTIONS)],
        (
            [name, f"{each.value:.1%}", *(f"{share:.0%}" for share in each.opens.values())]
            for name, each in rows.items()
        ),
    )
