"""A duel looked back on, as in chess: the winning chance, what each choice cost, and dice against play.

The chance is A's expected score if both played perfectly from there. Each round's change in it is split
exactly into what the two choices cost, which choices happened to meet, and the dice.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from ..rules.position import SIDES, A, B, Position
from ..solver.solution import Solution
from ..solver.stage_game import StageGame
from .hindsight import LEAST_NOTED, Faced, Outlook, habit_of_noble, habit_of_player, judged_against
from .npc import Npc, shows_tells, style_of
from .playthrough import Played, Playthrough, Ruling
from .review_words import against_perfect_play, legend, review_table, verdict
from .service import Sitting
from .story import closing, opening, passages
from .stunts import expected_with_bonus

__all__ = [
    "Review",
    "Turn",
    "against_perfect_play",
    "chance_at",
    "chance_now",
    "legend",
    "markdown",
    "review_of",
    "review_table",
    "verdict",
]


class Turn(NamedTuple):
    """The review of one round. Every figure is in A's expected score, but a cost is in its own side's.

    Attributes:
        number: Which round it is, from 1.
        before: The chance when it began.
        choices: The names of A's choice and B's.
        costs: What each choice gave away to perfect play.
        better: For each choice that cost enough to be noted, the best that could have been made.
        meeting: What came of just these two choices meeting, beyond their costs: outguessing, or luck.
        dice: What the dice gave.
        after: The chance when it ended.
        outlooks: What each side could expect against perfect play, in its own score.
    """

    number: int
    before: float
    choices: tuple[str, str]
    costs: tuple[float, float]
    better: tuple[str | None, str | None]
    meeting: float
    dice: float
    after: float
    outlooks: tuple[Outlook, Outlook]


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
        is_over: Whether the duel has ended.
        faced: A's choice in each round, against the noble who was faced. It is empty for any other opponent.
        habits: Sentences on the habits that the duel showed. The noble's are told only once it is over.
    """

    start: float
    turns: list[Turn]
    now: float
    costs: tuple[float, float]
    meeting: float
    dice: float
    rulings: float
    is_over: bool = False
    faced: list[Faced] = field(default_factory=list)
    habits: list[str] = field(default_factory=list)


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


def review_of(playthrough: Playthrough, solution: Solution, npc: Npc | None = None) -> Review:
    """The review of a duel as far as it has been played.

    Args:
        playthrough: The duel.
        solution: Perfect play in the same duel.
        npc: Who played B. If that is a noble, A's choices are also judged against its true chances.
    """
    turns = [_turn(solution, played) for played in playthrough.rounds]
    now = chance_now(solution, playthrough)
    # An unfinished round may have had dice before its choices, and they have moved the chance already.
    latest_dice = now - chance_at(solution, playthrough.position) if playthrough.score is None else 0.0
    rulings = 0.0
    if any(isinstance(entry, Ruling) for entry in playthrough.story):
        # The rulings account for whatever the choices and the dice do not, a stunt's bonus included.
        by_rounds = sum(turn.costs[B] - turn.costs[A] + turn.meeting + turn.dice for turn in turns)
        rulings = now - latest_dice - solution.value - by_rounds
    # Other agents may need files or code that a review must do without.
    is_noble = npc is not None and npc.record["agent"] == "noble" and bool(turns)
    faced = judged_against(npc.prepare(), playthrough.rounds, solution) if npc and is_noble else []
    return Review(
        start=solution.value,
        turns=turns,
        now=now,
        costs=(sum(turn.costs[A] for turn in turns), sum(turn.costs[B] for turn in turns)),
        meeting=sum(turn.meeting for turn in turns),
        dice=sum(turn.dice for turn in turns) + latest_dice,
        rulings=rulings,
        is_over=playthrough.score is not None,
        faced=faced,
        habits=_habits(playthrough, npc, faced),
    )


def _habits(playthrough: Playthrough, npc: Npc | None, faced: list[Faced]) -> list[str]:
    duel, rounds = playthrough.duel, playthrough.rounds
    found = [habit_of_player(duel, rounds, side) for side in ((A,) if npc else (A, B))]
    style = style_of(npc.record) if npc and faced and shows_tells(npc.record) else None
    if style and playthrough.score is not None:
        found.insert(0, habit_of_noble(duel, style, rounds, faced))
    return [sentence for sentence in found if sentence]


def _turn(solution: Solution, played: Played) -> Turn:
    duel, position, choices = solution.duel, played.round.position, played.round.choices
    stage = solution.stage_at(position)
    names = duel.choices[choices[A]], duel.choices[choices[B]]
    costs, better, outlooks = [], [], []
    for side in (A, B):
        if played.guess is not None and duel.guesser(position) == side:
            # A guesser is judged by what the answer told them.
            cost_of = stage.costs_after(played.guess, choices[1 - side])
            expected = _expected_after_answer(stage, played.guess, choices, side)
        else:
            cost_of = stage.costs(SIDES[side])
            expected = _score_of(side, stage.value) - cost_of[names[side]]
        # The choices come cheapest first.
        best = next(iter(cost_of))
        costs.append(cost_of[names[side]])
        gain = cost_of[names[side]] - cost_of[best]
        better.append(best if gain >= LEAST_NOTED else None)
        outlooks.append(Outlook(expected, expected + gain))

    # The chance moves in three steps: by any dice before the choices, by the choices, and by the other dice.
    before = chance_at(solution, position)
    once_chosen = stage.payoff(*choices)
    once_rolling = once_chosen
    if any(played.round.bonus_given):
        once_rolling = expected_with_bonus(duel, played.round, partial(chance_at, solution))
    after = chance_at(solution, played.round.after)
    return Turn(
        number=played.number,
        before=before,
        choices=names,
        costs=(costs[A], costs[B]),
        better=(better[A], better[B]),
        meeting=once_chosen - stage.value + costs[A] - costs[B],
        dice=after - once_rolling + stage.value - before,
        after=after,
        outlooks=(outlooks[A], outlooks[B]),
    )


def _score_of(side: int, score_of_a: float) -> float:
    return score_of_a if side == A else 1 - score_of_a


def _expected_after_answer(stage: StageGame, guess: int, choices: tuple[int, ...], side: int) -> float:
    """What a guesser's choice could expect against the part of the perfect mix that gives the same answer."""
    duel, foe = stage.duel, 1 - side
    answer, mix = duel.answer(guess, choices[foe]), stage.mix(SIDES[foe])
    fitting = [each for each in duel.legal(stage.position, foe) if duel.answer(guess, each) == answer]
    chances = [mix.get(duel.choices[each], 0.0) for each in fitting]
    payoffs = stage.payoffs[choices[A], fitting] if side == A else stage.payoffs[fitting, choices[B]]
    # An answer that perfect play never gives leaves all the choices that fit it equally likely.
    return _score_of(side, float(np.average(payoffs, weights=chances if any(chances) else None)))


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
    alignments = ["---"] * 4 + ["--:"] * 3
    table = [map(_escaped, header), alignments, *(map(_escaped, row) for row in rows)]
    lines += [f"| {' | '.join(cells)} |" for cells in table]
    notes = [legend(duel), *against_perfect_play(duel, review)]
    lines += ["", *(f"{_escaped(note)}\n" for note in notes), "## The duel", ""]
    lines += [f"*{_escaped(line)}*\n" for line in opening(sitting)]
    for passage in passages(sitting):
        lines += [f"### {_escaped(passage.title.removesuffix('.'))}", ""]
        lines += [f"*{_escaped(line)}*\n" for line in passage.narration]
        lines += [*(f"    {line}" for line in (*passage.cues, *passage.before, *passage.rolls)), ""]
    return "\n".join(lines)


def _escaped(text: str) -> str:
    """A text with Markdown's marks escaped, so that users' text stays text."""
    text = re.sub(r"[\\`*_\[\]<>|#&~$]|(?<=\w):(?=//)|(?<=www)\.|@", lambda found: "\\" + found[0], text)
    # At the start of a line, these would begin a list or underline a heading.
    return re.sub(r"^(\d*)([-+=.)])(?=\s)", r"\1\\\2", text)
