"""Measure the baselines of the benchmark, and make their table and plot."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...rules import fields
from ...rules.errors import InputError, located
from ...sheets.plots import check_plot_path
from .protocol import DUELS, LEARNERS, SECONDS, SEEDS
from .report import draw_curves, table
from .results import PUBLISHED, Results
from .running import measure

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _chosen(flag: str, given: list[str] | None, known: tuple[str, ...]) -> list[str]:
    with located(flag):
        return [fields.one_of(*known)(each) for each in given or known]


@app.command()
def run(
    results: Annotated[Path, typer.Argument(help="A JSON file. If it has runs, the rest are added.")],
    game: Annotated[list[str] | None, typer.Option(help=f"{' or '.join(DUELS)}; by default both.")] = None,
    learner: Annotated[list[str] | None, typer.Option(help=f"{', '.join(LEARNERS)}; by default all.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=1000)] = SEEDS,
    seconds: Annotated[float, typer.Option(help="Processor time for each run.")] = SECONDS,
) -> None:
    """Train each learner for the same processor time. Stop it at will, and run it again to go on."""
    duels, learners = _chosen("--game", game, tuple(DUELS)), _chosen("--learner", learner, LEARNERS)
    with located("--seconds"):
        seconds = fields.number(0.01, 10**6)(seconds)
    for each in measure(results, duels, learners, seeds, seconds):
        print(
            f"{each.duel} {each.learner}, seed {each.seed}: last {each.last.points:.2f}, "
            f"best {each.best.points:.2f}, {each.last.steps:,} steps in {each.last.seconds:.1f} s",
            file=sys.stderr,
            flush=True,
        )


@app.command()
def report(
    results: Annotated[
        Path, typer.Argument(help="By default, the published ones.", show_default=False)
    ] = PUBLISHED,
    plot: Annotated[Path | None, typer.Option(help="Draw the curves in this PNG, SVG or PDF.")] = None,
) -> None:
    """Print the table of a file of results, in points given away, with 95% confidence intervals."""
    if plot:
        check_plot_path(plot)
    measured = Results.load(results)
    if not measured.runs:
        raise InputError(f"{results}: it has no runs yet. Measure some with the command run.")
    print(table(measured))
    if plot:
        draw_curves(measured, plot)


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
