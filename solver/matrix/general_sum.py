"""Equilibria of two-player games that need not be zero-sum.

Three searches offer candidates: the vertices of both best-reply polytopes, which give every equilibrium of a
game that is not degenerate; each pair of supports; and Lemke and Howson's paths. None is trusted, and every
candidate is checked. `own_a` and `own_b` are each player's payoffs with their own choices as the rows.
"""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice, product
from math import comb

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...rules.errors import InputError, located
from ..progress import Progress
from .zero_sum import checked_payoffs, solve_matrix

Floats = NDArray[np.float64]
MixPair = tuple[Floats, Floats]

MAX_LISTED = 1000
# The most vertices of a polytope. That of a 10 x 10 game has at most 4,004.
_MAX_VERTICES = 8000
# The most choices of both players together, since Qhull is slow in many dimensions.
_MAX_CHOICES = 40
# The most pairs of supports. A 7 x 7 game has 3,431.
_MAX_SUPPORTS = 4000
# The most entries of tableaux that all Lemke-Howson paths together may update.
_MAX_WORK = 2e9
_TOLERANCE = 1e-9

_DEGENERATE = (
    "The game is degenerate (best replies tie, or nearly), so there may be other equilibria, "
    "even whole ranges of them."
)
_TOO_LARGE = (
    "The game is too large to enumerate. The list has its pure equilibria and those that a limited "
    "Lemke-Howson search reached."
)
_UNSTABLE = "Rounding spoiled the enumeration of this game, so some mixed equilibria may be missing."
_TOO_MANY = f"The game has more than {MAX_LISTED:,} equilibria. Only the first are listed, pure ones first."


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Both mixes, what they pay, and the most that either player could gain by changing alone."""

    row: Floats
    column: Floats
    row_payoff: float
    column_payoff: float
    regret: float


@dataclass(frozen=True)
class Equilibria:
    """Verified equilibria. `reason` says why there may be others, and is None if there are none."""

    equilibria: tuple[Equilibrium, ...]
    complete: bool
    reason: str | None


def find_equilibria(
    row_payoffs: ArrayLike, column_payoffs: ArrayLike, *, progress: Progress | None = None
) -> Equilibria:
    """Find a game's Nash equilibria. Each player maximises their own payoff.

    Args:
        row_payoffs: The row player's payoffs, as rows of numbers.
        column_payoffs: The column player's payoffs, also with the row player's choices as the rows.
        progress: Is told how far the search of a large game has come.

    Returns:
        Up to MAX_LISTED equilibria, the pure ones first, and whether those are sure to be all.

    Raises:
        InputError: If either is not a matrix of finite real numbers, or their shapes differ.
    """
    with located("the row player's payoffs"):
        a = checked_payoffs(row_payoffs)
    with located("the column player's payoffs"):
        b = checked_payoffs(column_payoffs)
    if a.shape != b.shape:
        raise InputError(
            f"the matrices are {a.shape[0]} x {a.shape[1]} and {b.shape[0]} x {b.shape[1]}. "
            "Give both the same rows (the row player's choices) and the same columns."
        )
    pure = list(islice(_pure(a, b), MAX_LISTED + 1))
    own_a, own_b = _centred(a), _centred(b.T)

    def verified(mixes: MixPair) -> bool:
        return _replies_best(own_a, *mixes) and _replies_best(own_b, *mixes[::-1])

    if len(pure) > MAX_LISTED:
        mixed, reason = [], _TOO_MANY
    elif min(a.shape) == 1:
        mixed, reason = [], _DEGENERATE if len(pure) > 1 else None
    else:
        mixed, reason = _enumerated(_positive(own_a), _positive(own_b))
        # A game that is not degenerate has an odd number of equilibria.
        if not reason and (len(mixed) % 2 == 0 or not all(map(verified, mixed))):
            reason = _UNSTABLE
        if reason:
            mixed = chain(
                mixed, _by_supports(own_a, own_b), _lemke_howson(_positive(own_a), _positive(own_b), progress)
            )
    found = _distinct(pure, filter(verified, mixed))
    if not found:
        # A long search came to nothing, but a zero-sum game can still be solved.
        with np.errstate(over="ignore"):
            zero_sum = np.all(a + b == a[0, 0] + b[0, 0])
        if zero_sum:
            solution = solve_matrix(a)
            found = list(filter(verified, [(np.asarray(solution.row), np.asarray(solution.column))]))
    if len(found) > MAX_LISTED:
        reason = _TOO_MANY
    return Equilibria(tuple(_measured(a, b, *mixes) for mixes in found[:MAX_LISTED]), not reason, reason)


def _centred(own: Floats) -> Floats:
    """The same preferences with no scale or offset. The median keeps small payoffs beside a huge one."""
    # Scaling by a power of two is exact, and nothing overflows afterwards.
    own = np.ldexp(own, -np.frexp(np.abs(own).max())[1])
    return own - np.median(own, axis=0)


def _positive(own: Floats) -> Floats:
    """The same preferences with every payoff from 1 to 2."""
    return 1 + (own - own.min()) / (np.ptp(own) or 1)


def _replies_best(own: Floats, mine: Floats, theirs: Floats) -> bool:
    """Whether no choice beats any in `mine` by more than rounding. This trusts none of the searches."""
    payoffs, slack = own @ theirs, _TOLERANCE * (np.abs(own) @ theirs)
    return bool(mine.any() and (payoffs + slack)[mine > 0].min() >= (payoffs - slack).max())


def _measured(a: Floats, b: Floats, row: Floats, column: Floats) -> Equilibrium:
    rows, columns = a @ column, row @ b
    regret = max(row @ (rows.max() - rows), column @ (columns.max() - columns))
    return Equilibrium(row, column, float(row @ rows), float(column @ columns), float(regret))


def _distinct(pure: list[MixPair], others: Iterable[MixPair]) -> list[MixPair]:
    """The pure equilibria, then the others once each, simplest first."""
    mixed: list[MixPair] = []
    seen = [np.concatenate(mixes) for mixes in pure]
    for mixes in others:
        both = np.concatenate(mixes)
        if not (seen and np.abs(seen - both).max(axis=1).min() < 1e-8):
            seen.append(both)
            mixed.append(mixes)
            if len(pure) + len(mixed) > MAX_LISTED:
                break
    return pure + sorted(mixed, key=lambda mixes: [np.count_nonzero(mix) for mix in mixes])


def _pure(a: Floats, b: Floats) -> Iterator[MixPair]:
    for row, column in np.argwhere((a == a.max(axis=0)) & (b == b.max(axis=1, keepdims=True))):
        yield np.eye(1, a.shape[0], row)[0], np.eye(1, a.shape[1], column)[0]


def _mix(weights: Floats) -> Floats:
    weights = np.where(weights > 1e-12, weights, 0.0)
    return weights / (weights.sum() or 1)


def _enumerated(own_a: Floats, own_b: Floats) -> tuple[list[MixPair], str | None]:
    """Pair the vertices of Nashpy's best-reply polytopes, and say why that may not be every equilibrium.

    `Game.vertex_enumeration` rebuilds one polytope for each vertex of the other, and does not tell
    whether the game is degenerate.
    """
    choices = sum(own_a.shape)
    if choices > _MAX_CHOICES or max(_most_vertices(size, choices) for size in own_a.shape) > _MAX_VERTICES:
        return [], _TOO_LARGE
    from scipy.spatial import QhullError

    try:
        rows, unused_rows, best_columns = _vertices(own_b)
        columns, unused_columns, best_rows = _vertices(own_a)
    except (QhullError, ValueError):
        return [], _UNSTABLE
    row_labels, column_labels = np.hstack([unused_rows, best_columns]), np.hstack([best_rows, unused_columns])
    degenerate = row_labels.sum(axis=1).max() > len(own_a) or column_labels.sum(axis=1).max() > len(own_b)
    # In an equilibrium each choice is unused or a best reply.
    bits = 1 << np.arange(choices, dtype=np.int64)
    column_bits, every = column_labels @ bits, bits.sum()
    pairs = (
        (_mix(row), _mix(column))
        for row, row_bits in zip(rows, row_labels @ bits, strict=True)
        for column in columns[(column_bits | row_bits) == every]
    )
    return list(islice(pairs, 10 * MAX_LISTED)), _DEGENERATE if degenerate else None


def _most_vertices(dimension: int, facets: int) -> int:
    """The most vertices that a polytope can have, by McMullen's upper bound theorem."""
    down, up = dimension // 2, (dimension + 1) // 2
    return comb(facets - up, down) + comb(facets - down - 1, up - 1)


def _vertices(theirs: Floats) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
    """One player's vertices, and at each the choices unused and the other's best replies."""
    from nashpy.polytope import build_halfspaces, non_trivial_vertices

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        points = np.array([point for point, _ in non_trivial_vertices(build_halfspaces(theirs))])
    return points, points < _TOLERANCE, points @ theirs.T > 1 - _TOLERANCE


def _by_supports(own_a: Floats, own_b: Floats) -> Iterator[MixPair]:
    """Candidates from each pair of supports of a small game.

    Beside a huge payoff the polytopes blur the small ones, but a support without it is solved precisely.
    """
    height, width = own_a.shape
    if comb(height + width, height) > _MAX_SUPPORTS:
        return

    def equalizing(own: Floats, mine: tuple[int, ...], theirs: tuple[int, ...]) -> Floats:
        steps = np.diff(own[np.ix_(mine, theirs)], axis=0)
        mix = np.zeros(own.shape[1])
        # By Cramer's rule, a tiny chance is as precise as a large one.
        mix[list(theirs)] = [(-1) ** k * np.linalg.det(np.delete(steps, k, 1)) for k in range(len(theirs))]
        return mix / (mix.sum() or 1)

    for size in range(2, min(height, width) + 1):
        for rows, columns in product(combinations(range(height), size), combinations(range(width), size)):
            with np.errstate(all="ignore"):
                row, column = equalizing(own_b, columns, rows), equalizing(own_a, rows, columns)
            if row.min() >= 0 and column.min() >= 0:
                yield row, column


def _lemke_howson(own_a: Floats, own_b: Floats, progress: Progress | None) -> Iterator[MixPair]:
    """The ends of paths from several labels, for as long as the work allowed lasts.

    Nashpy's cannot be stopped, and its entries overflow on long paths, after which it loops for ever.
    """
    height, width = own_a.shape
    choices = height + width
    pivots = most_pivots = int(_MAX_WORK / (max(height, width) * choices + 50_000))
    # One long path must not use up all the pivots.
    longest = max(pivots // 8, min(pivots, 200))
    for label in np.unique(np.linspace(0, choices - 1, 32, dtype=int)):
        if pivots <= 0:
            return
        # A variable's column is its label: the rows first, then the columns.
        tableaux = (
            np.hstack([own_b, np.eye(width), np.ones((width, 1))]),
            np.hstack([np.eye(height), own_a, np.ones((height, 1))]),
        )
        slacks = np.arange(height, choices), np.arange(height)
        bases = [slack.copy() for slack in slacks]
        side, entering = int(label >= height), label
        for _ in range(min(pivots, longest)):
            pivots -= 1
            if progress:
                progress(most_pivots - pivots, most_pivots)
            row = _pivot(tableaux[side], entering, slacks[side])
            if row is None:
                break
            entering, bases[side][row] = bases[side][row], entering
            side = 1 - side
            if entering == label:
                values = np.zeros((2, choices))
                for player in (0, 1):
                    values[player, bases[player]] = tableaux[player][:, -1]
                yield _mix(values[0, :height]), _mix(values[1, height:])
                break


def _pivot(tableau: Floats, entering: int, slacks: NDArray[np.int_]) -> int | None:
    """Bring a variable in and return its row. Breaking ties lexicographically prevents cycles."""
    column = tableau[:, entering].copy()
    rows = np.flatnonzero(column > _TOLERANCE)
    if not len(rows):
        return None
    for key in chain([-1], slacks):
        ratios = tableau[rows, key] / column[rows]
        rows = rows[ratios <= ratios.min() + 1e-12]
        if len(rows) == 1:
            break
    scaled = tableau[rows[0]] / column[rows[0]]
    tableau -= np.outer(column, scaled)
    tableau[rows[0]] = scaled
    return int(rows[0])
