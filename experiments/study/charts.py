"""A study's plots: of its sweep, and of the duel that it starts from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...agents.basic import Nash
from ...rules.duel import Duel
from ...rules.position import SIDES, A, B
from ...rules.sheet import ABILITIES, modifier
from ...sheets.plots import COLOURS, LINES, new_figure, plain, save_figure
from ...solver.solution import solve
from .measures import by_move, moves_of
from .results import Results

_MOST_AXES = 4
_MOST_TICKS = 12


def plot_sweep(results: Results) -> None:
    """Along each axis, and over the first two, as means over all the others."""
    plan, moves = results.plan, moves_of(results.plan.duel({}))
    axes = [(n, key, values) for n, (key, values) in enumerate(plan.axes.items()) if len(values) > 1][
        :_MOST_AXES
    ]
    if not axes:
        return
    sums = [np.zeros((len(values), 4 + len(moves))) for _, _, values in axes]
    grid = np.zeros((*(len(values) for _, _, values in axes[:2]), 2))
    for row in results.rows():
        if "error" not in row:
            uses = ((row[f"use_a_{move}"] + row[f"use_b_{move}"]) / 2 for move in moves)
            figures, places = [1, row["value"], row["mixed"], row["skill"], *uses], plan.places(row["point"])
            for table, (n, _, _) in zip(sums, axes, strict=True):
                table[places[n]] += figures
            grid[tuple(places[n] for n, _, _ in axes[:2])] += figures[:2]
    figure, panels = new_figure(2 * len(axes), "Means over the other settings" * (len(axes) > 1), columns=2)
    for (_, key, values), table, left, right in zip(axes, sums, panels[::2], panels[1::2], strict=True):
        means = _mean(table[:, 1:], table[:, :1]).T
        _lines(left, dict(zip(("Value", "Mixed", "Skill"), means[:3], strict=True)))
        _lines(right, {move.title(): uses for move, uses in zip(moves, means[3:], strict=True)})
        right.set(ylabel="Use")
        for panel in (left, right):
            _label(panel.xaxis, key, values)
    save_figure(figure, results.folder / "sweep.png")
    if len(axes) > 1:
        figure, (panel,) = new_figure(1, "A's value")
        _heat(figure, panel, _mean(grid[..., 1], grid[..., 0]))
        _label(panel.yaxis, *axes[0][1:])
        _label(panel.xaxis, *axes[1][1:])
        save_figure(figure, results.folder / "sweep-map.png")


def plot_duel(duel: Duel, folder: Path) -> None:
    solution, (a, b) = solve(duel), map(plain, duel.names)
    figure, (panel,) = new_figure(1, f"{duel.names[A]}'s value")
    _heat(figure, panel, solution.values)
    for side, axis in ((A, panel.yaxis), (B, panel.xaxis)):
        _label(
            axis,
            f"{duel.names[side]}: {duel.unit} left",
            [*range(duel.out_at[side] + 1, duel.start.hp[side] + 1)],
        )
    save_figure(figure, folder / "value-map.png")

    figure, panels = new_figure(2, "Use of each move, against a fresh foe", sharey=True)
    for side, panel in enumerate(panels):
        hp, uses = _uses_over_life(duel, side)
        _lines(panel, {move.title(): use for move, use in zip(moves_of(duel), uses.T, strict=True)})
        _label(panel.xaxis, f"{duel.names[side]}: {duel.unit} left", hp)
    save_figure(figure, folder / "mixes.png")
    if duel.guesses:
        figure, (panel,) = new_figure(1, "What one more point of modifier is worth")
        for side, name in enumerate((a, b)):
            places = np.arange(len(ABILITIES)) + 0.4 * side - 0.2
            gains = [100 * gain for gain in sensitivity(duel, side).values()]
            panel.bar(places, gains, 0.38, color=COLOURS[1 + side], hatch="//" * side, label=f" {name}")
        panel.set(
            xticks=range(len(ABILITIES)),
            xticklabels=[key.upper() for key in ABILITIES],
            ylabel="Points of score",
        )
        panel.legend(frameon=False)
        save_figure(figure, folder / "abilities.png")


def sensitivity(duel: Duel, side: int) -> dict[str, float]:
    """What a side gains from a modifier one higher; or if it has the highest, loses from one lower."""
    sheet, value, gains = duel.sheets[side], solve(duel).value, {}
    for ability in ABILITIES:
        scores = {modifier(score): score for score in range(1, 26)}
        step = 1 if sheet.modifier(ability) + 1 in scores else -1
        abilities = {key: getattr(sheet.abilities, key) for key in ABILITIES} | {
            ability: scores[sheet.modifier(ability) + step]
        }
        changed = replace(duel, **{SIDES[side]: replace(sheet, abilities=abilities)})  # pyright: ignore[reportArgumentType]
        gains[ability] = (solve(changed).value - value) * step * (1 - 2 * side)
    return gains


def _uses_over_life(duel: Duel, side: int) -> tuple[list[int], Any]:
    odds, player, uses = duel.odds, Nash(duel, side), []
    stages = np.flatnonzero(odds.phase == 0)
    for life in range(1, duel.life[side] + 1):
        life_a, life_b = (life, duel.life[B]) if side == A else (duel.life[A], life)
        mixes = player.row(life_a).take((life_b - 1) * odds.stages + stages).dense(odds)[:, 0]
        uses.append(by_move(duel, odds.chance[stages] @ mixes))
    return [*range(duel.out_at[side] + 1, duel.start.hp[side] + 1)], np.array(uses)


def _mean(sums: Any, counts: Any) -> Any:
    return sums / np.where(counts > 0, counts, np.nan)


def _lines(panel: Any, curves: dict[str, Any]) -> None:
    for (label, curve), colour, line in zip(curves.items(), COLOURS, LINES, strict=False):
        panel.plot(curve, line, color=colour, marker="." if len(curve) < 25 else None, label=plain(label))
    panel.legend(frameon=False, fontsize="small", ncols=2)


def _heat(figure: Any, panel: Any, values: Any) -> None:
    panel.grid(False)
    figure.colorbar(panel.imshow(values, origin="lower", aspect="auto", cmap="cividis"))


def _label(axis: Any, key: str, values: list[Any]) -> None:
    places = range(0, len(values), -(-len(values) // _MOST_TICKS))
    axis.set_ticks(places, [plain(str(values[place]))[:14] for place in places])
    axis.set_label_text(plain(key))
