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
_RULES = ("attacks=versus", "regroup=1", "score=compromise")
# The dice of an ordinary action, and the dice that a specialist adds to one.
_USUAL_DICE, _MORE_DICE = 4, (1, 3)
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


def examine(disposition: int, dice: tuple[int, int], rule: str = "", **own_dice: int) -> Found:
    """Solve a conflict of equal dispositions. `own_dice` has A's dice for any action that differs."""
    a, b = ({"disposition": disposition, "dice": each} for each in dice)
    duel = load_duel("conflict", a | own_dice, b, None, rule.split())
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

    perfect = [case(*key) for key, each in found.items() if each.always < _ROUNDING]
    nearly = sum(_ROUNDING <= each.always < 0.005 for each in found.values())
    free = sum(each.once < _ROUNDING for each in found.values())
    worst = max(found, key=lambda key: found[key].always)
    yield "### When are three Attacks perfect, and what do they give away?"
    yield prose(
        f"**As a habit, in {len(perfect)} of these {len(found)} conflicts:** {listed(perfect)}.",
        f"In {nearly} more they give away under half a point.",
        f"As a first script against perfect play they cost nothing in {free}, and at most",
        f"{points(max(each.once for each in found.values()))} points.",
        "But an opponent who knows that you never script anything else gains up to",
        f"{points(found[worst].always)}, with {case(*worst)}. The table has those points.",
        "Both sides have the same disposition, and each has the same dice in every action.",
    )
    yield table(
        ["Your dice against theirs", *(f"Disposition {full}" for full in survey.dispositions)],
        (
            [
                f"{dice[0]} against {dice[1]}",
                *(points(found[full, dice].always) for full in survey.dispositions),
            ]
            for dice in _DICE
        ),
    )


def _other_actions(disposition: int) -> Iterator[str]:
    even = _USUAL_DICE, _USUAL_DICE
    special = {
        (action, more): examine(disposition, even, "", **{action: _USUAL_DICE + more})
        for action in ACTIONS
        for more in _MORE_DICE
    }
    rows = {"None": examine(disposition, even)}
    rows |= {f"{action.title()} {_USUAL_DICE + more}": each for (action, more), each in special.items()}
    rows |= {f"`{rule}`": examine(disposition, even, rule) for rule in _RULES}

    most = _MORE_DICE[-1]
    gains = {action: special[action, most].value - DRAW for action in ACTIONS[1:]}
    paying = [action.title() for action, gain in gains.items() if gain >= 0.01]
    idle = [action.title() for action, gain in gains.items() if gain < 0.01]
    feints = max(rows, key=lambda name: rows[name].opens["feint"])
    yield "### When do Defend, Feint and Maneuver pay?"
    yield prose(
        f"**{listed(paying)}, when you have more dice in them than the opponent attacks with.**"
        if paying
        else "",
        f"Even {most} more dice in {listed(idle)} gain under a point." if idle else "",
        "Feint does not roll against Attack, so it needs a foe with reason to play something else.",
        f"In this table it opens {rows[feints].opens['feint']:.0%} of your rounds at most.",
        f"Both sides have disposition {disposition} and {_USUAL_DICE} dice, but for one change to your",
        "dice or the rules. Each action's column is the share of rounds that perfect play opens with it.",
    )
    yield table(
        ["Change", "Your score", *map(str.title, ACTIONS), "Always attacking gives away"],
        (
            [
                name,
                f"{each.value:.1%}",
                *(f"{share:.0%}" for share in each.opens.values()),
                points(each.always),
            ]
            for name, each in rows.items()
        ),
    )
