"""`touche matrix`: solve a user's own game."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules.errors import InputError, located, shown
from ..console import print_json, print_table, say, warn
from ..options import AsJson

if TYPE_CHECKING:
    from ....sheets.matrices import Matrix, MatrixGame

_MOST_SHOWN = 20


def matrix(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE.csv",
            help="The row player's payoffs, or both players'. Also a .txt or a Gambit .nfg.",
        ),
    ],
    second: Annotated[
        Path | None,
        typer.Argument(
            metavar="SECOND.csv", help="The column player's payoffs, with the same rows and columns."
        ),
    ] = None,
    pairs: Annotated[
        bool | None,
        typer.Option(
            "--pairs/--decimals", help="Whether a cell such as 3,5 is both players' payoffs, or 3.5."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Solve your own matrix game from a file. With one number a cell, it is zero-sum."""
    from ....sheets.matrices import read_game

    if second is not None:
        if pairs:
            raise InputError("--pairs: pairs hold both players' payoffs. Give one file, or leave it out.")
        matrices = _one_players_payoffs(file), _one_players_payoffs(second)
        with located(f"{file} and {second}"):
            _general_sum(*matrices, as_json)
        return

    game = read_game(file, pairs=pairs)
    if note := _reading_note(game):
        (warn if as_json else say)(note)
    total = game.constant_sum
    if total is not None:
        _constant_sum(game.first, total, as_json)
    elif game.second is not None:
        with located(str(file)):
            _general_sum(game.first, game.second, as_json)


def _one_players_payoffs(file: Path) -> "Matrix":
    from ....sheets.matrices import read_game

    game = read_game(file)
    if game.second is not None:
        raise InputError(f"{file}: it has both players' payoffs. Give it alone.")
    return game.first


def _reading_note(game: "MatrixGame") -> str | None:
    if game.could_be_pairs:
        return (
            f"The commas were read as decimal marks, so the first cell is {game.first.payoffs[0, 0]:.10g}. "
            "If each cell is a pair of payoffs, add --pairs; if not, --decimals hides this note."
        )
    if game.second is not None:
        return "Each cell was read as a pair of payoffs: the row player's, then the column player's."
    return None


def _constant_sum(game: "Matrix", total: float, as_json: bool) -> None:
    from ....solver.matrix import solve_matrix

    solution = solve_matrix(game.payoffs)
    if as_json:
        print_json(
            {
                "value": float(solution.value),
                "row": list(map(float, solution.row)),
                "column": list(map(float, solution.column)),
                "gap": float(solution.gap),
                "row_labels": game.rows,
                "column_labels": game.columns,
            }
        )
        return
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


def _general_sum(first: "Matrix", second: "Matrix", as_json: bool) -> None:
    from ....solver.bimatrix import find_equilibria

    rows = _shared_labels("row", first.rows, second.rows)
    columns = _shared_labels("column", first.columns, second.columns)
    result = find_equilibria(first.payoffs, second.payoffs)
    if as_json:
        listed = [
            vars(each) | {"row": each.row.tolist(), "column": each.column.tolist()}
            for each in result.equilibria
        ]
        print_json(vars(result) | {"equilibria": listed, "row_labels": rows, "column_labels": columns})
        return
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


def _shared_labels(side: str, first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    """Either file may give the labels. If both do they must agree, or payoffs would be mismatched."""
    from ....sheets.matrices import numbered

    if len(first) != len(second) or second == numbered(len(second)):
        return first  # the solver refuses different sizes
    if first == numbered(len(first)) and sorted(first) != sorted(second):
        return second
    for number, (one, other) in enumerate(zip(first, second, strict=True), 1):
        if one.casefold() != other.casefold():
            raise InputError(
                f"{side} {number} is {shown(one)} in the first file but {shown(other)} in the second. "
                "Give both the same labels in the same order, with the row player's choices as rows."
            )
    return first


def _payoff(value: float, game: "Matrix", row: Iterable[float], column: Iterable[float]) -> str:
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
            lines.append(("" if index else player, name, f"{chance:.2%}" if chance >= 1e-4 else "<0.01%"))
    print_table(("Player", "Choice", "Chance"), lines, left=2)
