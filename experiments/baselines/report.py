"""The baselines' table and plot."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from scipy import stats

from ...sheets.plots import COLOURS, LINES, new_figure, save_figure
from .protocol import DUELS, LEARNERS
from .results import Measured, Results

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A `mean` over seeds, and half the width of its confidence interval. One seed gives no `margin`."""

    mean: float
    margin: float | None

    def __str__(self) -> str:
        return f"{self.mean:.2f}" if self.margin is None else f"{self.mean:.2f} ± {self.margin:.2f}"


def estimate(figures: Sequence[float]) -> Estimate:
    """The mean of one figure from each seed, with Student's interval."""
    count = len(figures)
    if count == 1:
        return Estimate(figures[0], None)
    quantile = float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1))
    return Estimate(fmean(figures), quantile * stdev(figures) / count**0.5)


def table(results: Results) -> str:
    """A Markdown table with a row for each duel and learner that has runs."""
    lines = [
        "| Duel | Learner | Last | Best checkpoint | Thousand steps | Seconds | Seeds |",
        "|---|---|--:|--:|--:|--:|--:|",
    ]
    for duel, by_learner in _grouped(results).items():
        for learner, runs in by_learner.items():
            cells = (
                duel.title(),
                f"`{learner}`",
                estimate([run.last.points for run in runs]),
                estimate([run.best.points for run in runs]),
                f"{fmean(run.last.steps for run in runs) / 1000:,.0f}",
                f"{fmean(run.last.seconds for run in runs):.1f}",
                len(runs),
            )
            lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def draw_curves(results: Results, path: Path) -> None:
    """Draw each learner's curve at `path`. There must be a run. Raises InputError if it cannot be written."""
    grouped = _grouped(results)
    title = "Exploitability: the mean over the seeds, and their range"
    figure, panels = new_figure(len(grouped), title)
    lines = {}
    for panel, (duel, by_learner) in zip(panels, grouped.items(), strict=True):
        for learner, runs in by_learner.items():
            place = LEARNERS.index(learner)
            seconds, points = _on_one_clock(runs)
            style = {"linestyle": LINES[place], "color": COLOURS[place]}
            (lines[learner],) = panel.semilogy(seconds, points.mean(axis=0), **style)
            panel.fill_between(seconds, points.min(axis=0), points.max(axis=0), alpha=0.15, lw=0, **style)
        panel.set(title=duel.title(), xlabel="Processor seconds", ylabel="Points")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.yaxis.set_minor_formatter(_minor_label)
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=3, frameon=False)
    save_figure(figure, path)


def _minor_label(value: float, _place: int) -> str:
    """Of a logarithmic axis, label only the twos and the fives."""
    return f"{value:g}" if f"{value:.0e}"[0] in "25" else ""


def _on_one_clock(runs: Sequence[Measured]) -> tuple[np.ndarray, np.ndarray]:
    """The mean time of each checkpoint, and [run, checkpoint] its points."""
    # A very short run may have fewer checkpoints than the others.
    by_checkpoint = list(zip(*(run.curve for run in runs), strict=False))
    seconds = [fmean(each.seconds for each in checkpoints) for checkpoints in by_checkpoint]
    points = [[each.points for each in checkpoints] for checkpoints in by_checkpoint]
    return np.array(seconds), np.array(points).T


def _grouped(results: Results) -> dict[str, dict[str, list[Measured]]]:
    grouped = {
        duel: {learner: runs for learner in LEARNERS if (runs := results.of(duel, learner))} for duel in DUELS
    }
    return {duel: by_learner for duel, by_learner in grouped.items() if by_learner}
