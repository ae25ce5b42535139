"""The shape of a duel so far: who has led, when the tide turned, and what kind of ending it has come to."""

from typing import NamedTuple

from ..rules.duel import Duel
from ..rules.position import NOBODY, A, B, Position, winner_of
from ..rules.rounds import Round

# So many rounds that go one way are a run, and so many with no hit are a lull.
_RUN = 3
# A side is at the brink with this share of its life, or with its last point.
_BRINK = 0.25

# Who was hit in each kind of moment that has a hit.
_STRUCK = {"hits": {A}, "is_hit": {B}, "both_hit": {A, B}}


class Beat(NamedTuple):
    """Something worth remarking on: the name of its list of lines, and the side that it is about."""

    kind: str
    side: int


class Arc:
    """Follows one duel, whose rounds it must be given in order."""

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        # Each side that has led, once for each time that the lead has changed hands.
        self._leaders: list[int] = []
        self._struck: list[set[int]] = []
        self._have_been_at_brink: set[int] = set()

    def follow(self, played: Round) -> Beat | None:
        """Take in the next round, and give what it has changed in the duel, if that is worth a remark."""
        words = self._duel.words
        before, now = words.leader(played.position), words.leader(played.after)
        # A ruling between the rounds may have moved the lead.
        self._note_leader(before)
        has_changed_hands = self._note_leader(now)
        struck = _STRUCK.get(words.moment(played).kind, set())
        self._struck.append(struck)

        if has_changed_hands and len(self._leaders) > 1:
            return Beat("turn", now)
        if now == NOBODY and before != NOBODY:
            return Beat("level", 1 - before)
        for side in sorted(struck - self._have_been_at_brink):
            if self._is_at_brink(played.after, side):
                self._have_been_at_brink.add(side)
                return Beat("brink", side)
        if has_changed_hands:
            return Beat("first", now)
        is_third_alike = self._struck[-_RUN:] == [struck] * _RUN and self._struck[-_RUN - 1 : -_RUN] != [
            struck
        ]
        if is_third_alike and len(struck) == 1:
            return Beat("run", 1 - min(struck))
        return Beat("lull", B) if is_third_alike and not struck and before == now else None

    def ending(self, position: Position, score: float) -> Beat:
        """How the duel has ended at this position, with this score for A. The side is the winner's."""
        meter, winner = self._duel.meter, winner_of(score)
        if winner == NOBODY:
            return Beat("both_fall" if meter.is_out(position, A) and meter.is_out(position, B) else "even", B)
        loser, ever_struck = 1 - winner, set[int]().union(*self._struck)
        if meter.is_out(position, loser) and meter.read(position)[loser] > 0:
            return Beat("yields", winner)
        if len(self._struck) == 1:
            return Beat("swift", winner)
        if loser in self._leaders:
            return Beat("comeback", winner)
        if ever_struck == {loser}:
            return Beat("rout", winner)
        return Beat("narrow" if self._is_at_brink(position, winner) else "victory", winner)

    def _note_leader(self, side: int) -> bool:
        is_new = side != NOBODY and self._leaders[-1:] != [side]
        if is_new:
            self._leaders.append(side)
        return is_new

    def _is_at_brink(self, position: Position, side: int) -> bool:
        meter = self._duel.meter
        left, full = meter.read(position)[side] - meter.out_at[side], meter.life[side]
        return left < full and left <= max(_BRINK * full, 1)
