"""A study's results in memory, as `touche.study` gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown, suggestion
from ...rules.odds import Floats
from ...rules.text import counted, listed
from ...sheets.plots import COLOURS, PlotPath, plain, single_plot
from .axes import read_axis, spelled
from .drawing import Label, draw_map, label_axis
from .measures import Row
from .plan import Plan

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What was measured at each point of a study.

    Attributes:
        duel: The duel that it starts from.
        axes: The values of each key that was varied.
        records: A flat dict for each point, all with the same keys: its number, its settings and its
            measures. If any point failed there is an "error" too, and that point's measures are None.
    """

    duel: Duel
    axes: dict[str, list[Any]]
    records: list[Row]

    @classmethod
    def of(cls, duel: Duel, plan: Plan, rows: Sequence[Row]) -> "Study":
        """The study `plan` of `duel`, from a row for each of its points, in any order."""
        # Rows that failed are read last, so that "error" is the last column.
        blank = {key: None for row in sorted(rows, key=lambda row: "error" in row) for key in row}
        records = []
        for row in sorted(rows, key=lambda row: row["point"]):
            records.append({"point": None, **plan.settings(row["point"]), **blank, **row})
        return cls(duel, plan.axes, records)

    def __repr__(self) -> str:
        values = [record["value"] for record in self.records if record["value"] is not None]
        over = f" over {listed(list(self.axes))}" if self.axes else ""
        failed = f", {lost:,} failed" if (lost := len(self.records) - len(values)) else ""
        points = counted(len(self.records), "point")
        span = f"value {min(values):.3f} to {max(values):.3f}"
        return f"<Study of {self.duel.variant}: {points}{over}{failed}, {span}>"

    def plot(
        self,
        measure: str = "value",
        over: str | Sequence[str] | None = None,
        *,
        ax: "Axes | None" = None,
        path: PlotPath = None,
    ) -> "Axes":
        """Draw a measure as a curve over one varied key, or as a map over two. It is the mean over the rest.

        Args:
            measure: A key of the records that holds numbers.
            over: One or two of the varied keys. By default, the first two that have several values.
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure.

        Returns:
            The axes.

        Raises:
            InputError: There is no such measure or varied key, or the file cannot be written.
        """
        with located("over"):
            names = self._axes_named(over)
        means = self._means(measure, names)
        labels: list[Label] = [(name, [spelled(value) for value in self.axes[name]]) for name in names]
        is_mean = means.size < len(self.records)
        what = plain(f"{measure}, as a mean over the other settings" if is_mean else measure)
        with single_plot(self.duel.words.heading(), ax, path) as panel:
            if len(names) == 2:
                draw_map(panel, means.T, *labels, scores=measure == "value")
                panel.set(title=what)
                return panel
            values = self.axes[names[0]]
            if all(type(value) is int for value in values):
                panel.plot(sorted(values), means[np.argsort(values)], color=COLOURS[1], marker=".")
                panel.xaxis.get_major_locator().set_params(integer=True)
                panel.set(xlabel=plain(names[0]))
            else:
                panel.plot(means, "o", color=COLOURS[1])
                label_axis(panel.xaxis, *labels[0])
            panel.set(ylabel=what)
            return panel

    def _axes_named(self, over: str | Sequence[str] | None) -> list[str]:
        if not self.axes:
            raise InputError("this study varies nothing. Give it a vary, or read its records.")
        if over is None:
            return [name for name, values in self.axes.items() if len(values) > 1][:2] or [*self.axes][:1]
        names = [
            read_axis(type(self.duel), name).name for name in ([over] if isinstance(over, str) else over)
        ]
        if not 1 <= len(set(names)) == len(names) <= 2 or not set(names) <= set(self.axes):
            raise InputError(f"give one or two of the varied keys: {', '.join(self.axes)}.")
        return names

    def _means(self, measure: str, names: Sequence[str]) -> Floats:
        """[value of each named axis] The mean of a measure, over the points that have it."""
        numeric = [
            key
            for key in self.records[0]
            if all(isinstance(record[key], Real | None) for record in self.records)
        ]
        if measure not in numeric:
            raise InputError(
                f"measure: {shown(measure)} is no column of numbers. {suggestion(measure, numeric)}"
            )
        # None becomes NaN here. The records are in the order of the points, so they fold into the grid.
        grid = np.array([record[measure] for record in self.records], dtype=float)
        grid = grid.reshape([len(values) for values in self.axes.values()])
        grid = np.moveaxis(grid, [list(self.axes).index(name) for name in names], range(len(names)))
        grid = grid.reshape(*grid.shape[: len(names)], -1)
        counts = np.isfinite(grid).sum(axis=-1)
        return np.nansum(grid, axis=-1) / np.where(counts > 0, counts, np.nan)
