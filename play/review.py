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
from .playthrough import Played, Playthrough, Ruling
from .service import Sitting
from .story import closing, passages

# The least cost that earns each of the marks of chess: a blunder, a mistake and a doubtful choice.
_MARKS = ((0.05, "??"), (0.02, "?"), (0.005, "?!"))
_LEAST_MARKED_COST = _MARKS[-1][0]
# A change in the chance that is smaller than this is only rounding.
_NEGLIGIBLE = 1e-9


class Turn(NamedTuple):
    """The review of one round. Every figure is in A's expected score, but a cost is in its own side's.

    Attributes:
        number: Which round it is, from 1.
        before: The chance when it began.
        choices: The names of A's choice and B's.
        costs: What each choice gave away to perfect play.
        better: For each choice that cost enough to be marked, the best that could have been made.
        meeting: What came of just these two choices meeting, beyond their costs: outguessing, or luck.
        dice: What the dice gave.
        after: The chance when it ended.
    """

    number: int
    before: float
    choices: tuple[str, str]
    costs: tuple[float, float]
    better: tuple[str | None, str | None]
    meeting: float
    dice: float
    after: float


@dataclass(frozen=True)
class Review:
    """The review of a duel. `now` is `start`, plus B's costs less A's, plus `meeting`, `dice` and `rulings`.

    Attributes:
        start: The chance at the start.
        turns: The review of each finished round.
        now: The chance now, which is the score if the duel is over.
        costs: What each side's choices gave away in all.
        meeting: What came of how the choices met.
        dice: What the dice gave, including those that opened an unfinished round.
        rulings: What the game master's rulings gave.
    """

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
    """A's expected score as a duel stands, counting any dice that have opened the round in play."""
    if playthrough.score is not None:
        return playthrough.score
    return chance_at(
        solution, playthrough.position, rolled=bool(playthrough.so_far and playthrough.so_far.rolls)
    )


def review_of(playthrough: Playthrough, solution: Solution) -> Review:
    """The review of a duel as far as it has been played. `solution` must be of the same duel."""
    turns = [_turn(solution, played) for played in playthrough.rounds]
    now = chance_now(solution, playthrough)
    # An unfinished round may have had dice before its choices, and they have moved the chance already.
    latest_dice = now - chance_at(solution, playthrough.position) if playthrough.score is None else 0.0
    rulings = 0.0
    if any(isinstance(entry, Ruling) for entry in playthrough.story):
        # The rulings account for whatever the rounds do not.
        rulings = now - latest_dice - solution.value - sum(turn.after - turn.before for turn in turns)
    return Review(
        start=solution.value,
        turns=turns,
        now=now,
        costs=(sum(turn.costs[A] for turn in turns), sum(turn.costs[B] for turn in turns)),
        meeting=sum(turn.meeting for turn in turns),
        dice=sum(turn.dice for turn in turns) + latest_dice,
        rulings=rulings,
    )


def _turn(solution: Solution, played: Played) -> Turn:
    duel, position, choices = solution.duel, played.round.position, played.round.choices
    stage = solution.stage_at(position)
    names = duel.choices[choices[A]], duel.choices[choices[B]]
    costs, better = [], []
    for side in (A, B):
        if played.guess is not None and duel.guesser(position) == side:
            # A guesser is judged by what the answer told them.
            cost_of = stage.costs_after(played.guess, choices[1 - side])
        else:
            cost_of = stage.costs(SIDES[side])
        # The choices come cheapest first.
        best = next(iter(cost_of))
        costs.append(cost_of[names[side]])
        better.append(best if cost_of[names[side]] - cost_of[best] >= _LEAST_MARKED_COST else None)

    # The chance moves in three steps: by any dice before the choices, by the choices, and by the other dice.
    before = chance_at(solution, position)
    once_chosen = stage.payoff(*choices)
    after = chance_at(solution, played.round.after)
    return Turn(
        number=played.number,
        before=before,
        choices=names,
        costs=(costs[A], costs[B]),
        better=(better[A], better[B]),
        meeting=once_chosen - stage.value + costs[A] - costs[B],
        dice=after - once_chosen + stage.value - before,
        after=after,
    )


def gained(score: float) -> str:
    """A change of score in points, with its sign, such as "+1.25"."""
    return "0" if abs(score) < 5e-5 else f"{100 * score:+.2f}"


def review_table(duel: Duel, review: Review) -> tuple[list[str], list[list[str]]]:
    """The headings of a review's table, and its rows: one for the start and one for each round."""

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
        duel.words.value.title(),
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
    blanks = [""] * (len(header) - 2)
    return header, [["Start", *blanks, percent(review.start, 0)], *rows]


def verdict(duel: Duel, review: Review) -> Iterator[str]:
    """The sentences that sum up a review."""
    a, b = duel.names
    play = review.costs[B] - review.costs[A] + review.meeting
    rulings = ""
    if abs(review.rulings) > _NEGLIGIBLE:
        rulings = f", and the game master's rulings {gained(review.rulings)}"
    yield (
        f"{a}'s {duel.words.value} went from {percent(review.start, 0)} to {percent(review.now, 0)}. "
        f"In points, the dice gave {gained(review.dice)} and the play {gained(play)}{rulings}."
    )
    dice_by_round = [review.dice, *(turn.dice for turn in review.turns)]
    if review.turns and max(map(abs, dice_by_round)) < _NEGLIGIBLE:
        yield "Dice had no part in it."
    elif (swing := abs(review.dice) + abs(play)) > _NEGLIGIBLE:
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
                f"{name}'s costliest choice was {titled(worst.choices[side])} in {duel.words.round} "
                f"{worst.number}; {titled(better)} was better."
            )


def legend(duel: Duel) -> str:
    """A paragraph that explains a review's table."""
    return (
        f"{duel.words.value.title()} is {duel.names[A]}'s expected score under perfect play, "
        f"with {duel.words.scoring}. A cost is "
        "what a choice gives away to perfect play, in points: ?! from 0.5, ? from 2, ?? from 5. Meeting is "
        "what came of just those two choices meeting."
    )


def markdown(sitting: Sitting, review: Review) -> str:
    """A duel's result, its review and its whole story, as a page of Markdown."""
    duel, playthrough = sitting.duel, sitting.playthrough
    header, rows = review_table(duel, review)
    result = (
        "The duel is not over."
        if playthrough.score is None
        else " ".join(map(_escaped, closing(playthrough)))
    )
    lines = [f"# {_escaped(duel.words.heading())}", "", result, ""]
    lines += ["## Review", "", *(f"{_escaped(sentence)}\n" for sentence in verdict(duel, review))]
    # Numbers are aligned to the right.
    alignments = ["---", "---", "--:", "---", "--:", "--:", "--:", "--:"]
    table = [map(_escaped, header), alignments, *(map(_escaped, row) for row in rows)]
    lines += [f"| {' | '.join(cells)} |" for cells in table]
    lines += ["", _escaped(legend(duel)), "", "## The duel", ""]
    for passage in passages(sitting):
        lines += [f"### {_escaped(passage.title.removesuffix('.'))}", ""]
        lines += [f"*{_escaped(line)}*\n" for line in passage.narration]
        lines += [*(f"    {line}" for line in passage.before + passage.rolls), ""]
    return "\n".join(lines)


def _escaped(text: str) -> str:
    """A text with Markdown's marks escaped, so that users' text stays text."""
    text = re.sub(r"[\\`*_\[\]<>|#&~$]|(?<=\w):(?=//)|(?<=www)\.|@", lambda found: "\\" + found[0], text)
    # At the start of a line, these would begin a list or underline a heading.
    return re.sub(r"^(\d*)([-+=.)])(?=\s)", r"\1\\\2", text)
