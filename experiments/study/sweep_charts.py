"""The plots of a study's sweep: along each axis, and over the first two."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Floats
from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from .axes import spelled
from .drawing import Label, draw_map, draw_move_groups, label_axis, legend_below
from .measures import mean_uses
from .moves import move_groups, moves_of
from .results import Results

_MOST_AXES = 4
_MOST_MARKERS = 24
_OVER_THE_OTHERS = "Means over the other settings"
_TITLES = {
    "value": "A's value",
    "length": "Mean length",
    "mixed": "Share that needs a mix",
    "skill": "Skill against dice",
}
# The measures that lie between 0 and 1, and so can share a panel, each with its marker.
_CURVES = {"value": "o", "mixed": "s", "skill": "^"}


def plot_sweep(results: Results, suffix: str) -> None:
    """Write sweep and sweep-map, as files with this `suffix`, if the finished study has the axes for them."""
    plan = results.plan
    labels = [(name, [spelled(value) for value in values]) for name, values in plan.axes.items()]
    varied = [number for number, (_, values) in enumerate(labels) if len(values) > 1]
    if not varied:
        return
    drawn = varied[:_MOST_AXES]
    *curves, grid = _means(results, [*([axis] for axis in drawn), varied[:2]])
    _plot_curves(plan.duel({}), [labels[axis] for axis in drawn], curves, results.folder / f"sweep{suffix}")
    if len(varied) > 1:
        title = _OVER_THE_OTHERS if len(varied) > 2 else ""
        _plot_maps(grid, labels[varied[0]], labels[varied[1]], title, results.folder / f"sweep-map{suffix}")


def _means(results: Results, axis_sets: Sequence[Sequence[int]]) -> list[Floats]:
    """For each set of axes, the mean figures at each of its places, over the points that did not fail.

    The last axis of each array holds the measures of `_TITLES`, and then each move's use.
    """
    plan = results.plan
    moves = moves_of(plan.duel({}))
    lengths = [len(values) for values in plan.axes.values()]
    counts = [np.zeros([*(lengths[axis] for axis in axes), 1]) for axes in axis_sets]
    sums = [count.repeat(len(_TITLES) + len(moves), axis=-1) for count in counts]
    for row in results.rows():
        if "error" in row:
            continue
        # An endless length is None, which becomes NaN here.
        figures = np.array([*(row[name] for name in _TITLES), *mean_uses(row, moves)], dtype=float)
        places = plan.places(row["point"])
        for axes, total, count in zip(axis_sets, sums, counts, strict=True):
            place = tuple(places[axis] for axis in axes)
            total[place] += figures
            count[place] += 1
    return [total / np.where(count > 0, count, np.nan) for total, count in zip(sums, counts, strict=True)]


def _plot_curves(duel: Duel, labels: list[Label], means: list[Floats], path: Path) -> None:
    """A row of panels for each axis: the measures, and then each group of moves."""
    columns = 1 + len(move_groups(duel))
    title = _OVER_THE_OTHERS if len(labels) > 1 else ""
    figure, panels = new_figure(columns * len(labels), title, columns=columns)
    figure.set_figwidth(2 + 4 * columns)
    for row, (label, figures) in enumerate(zip(labels, means, strict=True)):
        left, *others = panels[row * columns : (row + 1) * columns]
        for (name, marker), colour, line in zip(_CURVES.items(), COLOURS, LINES, strict=False):
            curve = figures[:, list(_TITLES).index(name)]
            marker = marker if len(curve) <= _MOST_MARKERS else ""
            left.plot(curve, line, color=colour, marker=marker, label=_TITLES[name])
        left.set(ylim=(-0.03, 1.03), ylabel="Score or share")
        label_axis(left.xaxis, *label)
        draw_move_groups(others, duel, figures[:, len(_TITLES) :], label)
    legend_below(figure, *panels[:columns])
    save_figure(figure, path)


def _plot_maps(means: Floats, across: Label, up: Label, title: str, path: Path) -> None:
    figure, panels = new_figure(len(_TITLES), title, columns=2)
    figure.set_size_inches(10, 7.5)
    for number, (panel, measure) in enumerate(zip(panels, _TITLES.values(), strict=True)):
        draw_map(panel, means[:, :, number].T, across, up)
        panel.set(title=measure)
    save_figure(figure, path)
