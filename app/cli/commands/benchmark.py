"""`touche benchmark`: our speed against a peer's, on this machine."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules import fields
from ....rules.errors import InputError, located
from ..console import print_json, say, warn
from ..options import AsJson

if TYPE_CHECKING:
    from ....experiments.benchmarks import Row

MAX_REPEATS = 100


def benchmark(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="The benchmarks to run, such as solver. By default, all."),
    ] = None,
    repeats: Annotated[int, typer.Option(metavar="N", help="How many times to time each row.")] = 5,
    quick: Annotated[
        bool, typer.Option("--quick", help="Use tiny sizes, only to see that the benchmarks run.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure speed against the usual tools for the same work."""
    from ....experiments.benchmarks import BENCHMARKS, Settings

    with located("--repeats"):
        settings = Settings(fields.whole(1, MAX_REPEATS)(repeats), quick)
    with located("benchmark"):
        chosen = dict.fromkeys(map(fields.one_of(*BENCHMARKS), names or BENCHMARKS))
    skipped = {name: mend for name in chosen if (mend := BENCHMARKS[name].missing())}
    for name, mend in skipped.items():
        if names:
            raise InputError(f"{name}: {mend}")
        warn(f"Skipping {name}: {mend}")

    rows: list[tuple[str, Row]] = []
    for name in chosen:
        if name not in skipped:
            warn(f"Measuring {name}...")
            rows += [(name, row) for row in BENCHMARKS[name].run(settings)]
    if as_json:
        results = [{"benchmark": name, **asdict(row)} for name, row in rows]
        print_json({**asdict(settings), "rows": results, "skipped": skipped})
        return
    say("\n\n".join(_described(row) for _, row in rows))
    if quick:
        say("\nWith --quick the sizes are too small for these figures to mean anything.")


def _described(row: "Row") -> str:
    ratio = f"Ratio {_figure(row.ratio)}, spread {' to '.join(map(_figure, row.spread))}"
    if row.target is not None:
        ratio += f"; target {_figure(row.target)} {'met' if row.ratio >= row.target else 'missed'}"
    rates = f"{_figure(row.rate)} {row.unit}, against {_figure(row.peer_rate)} for {row.peer}"
    return f"{row.work}\n  {rates}\n  {ratio}"


def _figure(number: float) -> str:
    """To three significant digits, which is more than timings hold."""
    return f"{float(f'{number:.3g}'):,.12g}"
