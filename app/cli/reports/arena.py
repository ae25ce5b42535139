"""A tournament as text, as JSON and as a plot."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ....experiments.arena.tournament import DIGITS, NO_ERROR, Tournament
from ....rules.duel import Duel
from ....rules.text import listed
from ....sheets.plots import COLOURS, new_figure, plain, save_figure
from ..console import print_table, say, table_fits

_MOST_IN_LEGEND = 16


def tournament_json(held: Tournament) -> dict[str, Any]:
    """What `touche arena --json` prints."""
    standing, alive = held.standing, held.survivors
    figures = {"rating": standing.ratings, "weight": standing.weights, "survival": standing.survival}
    return {
        "agents": list(held.agents),
        "scores": held.scores.tolist(),
        "errors": held.errors.tolist(),
        "floors": held.floors.tolist(),
        "floor_errors": held.floor_errors.tolist(),
        "floors_exact": list(held.exact),
        "floors_proven": held.proven.tolist(),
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
    """Print the ranking, notes on how to read it, and every pair's score."""
    standing, order = held.standing, [held.survivors[place] for place in held.ranking]
    names = [f"{rank:{len(str(len(order)))}} {held.agents[agent]}" for rank, agent in enumerate(order, 1)]
    say(duel.words.heading())
    say()
    rows = [
        [
            name,
            f"{standing.ratings[place]:.{DIGITS}f}",
            f"{standing.weights[place]:.0%}",
            f"{standing.survival[place]:.0%}",
            *(f"{'' if held.exact[agent] else '<='}{floor:.3f}" for floor in held.floors[agent]),
        ]
        for name, place, agent in zip(names, held.ranking, order, strict=True)
    ]
    print_table(["Agent", "Rating", "Weight", "Survives", "Floor A", "Floor B"], rows)
    say()
    for note in _ranking_notes(held, [row[1] for row in rows]):
        say(note)
    say()
    say(f"{duel.names[0]}'s score, with the row's agent as A and the column's as B:")
    _print_cross_table(names, [[_cell(held, a, b) for b in order] for a in order])
    if held.variance_cut:
        say()
        say(
            "A score with brackets was sampled, and has that standard error in its last digits. Counting "
            f"wins would have had {held.variance_cut:,.0f} times the variance."
        )
    if held.failures:
        say(f"Left out, as they failed: {listed([held.agents[agent] for agent in held.failures])}.")


def _ranking_notes(held: Tournament, ratings: Sequence[str]) -> Iterator[str]:
    if len(set(ratings)) == 1 < len(ratings):
        yield "All ratings tie, as no agent here loses to the weighted mix, so the order is by proven floor."
    elif len(set(ratings)) < len(ratings):
        yield "Agents whose ratings tie are in the order of their proven floors."
    yield (
        "Weight is an equilibrium of choosing an agent, with seats drawn by lot (checked: no agent gains "
        f"over {max(held.standing.gap, 1e-9):.0e} against it). Rating is the score against that mix. "
        "Survives is the long-run share under replicator dynamics. Floor is the score against a best reply."
    )
    for agent in held.survivors:
        if not held.exact[agent]:
            yield (
                f"{held.agents[agent]} remembers too much for an exact floor: <= marks its sampled score "
                "against one hard opponent, which does not count in the ranking. Its proven floor, over both "
                f"seats, is {held.proven[agent]:.3f}, so among equal ratings it may deserve a higher place."
            )


def _print_cross_table(names: Sequence[str], cells: Sequence[Sequence[str]]) -> None:
    """With the agents' names if they fit, and else their ranks, in as many parts as the screen needs."""
    if not table_fits([[name, *row] for name, row in zip(names, cells, strict=True)]):
        names = [str(rank + 1) for rank in range(len(names))]

    def part(first: int, end: int) -> list[list[str]]:
        header = ["", *(str(rank + 1) for rank in range(first, end))]
        return [header, *([name, *row[first:end]] for name, row in zip(names, cells, strict=True))]

    first = 0
    while first < len(names):
        end = first + 1
        while end < len(names) and table_fits(part(first, end + 1)):
            end += 1
        header, *rows = part(first, end)
        if first:
            say()
        print_table(header, rows)
        first = end


def _cell(held: Tournament, a: int, b: int) -> str:
    error = held.errors[a, b]
    return f"{held.scores[a, b]:.3f}" + (f"({max(round(1000 * error), 1)})" if error > NO_ERROR else "")


def plot_survival(duel: Duel, held: Tournament, path: Path) -> None:
    """Draw each agent's share under replicator dynamics, and save it at `path`."""
    figure, (panel,) = new_figure(1, duel.words.heading())
    figure.set_size_inches(9, 4.5)
    history = held.standing.history[:, held.ranking[::-1]]
    bands = panel.stackplot(range(len(history)), history.T, edgecolor="white", linewidth=0.4)[::-1]
    for rank, band in enumerate(bands):
        band.set(facecolor=COLOURS[rank % len(COLOURS)], hatch=("", "//", "..")[rank // len(COLOURS) % 3])
    names = [f"{n} {plain(held.agents[held.survivors[p]][:40])}" for n, p in enumerate(held.ranking, 1)]
    panel.set(xlabel="Generation", ylabel="Share of the population", xlim=(0, len(history)), ylim=(0, 1))
    panel.grid(False)
    panel.yaxis.set_major_formatter("{x:.0%}")
    shown = bands[:_MOST_IN_LEGEND], names[:_MOST_IN_LEGEND]
    figure.legend(*shown, loc="outside right center", frameon=False, fontsize="small")
    save_figure(figure, path)
