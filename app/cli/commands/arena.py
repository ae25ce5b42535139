"""`touche arena`: agents against each other."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ..console import print_json, warn
from ..options import Agents, AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from
from ..progress import progress_shown


def arena(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    agents: Agents = None,
    duels: Annotated[
        int,
        typer.Option(metavar="N", min=2, max=10**7, help="How many to roll for a pair that must be sampled."),
    ] = 200,
    series: Annotated[
        int, typer.Option(metavar="N", help="An agent that learns keeps its memory for so many duels.")
    ] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="For those rolls.")] = 0,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw which agents survive, as .png, .svg or .pdf.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other in both seats, and rank them."""
    from ....experiments.arena.entrants import bundled_agents
    from ....experiments.arena.tournament import hold_tournament
    from ....sheets.plots import check_plot_path
    from ..reports.arena import print_tournament, tournament_json

    duel = duel_from(variant, a, b, rules, rule, hp)
    agents = agents or bundled_agents(duel.variant)
    if plot:
        check_plot_path(plot)
    # Whatever a user's agent prints must not spoil the report.
    with redirect_stdout(sys.stderr), progress_shown("Playing") as progress:
        tournament = hold_tournament(duel, agents, duels=duels, series=series, seed=seed, progress=progress)
    for number, failure in tournament.failures.items():
        warn(f"{tournament.agents[number]} failed, and is left out: {failure}")
    if plot:
        tournament.plot_survival(path=plot)
    if as_json:
        print_json(tournament_json(tournament), duel, seed)
    else:
        print_tournament(duel, tournament)
