"""The rows of a card, and the positions that each one covers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Bools, Ints
from ...rules.position import A, B
from ...solver.branches import NO_GUESS, branch_count, branch_of
from .situations import Case, Situations

NO_ROW = -1

# The lowest and the highest number of a band.
Span = tuple[int, int]
# For A's life, B's life and then each of `Situations.axes`: the top of every band but the highest.
Cuts = tuple[tuple[int, ...], ...]


class Row(NamedTuple):
    """One row of a card.

    Attributes:
        kind: "usual", or "case" where some choices are barred. With the guess, "facing" is for when the foe
            holds it, "naming" gives the move that the noble asks about, and "told" follows the answer.
        stages: [stage] Whether it is rolled on there for a choice. A naming row never is.
        spans: For a usual row or a case's, its band of A's life, of B's life and of each axis.
        case: The case that it is for, if any.
        branch: The move named and the answer, numbered as in a mix.
    """

    kind: Literal["usual", "case", "facing", "naming", "told"]
    stages: Bools
    spans: tuple[Span, ...] = ()
    case: Case = ()
    branch: int = NO_GUESS


@dataclass(frozen=True)
class Bands:
    """The rows that some cuts make.

    Attributes:
        duel: The duel that the card is for.
        situations: Its stages, sorted.
        cuts: Those of the usual rows.
        case_cuts: Those of each case's rows. They never cut a life.
        named: The moves that the noble may name when it holds the guess.
    """

    duel: Duel
    situations: Situations
    cuts: Cuts
    case_cuts: Cuts
    named: tuple[int, ...]

    @cached_property
    def rows(self) -> list[Row]:
        """Every row, in the order of printing."""
        rows = self._banded(Row("usual", self.situations.usual), self.cuts)
        for case, stages in self.situations.cases.items():
            rows += self._banded(Row("case", stages, case=case), self.case_cuts)
        guesser = self.duel.odds.guesser
        if (guesser == A).any():
            rows.append(Row("facing", guesser == A))
        if self.named:
            rows.append(Row("naming", np.zeros(len(guesser), dtype=bool)))
            for move, told_yes in product(self.named, (True, False)):
                rows.append(Row("told", guesser == B, branch=int(branch_of(move, told_yes))))
        return rows

    @cached_property
    def limits(self) -> list[Span]:
        """The whole range of A's life, of B's life and of each axis."""
        axes = [(int(axis.numbers.min()), int(axis.numbers.max())) for axis in self.situations.axes]
        return [(1, self.duel.life[A]), (1, self.duel.life[B]), *axes]

    def band(self, side: int, lives: Ints) -> Ints:
        """The number of the band that each of a side's `lives` is in, counting from the lowest."""
        return np.searchsorted(self.cuts[side], lives)

    @cached_property
    def row_numbers(self) -> Ints:
        """[band of A, band of B, stage, branch] The number of the row to roll on, or NO_ROW."""
        bands = len(self.cuts[A]) + 1, len(self.cuts[B]) + 1
        numbers = np.full((*bands, len(self.duel.stages), branch_count(len(self.duel.guesses))), NO_ROW)
        for number, row in enumerate(self.rows):
            if row.kind == "usual":
                band_a, band_b = (self.band(side, np.array(row.spans[side][0])) for side in (A, B))
                numbers[band_a, band_b, row.stages, row.branch] = number
            else:
                numbers[:, :, row.stages, row.branch] = number
        return numbers

    def _banded(self, whole: Row, cuts: Cuts) -> list[Row]:
        """One row cut into a row for each combination of bands that can arise."""
        spans_a, spans_b, *axis_spans = (
            [(below + 1, top) for below, top in pairwise((low - 1, *tops, high))]
            for tops, (low, high) in zip(cuts, self.limits, strict=True)
        )
        # Rows run from the start of a duel towards its end: lives fall, and a count such as the round rises.
        # The lead runs from ahead to behind.
        axes = self.situations.axes
        ordered = [
            spans if axis.column else spans[::-1] for axis, spans in zip(axes, axis_spans, strict=True)
        ]
        rows = []
        for span_b, span_a, *spans in product(spans_b[::-1], spans_a[::-1], *ordered):
            stages = whole.stages.copy()
            for axis, (low, high) in zip(axes, spans, strict=True):
                stages &= (low <= axis.numbers) & (axis.numbers <= high)
            if stages.any():
                rows.append(whole._replace(stages=stages, spans=(span_a, span_b, *spans)))
        return rows
