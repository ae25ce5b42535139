"""A tournament as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from ....experiments.arena.tournament import DIGITS, NO_ERROR, Tournament
from ....rules.duel import Duel
from ....rules.position import A
from ....rules.text import listed
from ..console import print_table, say, table_fits

_RANKING_KEYS = ("agent", "index", "rating", "weight", "survival", "field", "floor")


def tournament_json(tournament: Tournament) -> dict[str, Any]:
    """What `touche arena --json` prints."""
    standing = tournament.standing
    return {
        "agents": list(tournament.agents),
        "scores": tournament.scores.tolist(),
        "errors": tournament.errors.tolist(),
        "floors": tournament.floors.tolist(),
        "floor_errors": tournament.floor_errors.tolist(),
        "floors_exact": list(tournament.exact),
        "floors_proven": tournament.proven.tolist(),
        "ranking": [{key: record[key] for key in _RANKING_KEYS} for record in tournament.records],
        "cautions": tournament.cautions,
        "meta_gap": standing.gap,
        "variance_cut": tournament.variance_cut,
        "failures": [
            {"agent": tournament.agents[agent], "index": agent, "error": error}
            for agent, error in tournament.failures.items()
        ],
    }


def print_tournament(duel: Duel, tournament: Tournament) -> None:
    """Print the ranking, notes on how to read it, and every pair's score."""
    standing, order, field = tournament.standing, tournament.order, tournament.field
    rank_width = len(str(len(order)))
    names = [f"{rank:{rank_width}} {tournament.agents[agent]}" for rank, agent in enumerate(order, 1)]
    say(duel.words.heading())
    say()
    rows = [
        [
            name,
            f"{standing.ratings[place]:.{DIGITS}f}",
            f"{standing.weights[place]:.0%}",
            f"{standing.survival[place]:.0%}",
            f"{field[agent]:.3f}",
            *(f"{'' if tournament.exact[agent] else '<='}{floor:.3f}" for floor in tournament.floors[agent]),
        ]
        for name, place, agent in zip(names, tournament.ranking, order, strict=True)
    ]
    print_table(["Agent", "Rating", "Weight", "Survives", "Field", "Floor A", "Floor B"], rows)
    say()
    for caution in tournament.cautions:
        say(f"Caution: {caution}")
    for note in _ranking_notes(tournament, [row[1] for row in rows]):
        say(note)
    say()
    say(f"{duel.names[A]}'s score, with the row's agent as A and the column's as B:")
    _print_cross_table(names, [[_cell(tournament, a, b) for b in order] for a in order])
    if tournament.variance_cut:
        say()
        say(
            "A score with brackets was sampled, and has that standard error in its last digits. Counting "
            f"wins would have had {tournament.variance_cut:,.0f} times the variance."
        )
    if failed := [tournament.agents[agent] for agent in tournament.failures]:
        say(f"Left out, as they failed: {listed(failed)}.")


def _ranking_notes(tournament: Tournament, ratings: Sequence[str]) -> Iterator[str]:
    if len(set(ratings)) == 1 < len(ratings):
        yield "All ratings tie, as no agent here loses to the weighted mix, so the order is by proven floor."
    elif len(set(ratings)) < len(ratings):
        yield "Agents whose ratings tie are in the order of their proven floors."
    yield (
        "Weight is an equilibrium of choosing an agent, with seats drawn by lot (checked: no agent gains "
        f"over {max(tournament.standing.gap, 1e-9):.0e} against it). Rating is the score against that mix. "
        "Survives is the long-run share under replicator dynamics. Field is the mean score against the other "
        "agents, and Floor is the score against a best reply."
    )
    for agent in tournament.survivors:
        if not tournament.exact[agent]:
            yield (
                f"{tournament.agents[agent]} remembers too much for an exact floor: <= marks its sampled "
                "score against one hard opponent, which does not count in the ranking. Its proven floor, "
                f"over both seats, is {tournament.proven[agent]:.3f}, so among equal ratings it may deserve "
                "a higher place."
            )


def _print_cross_table(names: Sequence[str], cells: Sequence[Sequence[str]]) -> None:
    """Print the scores in as many parts as the screen needs. Names that do not fit give way to ranks."""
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


def _cell(tournament: Tournament, a: int, b: int) -> str:
    """A score, followed in brackets by any standard error, in units of its last digit."""
    score, error = f"{tournament.scores[a, b]:.3f}", tournament.errors[a, b]
    if error <= NO_ERROR:
        return score
    return f"{score}({max(round(1000 * error), 1)})"
