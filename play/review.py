"""A duel looked back on, as in chess: the winning chance, what each choice cost, and dice against play.

The chance is A's expected score if both played perfectly from there. Each round's change in it is split
exactly into what the two choices cost, which choices happened to meet, and the dice.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..rules.duel import Duel
from ..rules.position import SIDES, A, B, Position
from ..rules.text import percent, points, titled
from ..solver.solution import Solution
from .playthrough import Played, Playthrough
from .service import Sitting
from .story import closing, passages

_MARKS = ((0.05, "??"), (0.02, "?"), (0.005, "?!"))


class Turn(NamedTuple):
    """All are in A's score, but for the costs, which are each side's own."""

    number: int
    before: float
    choices: tuple[str, str]
    costs: tuple[float, float]
    better: tuple[str | None, str | None]
    """For a choice that cost something, one that would not have."""
    meeting: float
    """What came of just these two choices meeting, beyond their costs: outguessing, or the luck of a mix."""
    dice: float
    after: float


@dataclass(frozen=True)
class Review:
    start: float
    turns: list[Turn]
    now: float
    costs: tuple[float, float]
    meeting: float
    dice: float
    rulings: float


def chance_at(solution: Solution, position: Position, *, rolled: bool = False) -> float:
    """A's expected score. With `rolled`, the dice that open the position's round are counted."""
    if (score := solution.duel.score(position)) is not None:
        return score
    return solution.stage_at(position).value if rolled else solution.from_position(position).value


def chance_now(solution: Solution, playthrough: Playthrough) -> float:
    if playthrough.score is not None:
        return playthrough.score
    return chance_at(
        solution, playthrough.position, rolled=bool(playthrough.so_far and playthrough.so_far.rolls)
    )


def review_of(playthrough: Playthrough, solution: Solution) -> Review:
    turns = [_turn(solution, played) for played in playthrough.rounds]
    now = chance_at(solution, playthrough.position) if playthrough.score is None else playthrough.score
    a, b = (sum(turn.costs[side] for turn in turns) for side in (A, B))
    meeting, dice = sum(turn.meeting for turn in turns), sum(turn.dice for turn in turns)
    rulings = now - solution.value - sum(turn.after - turn.before for turn in turns)
    return Review(
        solution.value,
        turns,
        now,
        (a, b),
        meeting,
        dice,
        rulings if len(playthrough.story) > len(turns) else 0.0,
    )


def _turn(solution: Solution, played: Played) -> Turn:
    duel, position = solution.duel, played.round.position
    stage = solution.stage_at(position)
    before, after = chance_at(solution, position), chance_at(solution, played.round.after)
    names = duel.choices[played.round.choices[A]], duel.choices[played.round.choices[B]]
    costs, better = [], []
    for side in (A, B):
        asked = played.guess if duel.guesser(position) == side else None
        table = (
            stage.costs(SIDES[side])
            if asked is None
            else stage.costs_after(asked, played.round.choices[1 - side])
        )
        costs.append(table[names[side]])
        best = next(iter(table))
        better.append(best if table[names[side]] - table[best] >= _MARKS[-1][0] else None)
    chosen = stage.payoff(*played.round.choices)
    meeting = chosen - stage.value + costs[A] - costs[B]
    dice = after - chosen + stage.value - before
    return Turn(
        played.number, before, names, (costs[A], costs[B]), (better[A], better[B]), meeting, dice, after
    )


def gained(score: float) -> str:
    """In points, with its sign."""
    return "0" if abs(score) < 5e-5 else f"{100 * score:+.2f}"


def review_table(duel: Duel, review: Review) -> tuple[list[str], list[list[str]]]:
    def choice(turn: Turn, side: int) -> list[str]:
        mark = next((mark for least, mark in _MARKS if turn.costs[side] >= least), "")
        return [titled(turn.choices[side]) + mark, points(turn.costs[side])]

    header = [
        duel.words.round.title(),
        duel.names[A],
        "Cost",
        duel.names[B],
        "Cost",
        "Meeting",
        "Dice",
        "Chance",
    ]
    rows = [
        [
            str(turn.number),
            *choice(turn, A),
            *choice(turn, B),
            gained(turn.meeting),
            gained(turn.dice),
            percent(turn.after, 0),
        ]
        for turn in review.turns
    ]
    return header, [["Start", *[""] * 6, percent(review.start, 0)], *rows]


def verdict(duel: Duel, review: Review) -> Iterator[str]:
    a, b = duel.names
    play = review.costs[B] - review.costs[A] + review.meeting
    rulings = f", and the game master's rulings {gained(review.rulings)}" * (abs(review.rulings) > 1e-9)
    yield (
        f"{a}'s chance went from {percent(review.start, 0)} to {percent(review.now, 0)}. In points, the "
        f"dice gave {gained(review.dice)} and the play {gained(play)}{rulings}."
    )
    if (swing := abs(review.dice) + abs(play)) > 1e-9:
        dice = round(100 * abs(review.dice) / swing)
        yield f"{'Rulings aside,' if rulings else 'So'} {dice}% of it was dice, and {100 - dice}% was play."
    yield (
        f"Of the play, {a}'s choices cost {points(review.costs[A])} and {b}'s cost "
        f"{points(review.costs[B])}; how the choices met gave {a} {gained(review.meeting)}."
    )
    for side, name in enumerate(duel.names):
        worst = max(review.turns, key=lambda turn, side=side: turn.costs[side], default=None)
        if worst and (better := worst.better[side]):
            yield (
                f"{name}'s dearest choice was {titled(worst.choices[side])} in {duel.words.round} "
                f"{worst.number}; {titled(better)} was better."
            )


def legend(duel: Duel) -> str:
    return (
        f"Chance is {duel.names[A]}'s expected score under perfect play, with a draw as half. A cost is "
        "what a choice gives away to perfect play, in points: ?! from 0.5, ? from 2, ?? from 5. Meeting is "
        "what came of just those two choices meeting."
    )


def markdown(sitting: Sitting, review: Review) -> str:
    duel, playthrough = sitting.duel, sitting.playthrough
    header, rows = review_table(duel, review)
    lines = [f"# {_escaped(duel.words.heading())}", ""]
    lines += [
        " ".join(map(_escaped, closing(playthrough)))
        if playthrough.score is not None
        else "The duel is not over.",
        "",
    ]
    lines += ["## Review", "", *(f"{_escaped(sentence)}\n" for sentence in verdict(duel, review))]
    table = [
        list(map(_escaped, header)),
        ["---", *["---", "--:"] * 2, *["--:"] * 3],
        *(map(_escaped, row) for row in rows),
    ]
    lines += [f"| {' | '.join(cells)} |" for cells in table]
    lines += ["", _escaped(legend(duel)), "", "## The duel", ""]
    for passage in passages(sitting):
        lines += [f"### {_escaped(passage.title.removesuffix('.'))}", ""]
        lines += [f"*{_escaped(line)}*\n" for line in passage.narration]
        lines += [*(f"    {line}" for line in passage.before + passage.rolls), ""]
    return "\n".join(lines)


def _escaped(text: str) -> str:
    """Users' text stays text."""
    text = re.sub(r"[\\`*_\[\]<>|#&~$]|(?<=\w):(?=//)|(?<=www)\.|@", lambda found: "\\" + found[0], text)
    return re.sub(r"^(\d*)([-+=.)])(?=\s)", r"\1\\\2", text)
