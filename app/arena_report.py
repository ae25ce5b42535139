"""A tournament as text, as JSON and as a plot."""

from pathlib import Path
from typing import Any

from ..experiments.arena.tournament import Tournament
from ..rules.duel import Duel
from ..sheets.plots import COLOURS, LINES, new_figure, plain, save_figure
from .console import print_table, say
from .words import heading, percent

_COLUMNS = 6


def tournament_json(held: Tournament) -> dict[str, Any]:
    standing, alive = held.standing, held.survivors
    figures = {"rating": standing.ratings, "weight": standing.weights, "survival": standing.survival}
    return {
        "agents": list(held.agents),
        "scores": held.scores.tolist(),
        "errors": held.errors.tolist(),
        "floors": held.floors.tolist(),
        "floors_exact": list(held.exact),
        "ranking": [
            {
                "agent": held.agents[alive[place]],
                "index": alive[place],
                **{k: float(v[place]) for k, v in figures.items()},
            }
            for place in held.ranking
        ],
        "meta_gap": standing.gap,
        "variance_cut": held.variance_cut,
        "failures": [
            {"agent": held.agents[n], "index": n, "error": error} for n, error in held.failures.items()
        ],
    }


def print_tournament(duel: Duel, held: Tournament) -> None:
    standing, order = held.standing, [held.survivors[place] for place in held.ranking]
    say(heading(duel))
    say()
    rows = [
        [
            f"{rank} {held.agents[agent]}",
            f"{standing.ratings[place]:.3f}",
            percent(standing.weights[place], 0),
            f"{standing.survival[place]:.0%}",
            *(f"{'' if held.exact[agent] else '<'}{floor:.3f}" for floor in held.floors[agent]),
        ]
        for rank, (place, agent) in enumerate(zip(held.ranking, order, strict=True), 1)
    ]
    print_table(["Agent", "Rating", "Weight", "Survives", "Floor A", "Floor B"], rows)
    say()
    say(f"{duel.names[0]}'s score, with the row's agent as A and the column's as B:")
    for first in range(0, len(order), _COLUMNS):
        columns = order[first : first + _COLUMNS]
        cells = [[str(rank), *(_cell(held, i, j) for j in columns)] for rank, i in enumerate(order, 1)]
        print_table(["", *(str(first + n + 1) for n in range(len(columns)))], cells)
        say()
    say(
        "Weight is an equilibrium of choosing an agent, with seats drawn by lot; no agent gains more than "
        f"{standing.gap:.0e} against it. Rating is the score against that mix. Survives is the long-run "
        "share under replicator dynamics."
    )
    if held.variance_cut:
        say(
            "A score with brackets was sampled, and has that standard error in its last digits; a floor with "
            f"< is a bound. The solver's values cut the variance {held.variance_cut:,.0f} times."
        )


def _cell(held: Tournament, a: int, b: int) -> str:
    error = held.errors[a, b]
    return f"{held.scores[a, b]:.3f}" + (f"({max(round(1000 * error), 1)})" if error > 1e-9 else "")


def plot_survival(duel: Duel, held: Tournament, path: Path) -> None:
    figure, (panel,) = new_figure(1, heading(duel))
    for place in held.ranking:
        label, colour = plain(held.agents[held.survivors[place]]), COLOURS[place % len(COLOURS)]
        line = LINES[(place + place // len(COLOURS)) % len(LINES)]
        panel.plot(held.standing.history[:, place], line, color=colour, label=f" {label}"[:40])
    panel.set(xlabel="Generation", ylabel="Share", ylim=(0, None))
    panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
    save_figure(figure, path)
