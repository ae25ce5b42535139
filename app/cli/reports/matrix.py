"""The solution of a user's own matrix game, as text and as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from ....sheets.matrices import Matrix
from ....solver.matrix import MatrixSolution
from ....solver.matrix.general_sum import Equilibria
from ..console import print_table, say

_MOST_SHOWN = 20

# The names of the rows, and those of the columns.
Labels = tuple[tuple[str, ...], tuple[str, ...]]


def constant_sum_json(game: Matrix, solution: MatrixSolution) -> dict[str, Any]:
    """What `touche matrix --json` prints for a game whose payoffs have a constant sum."""
    return {
        "value": float(solution.value),
        "row": list(map(float, solution.row)),
        "column": list(map(float, solution.column)),
        "gap": float(solution.gap),
        "row_labels": game.rows,
        "column_labels": game.columns,
    }


def print_constant_sum(game: Matrix, total: float, solution: MatrixSolution) -> None:
    """Print the value, the mixes and the gap of a game in which both players' payoffs add up to `total`."""
    size = f"{len(game.rows)} x {len(game.columns)}"
    if total:
        say(f"A {size} constant-sum game: the row player gets the value, the other {total:.10g} less that.")
    else:
        say(f"A {size} zero-sum game: the column player pays the row player.")
    say(f"Value: {_payoff(solution.value, game, solution.row, solution.column)}")
    say()
    _print_mixes(game.rows, game.columns, solution.row, solution.column)
    say()
    say(f"Gap: {solution.gap:.2g} (what best replies to these mixes would gain; 0 is perfect).")


def general_sum_json(labels: Labels, result: Equilibria) -> dict[str, Any]:
    """What `touche matrix --json` prints for any other game."""
    rows, columns = labels
    equilibria = [
        vars(each) | {"row": each.row.tolist(), "column": each.column.tolist()} for each in result.equilibria
    ]
    return vars(result) | {"equilibria": equilibria, "row_labels": rows, "column_labels": columns}


def print_general_sum(first: Matrix, second: Matrix, labels: Labels, result: Equilibria) -> None:
    """Print the equilibria of the game with the row player's payoffs `first` and the other's `second`."""
    rows, columns = labels
    count = len(result.equilibria)
    found = "1 equilibrium" if count == 1 else f"{count:,} equilibria"
    say(f"A {len(rows)} x {len(columns)} game: {found} found and checked against best replies.")
    for number, each in enumerate(result.equilibria[:_MOST_SHOWN], 1):
        say()
        say(
            f"Equilibrium {number}: the row player gets "
            f"{_payoff(each.row_payoff, first, each.row, each.column)}, the column player "
            f"{_payoff(each.column_payoff, second, each.row, each.column)} (regret {each.regret:.2g})."
        )
        _print_mixes(rows, columns, each.row, each.column)
    say()
    if count > _MOST_SHOWN:
        say(f"These are the first {_MOST_SHOWN}; --json lists all {count:,}.")
    say("The list is complete." if result.complete else f"The list may be incomplete. {result.reason}")


def _payoff(value: float, game: Matrix, row: Iterable[float], column: Iterable[float]) -> str:
    """A payoff as text, with 0 for what is only the rounding of the cells played."""
    played = game.payoffs[[chance > 0 for chance in row]][:, [chance > 0 for chance in column]]
    return "0" if abs(value) <= 1e-14 * abs(played).max() else f"{value:.10g}"


def _print_mixes(
    rows: Sequence[str], columns: Sequence[str], row: Iterable[float], column: Iterable[float]
) -> None:
    lines = []
    for player, labels, mix in (("Row", rows, row), ("Column", columns, column)):
        used = [(label, chance) for label, chance in zip(labels, mix, strict=True) if chance > 0]
        for index, (label, chance) in enumerate(used):
            name = "".join(letter if letter.isprintable() else " " for letter in label)
            share = f"{chance:.2%}" if chance >= 1e-4 else "<0.01%"
            lines.append((player if index == 0 else "", name, share))
    print_table(("Player", "Choice", "Chance"), lines, left=2)
