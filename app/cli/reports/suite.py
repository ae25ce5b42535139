"""Agents' results on the suite, as text and as JSON. A bound is marked as one, and is never ranked."""

from collections.abc import Iterator, Sequence
from typing import Any

from ....experiments.arena.suite import Score, Skipped, SuiteResult, ranks
from ....rules.text import listed
from ..console import print_table, say


def skip_warnings(result: SuiteResult) -> Iterator[str]:
    """A line for each reason why matchups were skipped."""
    if not result.marks:
        yield f"{result.agent} failed, and is left out: {result.failure}"
        return
    by_reason: dict[str, list[Skipped]] = {}
    for each in result.skipped:
        by_reason.setdefault(each.reason, []).append(each)
    for reason, skipped in by_reason.items():
        yield f"{result.agent} skipped {listed([each.name for each in skipped])}: {reason}"


def suite_json(results: Sequence[SuiteResult]) -> list[dict[str, Any]]:
    """The `agents` of `touche suite --json`, in the order given."""
    entries = []
    for result, rank in zip(results, ranks(results), strict=True):
        score = result.overall
        entry: dict[str, Any] = {"agent": result.agent, "score": None, "rank": rank}
        if score:
            entry |= {"score": score.points, "error": score.error}
        else:
            entry["failure"] = result.failure
        if result.marks:
            entry["exact"] = result.exact
            for key, field in (("games", "variant"), ("kinds", "kind")):
                entry[key] = {group: each.points for group, each in result.scores_by(field).items()}
            entry["matchups"] = [mark._asdict() for mark in result.marks]
        entry["skipped"] = [each._asdict() for each in result.skipped]
        entries.append(entry)
    return entries


def print_suite(results: Sequence[SuiteResult], games: Sequence[str]) -> None:
    """Print the ranking of the `results` on these `games`, and under it those that cannot be ranked.

    One agent alone also gets a line for each matchup, and so does one that played only a part of a game.
    """
    for result in results:
        played = {mark.variant for mark in result.marks}
        if len(results) == 1 or played != set(result.scores_by("variant")):
            say()
            _print_matchups(result)

    columns = games if len(games) > 1 else ()
    placed = list(zip(ranks(results), results, strict=True))
    ranked = [result for rank, result in sorted(placed, key=lambda pair: pair[0] or 0) if rank]
    others = [result for rank, result in placed if not rank]
    for title, group in (("Agent", ranked), ("Not ranked", others)):
        if group:
            say()
            print_table([title, "Score", *map(str.title, columns)], [_row(each, columns) for each in group])

    if not all(mark.exact for result in results for mark in result.marks):
        say(
            ">= marks a lower bound, for an agent that remembers too much for an exact grade. It is what one "
            "hard opponent took in rolled duels, with the score's standard error. A best reply may take far "
            "more, so a low bound does not show that an agent is good."
        )
    for result in results:
        if result.skipped:
            total = len(result.marks) + len(result.skipped)
            say(f"{result.agent} played {len(result.marks)} of {total} matchups, so it has no whole score.")


def _print_matchups(result: SuiteResult) -> None:
    rows = [
        [
            mark.name,
            mark.variant.title(),
            mark.kind,
            *(_points(lost, mark.exact) for lost in mark.exploitability),
        ]
        for mark in result.marks
    ]
    say(f"{result.agent}:")
    print_table(["Matchup", "Game", "Kind", "As A", "As B"], rows, left=3)


def _row(result: SuiteResult, games: Sequence[str]) -> list[str]:
    score, by_game = result.overall, result.scores_by("variant")
    error = f" +-{score.error:.2f}" if score and not score.exact else ""
    return [result.agent, _cell(score) + error, *(_cell(by_game.get(game)) for game in games)]


def _cell(score: Score | None) -> str:
    return _points(score.points, score.exact) if score else "-"


def _points(points: float, exact: bool) -> str:
    return f"{points:.2f}" if exact else f">={points:.2f}"
