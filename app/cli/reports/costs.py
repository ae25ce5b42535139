"""What each choice costs in one position: a line for choices of one move, and a grid for those of several."""

from ....rules.duel import Duel
from ....rules.moves import SEPARATOR
from ....rules.position import SIDES, A, B
from ....rules.text import listed, points, titled
from ....solver.stage_game import StageGame
from ..console import print_table, say, table_fits

# A cost below this rounds to 0.00 points.
_TRIFLE = 5e-5
_NO_CHOICE = "-"


def print_costs(stage: StageGame, when: str = "if played once") -> None:
    """Print what each side gives away by each of its legal choices.

    Args:
        stage: The position's stage game.
        when: The words that follow "What each choice costs" in the heading.
    """
    duel = stage.duel
    heading = f"What each {duel.words.choice} costs {when}, in points of score (hundredths)"
    if len(duel.slots) == 1:
        say(f"{heading}:")
        for side, name in zip(SIDES, duel.names, strict=True):
            costs = [f"{titled(choice)} {points(cost)}" for choice, cost in stage.costs(side).items()]
            say(f"  {name}: {', '.join(costs)}")
    elif max(max(stage.costs(side).values()) for side in SIDES) < _TRIFLE:
        say(f"No {duel.words.choice}, played once, would cost as much as 0.01 points of score (hundredths).")
    else:
        say(f"{heading}.")
        _print_grids(stage)


def _print_grids(stage: StageGame) -> None:
    duel = stage.duel
    *row_slots, column_slot = duel.slots
    row_words = listed([slot.title.lower() for slot in row_slots])
    say(
        f"Rows are the {row_words} and columns the {column_slot.name}; "
        f"* marks the {duel.words.choices} of the mix."
    )
    grids = [_grid(stage, side) for side in (A, B)]
    if any(_NO_CHOICE in row for rows in grids for row in rows):
        say("A dash marks moves that cannot be chosen together here.")

    header = ["", *map(titled, column_slot.names)]
    if not all(table_fits([header, *rows]) for rows in grids):
        header = _numbered_header(duel, grids)
    for side, rows in enumerate(grids):
        say()
        is_guesser = duel.guesser(stage.position) == side
        say(f"{duel.names[side]}, ignoring the answer:" if is_guesser else f"{duel.names[side]}:")
        print_table(header, rows)


def _grid(stage: StageGame, side: int) -> list[list[str]]:
    """A row for each way to fill all slots but the last, with a cell for each move of the last."""
    duel = stage.duel
    costs = stage.costs(SIDES[side])
    # A guesser's mix depends on the answer, so none of its choices is marked.
    marked = () if duel.guesser(stage.position) == side else stage.mix(SIDES[side])
    cells: dict[str, dict[str, str]] = {}
    for choice in duel.choices:
        if choice in costs:
            beginning, _, last = choice.rpartition(SEPARATOR)
            mark = "*" if choice in marked else ""
            cells.setdefault(beginning, {})[last] = mark + points(costs[choice])
    return [
        [titled(beginning), *(row.get(move, _NO_CHOICE) for move in duel.slots[-1].names)]
        for beginning, row in cells.items()
    ]


def _numbered_header(duel: Duel, grids: list[list[list[str]]]) -> list[str]:
    """A header of numbers, for names that do not fit. This also explains the numbers.

    If the rows are the same moves as the columns, it numbers them in `grids`. Otherwise it prints a key.
    """
    moves = [titled(move) for move in duel.slots[-1].names]
    numbered = {move: f"{number} {move}" for number, move in enumerate(moves, 1)}
    if all([row[0] for row in rows] == moves for rows in grids):
        for rows in grids:
            for row in rows:
                row[0] = numbered[row[0]]
    else:
        say(f"Columns: {', '.join(numbered.values())}.")
    return ["", *(str(number) for number in range(1, len(moves) + 1))]
