"""A study's plots: of its sweep, and of the duel that it starts from."""

from pathlib import Path
from typing import Any

import numpy as np

from ...agents.basic import Nash
from ...games.duelist.abilities import ABILITIES
from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.position import A, B
from ...sheets.plots import COLOURS, LINES, new_figure, plain, save_figure
from ...solver.solution import solve
from .drawing import draw_map, draw_shares, label_axis, legend_below
from .measures import by_move, moves_of, sensitivity
from .plan import spelled
from .results import Results

_MOST_AXES = 4
_MAPS = {
    "value": "A's value",
    "length": "Mean length",
    "mixed": "Share that needs a mix",
    "skill": "Skill against dice",
}
_CURVES = ("value", "mixed", "skill")


def plot_sweep(results: Results) -> None:
    """Along each axis, and over the first two, as means over all the others."""
    plan, moves = results.plan, moves_of(results.plan.duel({}))
    axes = [(n, key, values) for n, (key, values) in enumerate(plan.axes.items()) if len(values) > 1]
    varied, axes = len(axes), axes[:_MOST_AXES]
    if not axes:
        return
    # Each has a count, and then the sums of the maps' measures and of the moves' uses.
    sums = [np.zeros((len(values), 1 + len(_MAPS) + len(moves))) for _, _, values in axes]
    grid = np.zeros((*(len(values) for _, _, values in axes[:2]), 1 + len(_MAPS)))
    for row in results.rows():
        if "error" not in row:
            uses = ((row[f"use_a_{move}"] + row[f"use_b_{move}"]) / 2 for move in moves)
            figures, places = np.array([1, *map(row.get, _MAPS), *uses], float), plan.places(row["point"])
            for table, (n, _, _) in zip(sums, axes, strict=True):
                table[places[n]] += figures
            grid[tuple(places[n] for n, _, _ in axes[:2])] += figures[: grid.shape[-1]]
    labels = [(key, [*map(spelled, values)]) for _, key, values in axes]
    _plot_axes(labels, [*map(_means, sums)], moves, results.folder / "sweep.png")
    if len(axes) > 1:
        figure, panels = new_figure(len(_MAPS), "Means over the other settings" * (varied > 2), columns=2)
        figure.set_size_inches(10, 7.5)
        for panel, title, values in zip(panels, _MAPS.values(), _means(grid).T, strict=True):
            draw_map(panel, values, *labels[:2])
            panel.set(title=title)
        save_figure(figure, results.folder / "sweep-map.png")


def _means(sums: Floats) -> Floats:
    return sums[..., 1:] / np.where(sums[..., :1] > 0, sums[..., :1], np.nan)


def _plot_axes(
    labels: list[tuple[str, list[str]]], means: list[Floats], moves: tuple[str, ...], path: Path
) -> None:
    figure, panels = new_figure(
        2 * len(labels), "Means over the other settings" * (len(labels) > 1), columns=2
    )
    figure.set_figwidth(10)
    for label, table, left, right in zip(labels, means, panels[::2], panels[1::2], strict=True):
        for key, colour, line, marker in zip(_CURVES, COLOURS, LINES, "os^", strict=False):
            curve = table[:, [*_MAPS].index(key)]
            left.plot(curve, line, color=colour, marker=marker * (len(curve) < 25), label=_MAPS[key])
        left.set(ylim=(-0.03, 1.03), ylabel="Score or share")
        label_axis(left.xaxis, *label)
        draw_shares(right, table[:, len(_MAPS) :], moves, label)
    legend_below(figure, panels[0], panels[1])
    save_figure(figure, path)


def plot_duel(duel: Duel, folder: Path) -> None:
    solution = solve(duel)  # held, so that the other plots solve it no more
    figure, (panel,) = new_figure(1, f"{duel.names[A]}'s value")
    figure.set_figheight(4.8)
    draw_map(panel, solution.values.T, _life(duel, A), _life(duel, B), scores=True)
    save_figure(figure, folder / "value-map.png")

    figure, panels = new_figure(2, "Perfect play against an unhurt foe")
    figure.set_figwidth(9)
    for side, panel in enumerate(panels):
        draw_shares(panel, _uses_over_life(duel, side), moves_of(duel), _life(duel, side))
    legend_below(figure, panels[0])
    save_figure(figure, folder / "mixes.png")
    if duel.guesses:
        _plot_abilities(duel, folder / "abilities.png")


def _plot_abilities(duel: Duel, path: Path) -> None:
    figure, (panel,) = new_figure(1, "What a modifier one higher is worth")
    for side, name in enumerate(duel.names):
        gains = [round(100 * gain, 6) + 0.0 for gain in sensitivity(duel, side).values()]
        places, look = np.arange(len(gains)) + 0.4 * side - 0.2, {"color": COLOURS[1 + side]}
        bars = panel.bar(places, gains, 0.38, hatch="//" * side, label=plain(name[:40]), **look)
        panel.bar_label(bars, fmt="%.1f", fontsize="small")
    panel.set_xticks(range(len(ABILITIES)), [key.upper() for key in ABILITIES])
    panel.set(ylabel="Points of score", axisbelow=True)
    legend_below(figure, panel)
    save_figure(figure, path)


def _life(duel: Duel, side: int) -> tuple[str, list[Any]]:
    what = "bouts from defeat" if duel.meter.unit == "bouts" else f"{duel.meter.unit} left"
    return f"{duel.names[side][:40]}: {what}", [
        *range(duel.meter.out_at[side] + 1, duel.meter.full[side] + 1)
    ]


def _uses_over_life(duel: Duel, side: int) -> Floats:
    """[life, move]"""
    odds, player, uses = duel.odds, Nash(duel, side), []
    stages = np.flatnonzero(odds.phase == 0)
    for life in range(1, duel.life[side] + 1):
        life_a, life_b = (life, duel.life[B]) if side == A else (duel.life[A], life)
        mixes = player.row(life_a).take((life_b - 1) * odds.stages + stages).dense(odds)[:, 0]
        uses.append(by_move(duel, odds.chance[stages] @ mixes))
    return np.array(uses)
