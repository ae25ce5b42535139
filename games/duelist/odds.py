"""The Duelist's odds, by a shorter way than trying every path. A test holds the two equal.

The two checks of an exchange are independent, so a round's odds are products of the odds of single checks.
"""

from bisect import bisect
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ...rules.dice import ONE_POINT
from ...rules.odds import Derived, Floats, Ints
from ...rules.odds.blows import BlowOdds, damage_tables
from ...rules.odds.timed import timed
from ...rules.position import A, B
from .moves import DuelistMove

if TYPE_CHECKING:
    from .duel import Duelist, DuelistPosition

D20 = 20

# Whether A did a thing and whether B did, in the order of an axis of four.
_WHO = list(product((False, True), (False, True)))


def check_odds(duel: "Duelist", is_wounded: bool = False) -> Floats:
    """[side, my move, their move, passed, hit] The odds of a check. The last move on an axis is a stumble."""
    moves = duel.rules.moves
    faces = np.zeros((2, len(moves) + 1, len(moves) + 1, 2, 2))
    faces[:, -1, :, 0, 0] = D20
    for side, (number, move) in product((A, B), enumerate(moves)):
        # Their move matters only by its relation to mine, so one stands for all that are alike. A stumble
        # stands apart, since it draws no riposte.
        relations = [*(move.relation(theirs) for theirs in moves), "stumble"]
        alike = dict(zip(relations, (*moves, None), strict=True))
        counts = {each: _count_faces(duel, side, move, theirs, is_wounded) for each, theirs in alike.items()}
        faces[side, number] = [counts[relation] for relation in relations]
    return faces / D20


def _count_faces(
    duel: "Duelist", side: int, move: DuelistMove, theirs: DuelistMove | None, is_wounded: bool
) -> list[list[int]]:
    """[passed][hit] How many faces of the d20 give that. A higher face never does worse than a lower."""
    check = cache(lambda die: duel.check(side, move, theirs, die, is_wounded))
    dice = range(1, D20 + 1)
    failing = bisect(dice, False, key=lambda die: check(die).passed)
    missing = bisect(dice, False, key=lambda die: check(die).hit)
    neither = min(failing, missing)
    return [[neither, failing - neither], [missing - neither, D20 - max(failing, missing)]]


def _round_odds(duel: "Duelist", checks: tuple[Floats, Floats], phases: int) -> Floats:
    """[A's script, B's script, outcome], where the outcomes run through who hit first, who hit second, and
    the next phase. `checks` has each side's part of `check_odds`."""
    moves = duel.rules.moves
    count = stumble = len(moves)
    # [A's move, B's move, who passed, who hit]
    exchange = np.einsum("abph,baqi->abpqhi", *checks).reshape(count + 1, count + 1, 4, 4)
    # From here on, only the hits that count are hits.
    exchange = exchange @ np.eye(4)[[_WHO.index(duel.hits_that_count(*hit)) for hit in _WHO]]

    # [pair of second moves, who passed the first check, side] The move that is really played.
    pairs = list(product(range(count), repeat=2))
    played = np.where(np.array(_WHO), np.array(pairs)[:, None], stumble)
    # [pair of second moves, who passed the second check, next phase] Phase 0 is nobody's guess.
    guessers = [[duel.next_guesser(passed, (moves[a], moves[b])) for passed in _WHO] for a, b in pairs]
    earned = np.eye(phases)[np.array(guessers) + 1]
    # [who passed the first check, pair of second moves, who hit second, next phase]
    second = np.einsum("spxj,sxg->psjg", exchange[played[..., A], played[..., B]], earned)

    # [A's first, B's first, who hit first, A's second, B's second, the rest]
    both = np.tensordot(exchange[:count, :count], second, (2, 0)).reshape(count, count, 4, count, count, -1)
    return both.transpose(0, 3, 1, 4, 2, 5).reshape(count**2, count**2, -1)


def duelist_odds(duel: "Duelist") -> Derived:
    """A phase is who holds the guess, and with `rounds` the round's number too. Each has one stage."""
    phases = tuple(start._replace(hp_a=0, hp_b=0) for start in (duel.start, *duel.other_starts()))
    odds = _odds_without_limit(duel, [phase for phase in phases if phase.round == 1])
    if not duel.rules.rounds:
        return Derived(odds, phases, phases)
    of_a, of_b = (_counts(duel, side)[1:].tolist() for side in (A, B))
    final_score = np.array([[duel.score_on_time(hp_a, hp_b) for hp_b in of_b] for hp_a in of_a], dtype=float)
    return Derived(timed(odds, duel.rules.rounds, final_score), phases, phases)


def _counts(duel: "Duelist", side: int) -> Ints:
    """[life] The hit points, or touches, that a side has with so much life."""
    return duel.meter.out_at[side] + np.arange(duel.life[side] + 1)


def _tables(duel: "Duelist", phases: int) -> tuple[Floats, tuple[Ints, Ints] | None]:
    """[table, A's script, B's script, outcome] `_round_odds` by who is wounded, and their `table_shift`."""
    if not duel.rules.wounded:
        return _round_odds(duel, (duel.check_odds[A], duel.check_odds[B]), phases)[None], None
    checks = {False: duel.check_odds, True: check_odds(duel, is_wounded=True)}
    tables = np.array([_round_odds(duel, (checks[a][A], checks[b][B]), phases) for a, b in _WHO])
    a_is_wounded, b_is_wounded = (_counts(duel, side) <= duel.wounded_at(side) for side in (A, B))
    return tables, (2 * a_is_wounded, 1 * b_is_wounded)


def _odds_without_limit(duel: "Duelist", phases: "list[DuelistPosition]") -> BlowOdds:
    """The odds if the rounds were not counted. All the `phases` share their tables of transitions."""
    # The same scripts are barred to both sides in every position.
    is_legal = np.array(duel.legal_mask(duel.start, A))
    tables, table_shift = _tables(duel, len(phases))
    tables[:, ~is_legal] = tables[:, :, ~is_legal] = 0
    possible = np.nonzero(tables)
    a_first, b_first, a_second, b_second, next_phase = np.indices((2, 2, 2, 2, len(phases))).reshape(5, -1)
    # A takes the blows that B lands.
    blows = np.array([[b_first, b_first + b_second], [a_first, a_first + a_second]]).transpose(2, 0, 1)
    by_touches = duel.rules.end == "touches"
    blow_dice = (ONE_POINT, ONE_POINT) if by_touches else (duel.stats[A].damage, duel.stats[B].damage)
    return BlowOdds(
        life=duel.life,
        moves=len(duel.rules.moves),
        phase=np.arange(len(phases)),
        chance=np.ones(len(phases)),
        guesser=np.array([duel.guesser(phase) for phase in phases]),
        legal=np.tile(is_legal, (2, len(phases), 1)),
        table=np.zeros(len(phases), dtype=np.int64),
        transitions=np.column_stack(possible),
        transition_chance=tables[possible],
        blows=blows,
        struck=blows[:, :, -1] > 0,
        next_phase=next_phase,
        blow_dice=blow_dice,
        damage=damage_tables(blow_dice, duel.life, 2),
        table_shift=table_shift,
    )
