"""The plots of the duel that a study starts from: its values, its mixes, and what its sheets are worth.

The first two are laid out by the lives. In a game that has none, the position's first fields stand in.
"""

from pathlib import Path
from typing import Any

import numpy as np

from ...rules.columns import Column
from ...rules.duel import Duel
from ...rules.keys import Key
from ...rules.odds import Floats
from ...rules.position import A, B, Position
from ...sheets.plots import COLOURS, new_figure, plain, save_figure
from ...solver.solution import Solution, equilibrium_of, solve
from ...solver.usage import script_chances
from .drawing import Label, draw_map, draw_move_groups, legend_below
from .measures import sensitivity
from .moves import by_move, move_groups

_LONGEST_NAME = 40
_BAR_WIDTH = 0.4


def plot_duel(duel: Duel, folder: Path, suffix: str) -> None:
    """Write value-map, mixes, and a plot for each sheet key that has parts, as files with this `suffix`."""
    # While this solution is held, the other plots need not solve the duel again.
    solution = solve(duel)
    if duel.meter.fields or len(_lasting_columns(duel)) > 1:
        _plot_values(solution, folder / f"value-map{suffix}")
    _plot_mixes(duel, folder / f"mixes{suffix}")
    for name, key in duel.Stats.declared.items():
        if key.parts:
            _plot_sensitivity(duel, key, folder / f"{name}{suffix}")


def _plot_values(solution: Solution, path: Path) -> None:
    duel = solution.duel
    figure, (panel,) = new_figure(1, f"{duel.names[A]}'s value")
    figure.set_figheight(4.8)
    if duel.meter.fields:
        draw_map(panel, solution.values.T, _life_label(duel, A), _life_label(duel, B), scores=True)
    else:
        draw_map(panel, *_values_over_columns(solution), scores=True)
        panel.set_title("The mean of each cell's positions", fontsize="small")
    save_figure(figure, path)


def _values_over_columns(solution: Solution) -> tuple[Floats, Label, Label]:
    """A map over the first two columns. Each cell is the mean over the positions that fall in it."""
    duel = solution.duel
    across, up = _lasting_columns(duel)[:2]
    cells: dict[tuple[Any, Any], list[float]] = {}
    for position in duel.phases:
        cell = getattr(position, across.name), getattr(position, up.name)
        cells.setdefault(cell, []).append(solution.from_position(position).value)
    xs, ys = sorted({x for x, _ in cells}), sorted({y for _, y in cells})
    values = np.array([[np.mean(cells.get((x, y), np.nan)) for x in xs] for y in ys], dtype=np.float64)
    return values, _column_label(duel, across, xs), _column_label(duel, up, ys)


def _plot_mixes(duel: Duel, path: Path) -> None:
    """A column of panels for each side, and a row for each group of moves."""
    title = (
        "Perfect play against an unhurt foe"
        if duel.meter.fields
        else "Perfect play, all else as at the start"
    )
    figure, panels = new_figure(2 * len(move_groups(duel)), title, columns=2)
    figure.set_figwidth(9)
    for side in (A, B):
        positions, label = _over_life(duel, side) if duel.meter.fields else _over_first_column(duel, side)
        choices = np.array([_choice_shares(duel, side, position) for position in positions])
        draw_move_groups(panels[side::2], duel, by_move(duel, choices), label)
    legend_below(figure, *panels[A::2])
    save_figure(figure, path)


def _over_life(duel: Duel, side: int) -> tuple[list[Position], Label]:
    """The start, with each life that a side can have."""
    meter, positions = duel.meter, []
    counts = list(meter.read(duel.start))
    for life in range(1, duel.life[side] + 1):
        counts[side] = meter.out_at[side] + life
        positions.append(meter.put(duel.start, counts))
    return positions, _life_label(duel, side)


def _over_first_column(duel: Duel, side: int) -> tuple[list[Position], Label]:
    """The start, with each value that the first column can have there."""
    name = _short_names(duel)[side]
    if not _lasting_columns(duel):
        return [duel.start], (name, ["At the start"])
    column = _lasting_columns(duel)[0]
    at_start = {column.name: getattr(duel.start, column.name)}
    positions = sorted(position for position in duel.phases if position._replace(**at_start) == duel.start)
    title, values = _column_label(duel, column, [getattr(position, column.name) for position in positions])
    return positions, (f"{name}, by {title.lower()}", values)


def _choice_shares(duel: Duel, side: int, position: Position) -> Floats:
    """[choice] A side's perfect play in a round that begins here, over any dice that open it."""
    odds = duel.odds
    life_a, life_b, phase = duel.locate_phase(position)
    stages = np.flatnonzero(odds.phase == phase)
    states = (life_b - 1) * odds.stages + stages
    mixes = [row.take(states).dense(odds) for row in equilibrium_of(duel).rows[life_a - 1]]
    return odds.chance[stages] @ script_chances(mixes[side], mixes[1 - side])


def _plot_sensitivity(duel: Duel, key: Key[Any], path: Path) -> None:
    figure, (panel,) = new_figure(1, f"{key.label}: what one step higher is worth")
    for side, name in enumerate(_short_names(duel)):
        gains = sensitivity(duel, side, key.name)
        # Adding 0 turns -0.0 into 0.0.
        points = [round(100 * gain, 6) + 0.0 for gain in gains.values()]
        places = np.arange(len(gains)) + (side - 0.5) * _BAR_WIDTH
        look = {"color": COLOURS[1 + side], "hatch": ("", "//")[side], "label": plain(name)}
        bars = panel.bar(places, points, 0.95 * _BAR_WIDTH, **look)
        panel.bar_label(bars, fmt="%.1f", fontsize="small")
        panel.set_xticks(range(len(gains)), [plain(part.upper()) for part in gains])
    panel.set(ylabel="Points of score", axisbelow=True)
    legend_below(figure, panel)
    save_figure(figure, path)


def _lasting_columns(duel: Duel) -> list[Column]:
    """The fields of a position that carry over from round to round."""
    return [column for column in duel.columns if column.name != duel.drawn]


def _short_names(duel: Duel) -> list[str]:
    return [name[:_LONGEST_NAME] for name in duel.names]


def _life_label(duel: Duel, side: int) -> Label:
    return duel.meter.axis(_short_names(duel), side)


def _column_label(duel: Duel, column: Column, values: list[Any]) -> Label:
    a, b = _short_names(duel)
    return column.label.format(a=a, b=b), [(column.show or column.write)(value) for value in values]
