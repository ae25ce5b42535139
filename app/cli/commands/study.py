"""`touche study`: sweep sheets and rules, or search for a house rule."""

from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules import fields
from ....rules.errors import InputError, located, shown
from ....rules.text import counted
from ..console import print_json, say, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, duel_from
from ..progress import progress_shown

if TYPE_CHECKING:
    from ....experiments.study.plan import Plan
    from ....experiments.study.results import Results
    from ....rules.duel import Duel
    from ....solver.progress import Progress
    from ..reports.study import Summary

# Drawing the plots takes about as long as measuring so many points.
_POINTS_PER_PLOTTING = 50


def study(
    variant: Annotated[
        str,
        typer.Argument(
            metavar="VARIANT", help="A game (see touche games), its FILE.py, or a study's FILE.toml."
        ),
    ],
    a: SheetA = None,
    b: SheetB = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUES",
            help="As in a.hp=5..20, hp=10..40:10 or RULE=true,false. Repeat it.",
        ),
    ] = None,
    aim: Annotated[
        list[str] | None,
        typer.Option(metavar="AIM", help="Search for a house rule: every-move, even, mind-game or length=N."),
    ] = None,
    tries: Annotated[int, typer.Option(metavar="N", min=1, help="The most sets of rules to search.")] = 600,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the results. The same study goes on there.")
    ] = Path("study"),
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=256, help="How many processes. By default, all cores for long work."
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    plots: Annotated[bool, typer.Option(help="Draw the plots.")] = True,
    plot_format: Annotated[str, typer.Option(metavar="png|svg|pdf", help="For the plots.")] = "png",
    game: Annotated[
        Path | None,
        typer.Option(metavar="FILE.py", help="With a study's file: use this game of yours."),
    ] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    as_json: AsJson = False,
) -> None:
    """Sweep sheets and rules, or find the smallest house rule that meets an aim."""
    from ....games.registry import find_game, names_a_file
    from ....sheets.plots import FORMATS
    from ....sheets.study_files import read_study

    with located("--plot-format"):
        suffix = "." + fields.one_of(*(each[1:] for each in FORMATS))(plot_format.lstrip("."))
    in_file = bool(Path(variant).suffix) and not names_a_file(variant)
    if game and not in_file:
        raise InputError("--game: it goes with a study's file. Give the game's file in place of VARIANT.")
    if in_file:
        if any((a, b, rule, rules, hp)):
            raise InputError(f"{variant}: a study's file has its own sheets and rules. Leave out the others.")
        duel, axes = read_study(Path(variant), game and find_game(game))
    else:
        duel, axes = duel_from(variant, a, b, rules, rule, hp), []
    axes += [_read_vary(text) for text in vary or ()]
    if aim and axes:
        raise InputError("--aim: a search chooses what to vary. Leave out --vary and [vary].")
    if aim and (jobs not in (None, 1) or scheduler):
        raise InputError("--aim: a search runs in one process. Leave out --jobs and --scheduler.")
    if aim:
        _search(duel, aim, tries, as_json)
        return
    with progress_shown("Studying") as progress:
        from ....experiments.study.plan import plan_study

        # An error names the study's file only if every axis came from it.
        with located(variant) if in_file and not vary else nullcontext():
            plan = plan_study(duel, axes)
        summary = _sweep(duel, plan, out, jobs, scheduler, suffix if plots else None, progress)
    _report_sweep(duel, plan, out, summary, as_json)


def _read_vary(text: str) -> tuple[str, str]:
    key, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"--vary {shown(text)}: it has no values. Write KEY=VALUES, as in a.hp=5..20")
    return key, values


def _sweep(
    duel: "Duel",
    plan: "Plan",
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    plot_suffix: str | None,
    progress: "Progress",
) -> "Summary":
    from ....experiments.study.duel_charts import plot_duel
    from ....experiments.study.results import open_results
    from ....experiments.study.sweep_charts import plot_sweep
    from ....solver.progress import split
    from ..reports.study import summarise

    measuring, plotting = split(progress, [plan.size, _POINTS_PER_PLOTTING if plot_suffix else 0])
    with open_results(out, plan) as results:
        _measure_missing_points(results, jobs, scheduler, measuring)
        results.write_tables()
        if plot_suffix:
            plot_sweep(results, plot_suffix)
            plotting(1, 2)
            plot_duel(duel, out, plot_suffix)
        return summarise(results.rows())


def _report_sweep(duel: "Duel", plan: "Plan", out: Path, summary: "Summary", as_json: bool) -> None:
    from ....sheets.plots import FORMATS
    from ..reports.study import MOST_SHOWN, print_study

    files = sorted(path for path in out.iterdir() if path.stem == "results" or path.suffix in FORMATS)
    if as_json:
        rows = summary.rows if plan.size <= MOST_SHOWN else None
        print_json(
            {"points": plan.size, "failed": summary.failed, "files": [*map(str, files)], "results": rows},
            duel,
        )
        return
    print_study(duel, plan, summary)
    say(f"In {out}: {', '.join(file.name for file in files)}.")


def _measure_missing_points(
    results: "Results", jobs: int | None, scheduler: str | None, progress: "Progress"
) -> None:
    from ....experiments.study.cluster import WorkersError
    from ....experiments.study.running import RESUME, run_points

    plan, done = results.plan, results.done
    shape = f" ({plan.shape})" if plan.axes else ""
    resumed = f"; {done:,} done already" if done else ""
    warn(f"This study has {counted(plan.size, 'point')}{shape}{resumed}.")
    progress(done, plan.size)
    if done == plan.size:
        return
    batches = run_points(plan, results.missing(), plan.size - done, jobs, scheduler)
    try:
        with closing(batches):
            for rows in batches:
                results.add(rows)
                done += len(rows)
                progress(done, plan.size)
    except WorkersError as error:
        raise InputError(f"{error} {RESUME}") from None
    except KeyboardInterrupt:
        warn(f"Stopped at {done:,} of {plan.size:,}. {RESUME}")
        raise


def _search(duel: "Duel", aims: list[str], tries: int, as_json: bool) -> None:
    with progress_shown("Searching") as progress:
        from ....experiments.study.search import propose, read_aim
        from ..reports.study import print_proposal

        found = propose(duel, [read_aim(aim) for aim in aims], tries, progress)
    if as_json:
        print_json(found._asdict(), duel)
    else:
        print_proposal(duel, found)
