"""`touche matrix`: solve a user's own game."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules.errors import InputError, located, shown
from ..console import print_json, say, warn
from ..options import AsJson
from ..progress import progress_shown

if TYPE_CHECKING:
    from ....sheets.matrices import Matrix, MatrixGame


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
        tell = warn if as_json else say
        tell(note)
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
    with progress_shown("Solving"):
        from ....solver.matrix import solve_matrix
        from ..reports.matrix import constant_sum_json, print_constant_sum

        solution = solve_matrix(game.payoffs)
    if as_json:
        print_json(constant_sum_json(game, solution))
    else:
        print_constant_sum(game, total, solution)


def _general_sum(first: "Matrix", second: "Matrix", as_json: bool) -> None:
    rows = _shared_labels("row", first.rows, second.rows)
    columns = _shared_labels("column", first.columns, second.columns)
    with progress_shown("Solving") as progress:
        from ....solver.matrix.general_sum import find_equilibria
        from ..reports.matrix import general_sum_json, print_general_sum

        result = find_equilibria(first.payoffs, second.payoffs, progress=progress)
    if as_json:
        print_json(general_sum_json((rows, columns), result))
    else:
        print_general_sum(first, second, (rows, columns), result)


def _shared_labels(side: str, first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    """Either file may give the labels. If both do they must agree, or payoffs would be mismatched."""
    from ....sheets.matrices import numbered

    # Files of different sizes are left for the solver to refuse.
    if len(first) != len(second) or second == numbered(len(second)):
        return first
    if first == numbered(len(first)) and sorted(first) != sorted(second):
        return second
    for number, (one, other) in enumerate(zip(first, second, strict=True), 1):
        if one.casefold() != other.casefold():
            raise InputError(
                f"{side} {number} is {shown(one)} in the first file but {shown(other)} in the second. "
                "Give both the same labels in the same order, with the row player's choices as rows."
            )
    return first
