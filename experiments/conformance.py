"""The checks that every game must pass. `touche games check` runs them for a designer, and the tests for us.

Each takes a duel, raises InputError if it fails, and may give a note on what it covered.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from itertools import product
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import binom

from ..agents.grading.grade import head_to_head
from ..agents.grading.matchup import roll_duel, rolled, round_limit
from ..agents.specs import make_agent
from ..envs import DuelVectorEnv
from ..games.files.faults import GameError, described
from ..games.files.guarding import watching_closely
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.match import Match
from ..rules.odds.branching import all_results, amounts
from ..rules.position import A, B, Position
from ..rules.rolling import Roller, random_faces
from ..rules.rounds import Round, begin_round, play_round
from ..sheets.records import duel_record, read_duel_record
from ..sheets.style_files import styles
from ..solver.dispatch import method_for
from ..solver.solution import solve
from .random_duels import drawn_duel

_ROLLS = 600
# A count is out of line if one so far from its mean is rarer than this.
_RARE = 1e-7
# A mean is out of line if it is so many standard errors from the exact one.
_ERRORS = 5
_MOST_GAP = 1e-7
_WATCHED_EXCHANGES = 5_000
_RANDOM_ROUNDS = 300
_RANDOM_DUELS = 10


class Verdict(NamedTuple):
    """How one check went.

    Attributes:
        claim: What was checked.
        problem: Why it failed, or None if it passed.
        note: What it covered.
    """

    claim: str
    problem: str | None
    note: str = ""


def check_game(duel: Duel) -> Iterator[Verdict]:
    """Run each check on a duel. They end early if one fails that all the rest depend on."""
    for claim, check in CHECKS.items():
        try:
            verdict = Verdict(claim, None, check(duel) or "")
        except InputError as error:
            verdict = Verdict(claim, str(error))
        except Exception as error:
            # A game can upset the code that uses it in any way, and that is a finding too.
            verdict = Verdict(claim, described(error))
        yield verdict
        if verdict.problem and check in (check_purity, check_size):
            return


def check_size(duel: Duel) -> str:
    """The odds can be worked out."""
    return f"{duel.odds.states:,} states, {len(duel.choices):,} choices"


def check_purity(duel: Duel) -> str:
    """Every exchange, or a large sample, is played with each call watched."""
    rng, (life_a, life_b) = Random(0), duel.life
    states = list(product(range(1, life_a + 1), range(1, life_b + 1), range(duel.odds.stages)))
    rng.shuffle(states)
    played = covered = 0
    with watching_closely(type(duel)):
        while covered < len(states) and played < _WATCHED_EXCHANGES:
            position = duel.position(*states[covered])
            begin_round(duel, duel.undrawn(position), random_faces(rng))
            pairs = list(product(duel.legal(position, A), duel.legal(position, B)))
            for choices in rng.sample(pairs, min(len(pairs), 100)):
                played += len(play_round(duel, Round(position), choices, random_faces(rng)).exchanges)
            covered += 1
    return f"{played:,} exchanges in {covered:,} states"


def check_opening_dice(duel: Duel) -> None:
    """The dice before the choices lead to each stage as often as the odds say."""
    faces, odds = random_faces(Random(0)), duel.odds
    counts = Counter(duel.locate(begin_round(duel, duel.start, faces).position)[2] for _ in range(_ROLLS))
    with located("begin"):
        _check_counts(counts, {s: chance for s, chance in enumerate(odds.chance) if odds.phase[s] == 0})


def check_rounds(duel: Duel) -> None:
    """In some random states, rolled rounds end as the game's own code says, and the solver's odds agree.

    The solver is asked what a round is worth if each place after it has a random worth. So an error in any
    chance shows, whatever the form of the odds.
    """
    rng, odds = Random(0), duel.odds
    worth = np.random.default_rng(0).random((odds.life[A] + 1, odds.phases, odds.life[B] + 1))
    worth[0], worth[:, :, 0] = 0, 0
    payoffs = method_for(odds).payoffs(worth)

    def worth_of(position: Position) -> float:
        if (score := duel.score(position)) is not None:
            return score
        life_a, life_b, phase = duel.locate_phase(position)
        return worth[life_a, phase, life_b]

    for _ in range(6):
        state = rng.randint(1, odds.life[A]), rng.randint(1, odds.life[B]), rng.randrange(odds.stages)
        position = duel.position(*state)
        choices = rng.choice(duel.legal(position, A)), rng.choice(duel.legal(position, B))
        with located(f"play at {position} with {duel.choices[choices[A]]} and {duel.choices[choices[B]]}"):
            ends = _ends(duel, position, choices)
            rounds = (play_round(duel, Round(position), choices, random_faces(rng)) for _ in range(_ROLLS))
            _check_counts(Counter(each.after for each in rounds), ends)
            expected = sum(chance * worth_of(end) for end, chance in ends.items())
            if abs(expected - payoffs.at(*state)[choices]) > 1e-9:
                raise GameError("the solver's odds are not those of play. If there is a fast_odds, mend it.")


def _ends(duel: Duel, position: Position, choices: tuple[int, int]) -> dict[Position, float]:
    """The chance of each position that a round can end in, by following every path with real numbers."""
    ends = {position: 1.0}
    for moves in duel.meetings(choices):
        reached: dict[Position, float] = {}
        for before, chance in ends.items():

            def play(roller: Roller, before: Position = before, moves: Any = moves) -> Position:
                return duel.play(before, moves, roller)

            is_over = before != position and duel.score(before) is not None
            for after, share in [(before, 1.0)] if is_over else all_results(play, lambda _, d: amounts(d)):
                reached[after] = reached.get(after, 0) + chance * share
        ends = reached
    return ends


def _check_counts(counts: Mapping[Any, int], chances: Mapping[Any, float]) -> None:
    for what in counts.keys() | chances.keys():
        count, chance = counts.get(what, 0), min(chances.get(what, 0), 1)
        low, high = binom.interval(1 - _RARE, _ROLLS, chance)
        if not low <= count <= high:
            raise GameError(f"{count} of {_ROLLS} rolls gave {what}, whose chance should be {chance:.3g}.")


def check_proof(duel: Duel) -> str:
    """The duel is solved, and the proof holds."""
    solution = solve(duel)
    if not solution.gap < _MOST_GAP:
        raise GameError(
            f"its gap is {solution.gap:.2g}, so the value is known only that closely. A side may gain by "
            "waiting ever longer: try a limit on the rounds."
        )
    return f"value {solution.value:.4f}"


def check_whole_duels(duel: Duel) -> None:
    """Rolled duels score what the solver says that they should."""
    a, b = make_agent("nash", duel, A), make_agent("random", duel, B)
    exact, sample = head_to_head(a, b, duel), rolled(a, b, _ROLLS // 3, seed=1)
    if abs(sample.score - exact.score) > _ERRORS * _error_of(exact.score, _ROLLS // 3):
        raise GameError(f"rolled duels score {sample.score:.3f}, and should score {exact.score:.3f}.")


def _error_of(score: float, duels: int) -> float:
    """The most that the standard error of a mean score can be, with room for a rare upset."""
    return float(np.sqrt(max(score * (1 - score), 0) / duels)) + 1 / duels


def check_styles(duel: Duel) -> None:
    """A noble of each style can be made, and plays."""
    for style in styles():
        with located(f"style {style}"):
            roll_duel(make_agent("random", duel, A), make_agent(f"noble:style={style},skill=0", duel, B), 0)


def check_words(duel: Duel) -> None:
    """Random rounds can be put into words, and their positions written and read back."""
    words = duel.words
    words.heading()
    for played in _random_rounds(duel):
        position = played.position
        told = [words.standing(position), *words.before_choices(played), *words.after_choices(played)]
        if not all(isinstance(line, str) for line in told):
            raise GameError(f"Words: at {position} one of its lines is not text.")
        for column in duel.columns:
            value = getattr(position, column.name)
            if column.read(column.write(value)) != value:
                raise GameError(f"columns: {column.name} does not read back {value!r} as it writes it.")


def _random_rounds(duel: Duel, rounds: int = _RANDOM_ROUNDS) -> Iterator[Round]:
    rng = Random(0)
    match = Match(duel, random_faces(rng))
    for _ in range(rounds):
        if match.score is not None:
            match = Match(duel, random_faces(rng))
        a, b = (rng.choice(duel.legal(match.position, side)) for side in (A, B))
        yield match.play((a, b))


def check_record(duel: Duel) -> None:
    """The sheets and rules can be stored, and read back the same."""
    copy = read_duel_record(json.loads(json.dumps(duel_record(duel))), type(duel))
    if (copy.stats, copy.rules) != (duel.stats, duel.rules):
        raise GameError("a key does not read back the value that it stores. Mend its read or its record.")


def check_environment(duel: Duel) -> None:
    """In the vector environment, observations stay in range and random play scores as it should."""
    count, rng = 2000, np.random.default_rng(0)
    scores = np.full(count, np.nan)
    with closing(
        DuelVectorEnv(duel.variant, count, duels=duel, opponent="random", max_rounds=round_limit(duel))
    ) as envs:
        envs.reset(seed=0)
        while np.isnan(scores).any():
            masks = envs.action_masks()
            observations, rewards, ended, cut, _ = envs.step((rng.random(masks.shape) * masks).argmax(axis=1))
            if not abs(observations).max() <= 1:
                raise GameError("Features: an observation is not from -1 to 1. Scale it.")
            ending = (ended | cut) & np.isnan(scores)
            scores[ending] = (1 + rewards[ending]) / 2
    exact = head_to_head("random", "random", duel).score
    if abs(scores.mean() - exact) > _ERRORS * _error_of(exact, count):
        raise GameError(
            f"random play scores {scores.mean():.3f} in the environment, and should score {exact:.3f}."
        )


def check_other_keys(duel: Duel) -> str:
    """Rounds can be played with other values of the rule keys and sheet keys. Nothing is solved."""
    game, rng, tried = type(duel), Random(0), 0
    for _ in range(_RANDOM_DUELS if game.Rules.declared or game.Stats.declared else 0):
        try:
            other = drawn_duel(game, rng)
        except GameError:
            raise
        except InputError:
            # Keys that are drawn one by one may clash, and a game may refuse that.
            continue
        with located(f"with {other.rules} and {other.stats}"):
            for _ in _random_rounds(other, _RANDOM_ROUNDS // _RANDOM_DUELS):
                pass
        tried += 1
    return f"{tried} random duels"


CHECKS: dict[str, Callable[[Duel], str | None]] = {
    "Its odds can be worked out": check_size,
    "Its methods change nothing, and take all chance from the roller": check_purity,
    "The dice before the choices match the odds": check_opening_dice,
    "Rolled rounds match the odds": check_rounds,
    "It is solved, with a proof": check_proof,
    "Rolled duels score as they should": check_whole_duels,
    "Every style plays it": check_styles,
    "Its rounds can be told, and its positions written": check_words,
    "Its sheets and rules can be stored": check_record,
    "It works as an environment": check_environment,
    "It plays with other sheets and rules": check_other_keys,
}
