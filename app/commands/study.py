"""`touche study`: sweep sheets and rules, or search for a house rule."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...rules.errors import InputError, shown
from ..console import print_json, print_table, say, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, duel_from
from ..progress import progress_shown
from ..words import ROUNDS, counted, heading, percent

if TYPE_CHECKING:
    from ...experiments.study.plan import Plan
    from ...rules.duel import Duel

_MOST_SHOWN = 24
_WORTH_WORKERS = 60


def study(
    variant: Annotated[
        str, typer.Argument(metavar="VARIANT", help="flurry, duelist, or a study's FILE.toml.")
    ],
    a: SheetA = None,
    b: SheetB = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUES", help="As in a.bth=0..10, hp=10..40:10 or naturals=true,false. Repeat it."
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
        int | None, typer.Option(metavar="N", min=1, max=256, help="By default, all cores.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    plots: Annotated[bool, typer.Option(help="Draw the plots.")] = True,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    as_json: AsJson = False,
) -> None:
    """Sweep sheets and rules, or find the smallest house rule that meets an aim."""
    from ...experiments.study.plan import plan_study
    from ...sheets.study_files import read_study

    if variant.lower().endswith(".toml"):
        if any((a, b, rule, rules, hp)):
            raise InputError(f"{variant}: a study's file has its own sheets and rules. Leave out the others.")
        duel, axes = read_study(Path(variant))
    else:
        duel, axes = duel_from(variant, a, b, rules, rule, hp), []
    for text in vary or ():
        if "=" not in text:
            raise InputError(f"--vary {shown(text)}: it has no values. Write KEY=VALUES, as in a.hp=5..20")
        axes.append((text.partition("=")[0], text.partition("=")[2]))
    if aim and axes:
        raise InputError("--aim: a search chooses what to vary. Leave out --vary.")
    if aim:
        _search(duel, aim, tries, as_json)
    else:
        _sweep(duel, plan_study(duel, axes), out, jobs, scheduler, plots, as_json)


def _sweep(
    duel: "Duel", plan: "Plan", out: Path, jobs: int | None, scheduler: str | None, plots: bool, as_json: bool
) -> None:
    from ...experiments.study.charts import plot_duel, plot_sweep
    from ...experiments.study.results import open_results
    from ...experiments.study.running import run_points
    from ...solver.compiled import usable_cores

    with open_results(out, plan) as results:
        done, shape = results.done, " x ".join(f"{len(values)} of {key}" for key, values in plan.axes.items())
        details = f" ({shape})" * bool(shape) + f"; {done:,} are done" * bool(done)
        warn(f"This study has {counted(plan.size, 'point')}{details}.")
        jobs = jobs or (usable_cores() if plan.size - done > _WORTH_WORKERS else 1)
        with progress_shown("Studying") as progress:
            for rows in run_points(plan, results.missing(), jobs, scheduler) if done < plan.size else ():
                results.add(rows)
                progress(done := done + len(rows), plan.size)
        results.write_tables()
        if plots:
            plot_sweep(results)
            plot_duel(duel, out)
        failed = sum("error" in row for row in results.rows())
        listed = list(results.rows()) if plan.size <= _MOST_SHOWN else None
    files = sorted(
        str(path) for path in out.iterdir() if path.name.startswith("results.") or path.suffix == ".png"
    )
    if as_json:
        print_json({"points": plan.size, "failed": failed, "files": files, "results": listed})
        return
    say(heading(duel))
    if listed:
        rows = [[*(str(row[key]) for key in plan.axes), *_cells(row)] for row in listed]
        print_table([*plan.axes, "Value", "Length", "Mixed", "Skill"], rows, left=len(plan.axes))
    if failed:
        say(f"{counted(failed, 'point')} could not be solved; the column `error` says why.")
    say(f"Wrote {', '.join(Path(file).name for file in files)} in {out}.")


def _cells(row: dict[str, Any]) -> list[str]:
    if "error" in row:
        return ["error", "", "", ""]
    length = "endless" if row["length"] is None else f"{row['length']:.1f}"
    return [f"{row['value']:.3f}", length, percent(row["mixed"], 0), f"{row['skill']:.3f}"]


def _search(duel: "Duel", aims: list[str], tries: int, as_json: bool) -> None:
    from ...experiments.study.measures import moves_of
    from ...experiments.study.search import propose, read_aim

    with progress_shown("Searching") as progress:
        found = propose(duel, [read_aim(aim) for aim in aims], tries, progress)
    if as_json:
        print_json(found._asdict())
        return
    flags = " ".join(f"--rule {key}={str(value).lower()}" for key, value in found.rules.items())
    say(heading(duel))
    if found.met:
        say(f"The smallest change that does it: {flags}" if flags else "These rules do it already.")
    else:
        say(f"None of the {found.tried:,} sets of rules tried does it. The nearest: {flags or 'no change'}")
    value, length, mixed, _ = _cells(found.measures)
    shares = {move: sum(found.measures[f"use_{side}_{move}"] for side in "ab") / 2 for move in moves_of(duel)}
    uses = (f"{move.title()} {percent(share, 0)}" for move, share in shares.items())
    say(f"Value {value}; length in {ROUNDS[duel.variant]}s {length}; mixed {mixed}. Use: {', '.join(uses)}.")
