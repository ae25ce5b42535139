"""The player's choices, judged against the noble who was really faced, and the habits that a duel showed.

A noble's chances for each round are known exactly, so a choice is judged by all that the noble might have
played, and never by the one move that was drawn. Later rounds are valued at perfect play.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ..agents.nobles.habits import Habits
from ..agents.player import Player
from ..agents.seat import Seat
from ..rules.duel import Duel
from ..rules.match import reveal_of
from ..rules.odds import Floats
from ..rules.position import A, B
from ..rules.text import plural, titled
from ..sheets.persona import short_names
from ..sheets.style_files import Habit, Style
from ..solver.branches import NO_GUESS, guess_of, is_yes
from ..solver.mixes import Entry
from ..solver.solution import Solution
from .cues import with_its_cue
from .entries import Played

# A loss of less than this share of a win is not worth a player's notice.
LEAST_NOTED = 0.005
# What a better guess begins with, where a better choice would be named.
ASKING = "asking about "
# A move is the player's habit if it was played so many times, and in this share of the rounds.
_LEAST_REPEATS = 3
_LEAST_SHARE = 0.7


class Outlook(NamedTuple):
    """The score that a side could expect from what it chose, and from the best that it could have chosen."""

    chosen: float
    best: float


class Faced(NamedTuple):
    """A's choice in one round, against the noble's true chances. Figures are in A's expected score.

    Attributes:
        play: What the choice could expect to gain over perfect play by both sides.
        cost: How much more the best answer to this noble could expect.
        better: That answer, if `cost` is worth noting. It is "asking about MOVE" if the guess was the slip.
        outlook: What A could expect with the choice or guess that was made, and with `better`.
    """

    play: float
    cost: float
    better: str | None
    outlook: Outlook


def judged_against(noble: Player, rounds: Sequence[Played], solution: Solution) -> list[Faced]:
    """Judge A's choice in each of a duel's finished `rounds`, in which `noble` played B."""
    # The seat only follows the duel, so it never draws.
    seat, judged = Seat(noble.fresh(), Random(0)), []
    for played in rounds:
        position = played.round.position
        judged.append(_judged(solution, played, seat.player.entries(seat.view(position))))
        seat.learn(position, reveal_of(solution.duel, played.round, B))
    return judged


def _judged(solution: Solution, played: Played, plan: list[Entry]) -> Faced:
    duel, position = solution.duel, played.round.position
    stage, legal = solution.stage_at(position), duel.legal(position, A)
    mine, theirs = legal.index(played.round.choices[A]), played.round.choices[B]
    # [A's legal choice, B's choice] The chance of B's choice, and what the pair adds to A's expected score.
    chances = np.array([_chances_against(duel, plan, choice) for choice in legal])
    payoffs = stage.payoffs[legal]
    weighted = chances * payoffs

    if played.guess is None or duel.guesser(position) != A:
        scores = weighted.sum(axis=1)
        best_expected, best_guess, guess_cost = scores.max(), None, 0.0
    else:
        # [guess, B's choice] Whether the answer is yes.
        says_yes = np.arange(len(duel.guesses))[:, None] == duel.choice_moves[:, 0]
        by_guess = (weighted @ says_yes.T).max(axis=0) + (weighted @ ~says_yes.T).max(axis=0)
        best_expected, best_guess = by_guess.max(), int(by_guess.argmax())
        guess_cost = best_expected - by_guess[played.guess]
        fits_answer = says_yes[played.guess] == says_yes[played.guess, theirs]
        belief = chances[mine] * fits_answer
        if not belief.any():
            # A ruling has changed the position since the noble chose, so only the choice itself is known.
            belief[theirs] = 1
        scores = payoffs @ belief / belief.sum()

    choice_cost = scores.max() - scores[mine]
    cost, better = float(guess_cost + choice_cost), None
    outlook = Outlook(float(scores[mine]), float(scores.max()))
    if cost >= LEAST_NOTED:
        better = duel.choices[legal[int(scores.argmax())]]
        if best_guess is not None and guess_cost > choice_cost:
            better = ASKING + duel.guesses[best_guess]
            outlook = Outlook(float(best_expected - guess_cost), float(best_expected))
    return Faced(float(best_expected - cost - stage.value), cost, better, outlook)


def _chances_against(duel: Duel, plan: list[Entry], choice: int) -> Floats:
    """[B's choice] Its chance against one choice of A's, on which it depends only if B holds the guess."""
    chances = np.zeros(len(duel.choices))
    for entry in plan:
        is_plain = entry.branch == NO_GUESS
        if is_plain or is_yes(entry.branch) == duel.answer(guess_of(entry.branch), choice):
            chances[entry.choice] += entry.chance
    return chances


def habit_of_noble(duel: Duel, style: Style, rounds: Sequence[Played], faced: Sequence[Faced]) -> str | None:
    """Sentences on the noble's habit that the player lost most by missing, or else on one that was followed.

    It is None if the noble followed no habit that has a tell. `faced` is from `judged_against`.
    """
    player, noble = short_names(duel.sheets, duel.names)
    kept_to = list(_habits_followed(Habits(style, duel, B), rounds))
    if not kept_to:
        return None
    habit, places = max(kept_to, key=lambda found: sum(faced[place].cost for place in found[1]))
    missed = [place for place in places if faced[place].better]
    # Where no choice could change the round, one that cost nothing is no proof of a good reading.
    punished = [place for place in places if faced[place].play >= LEAST_NOTED]
    who_did = f"{player} missed" if missed else f"{player} answered well" if punished else f"{noble} showed"
    first = rounds[(missed or punished or places)[0]].number
    tell = with_its_cue(habit.told(noble), habit.cued(noble) if missed else "")
    return f"The habit that {who_did}, as in {duel.words.round} {first}: {tell}"


def _habits_followed(habits: Habits, rounds: Sequence[Played]) -> Iterator[tuple[Habit, list[int]]]:
    """Each habit with a tell, and the places in `rounds` where the noble did as it urged, if any."""
    duel, memory, moments = habits.duel, 0, []
    for played in rounds:
        life_a, life_b, stage = duel.locate(played.round.position)
        opening = duel.opening_of(played.round.choices[B])
        moments.append((habits.moods(life_a)[life_b - 1], memory, stage, opening))
        memory = int(habits.next_memory[(memory, *map(int, reveal_of(duel, played.round, B)))])
    for number, habit in enumerate(habits.style.habits):
        urges = habits.urges(number)
        if habit.tell and (places := [place for place, moment in enumerate(moments) if urges[moment]]):
            yield habit, places


def habit_of_player(duel: Duel, rounds: Sequence[Played], side: int) -> str | None:
    """A sentence on the move that a side opened with in most rounds, or None if there is no such move."""
    openings = Counter(duel.opening_of(played.round.choices[side]) for played in rounds)
    for opening, times in openings.most_common(1):
        if times >= max(_LEAST_REPEATS, _LEAST_SHARE * len(rounds)) and len(duel.openings) > 1:
            name = short_names(duel.sheets, duel.names)[side]
            return (
                f"The habit that {name} showed: {titled(duel.openings[opening])} in {times} of "
                f"{len(rounds)} {plural(duel.words.round)}, which a watchful foe could learn."
            )
    return None
