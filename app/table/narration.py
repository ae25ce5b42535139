"""A line or two about each round, from what really happened in it, in the noble's style."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

from ...agents.habits import Habits, opening_of
from ...rules.duel import Duel
from ...rules.duelist import Round
from ...rules.odds import NOBODY
from ...rules.position import A, B
from ...sheets.style_files import Style
from ..words import titled
from .game import Played

_TELL_EVERY = 3
"""A tell is shown at most once in so many rounds."""
_PLAIN = {
    "hits": (
        "{name}'s {move} finds its mark.",
        "{name} gets through with the {move}.",
        "{foe} is too slow for {name}'s {move}.",
    ),
    "misses": ("{name}'s {move} cuts only air.", "{foe} is not there when {name}'s {move} arrives."),
    "is_hit": (
        "{foe}'s {move} drives {name} back.",
        "{name} reels from {foe}'s {move}.",
        "{foe}'s {move} slips past {name}'s guard.",
    ),
    "both_hit": (
        "Neither gives way, and both bleed for it.",
        "Both blades land.",
        "{name} and {foe} trade blows.",
    ),
    "stumbles": ("{name} stumbles.", "{name} misses a step, and the second move never comes."),
    "foe_stumbles": (
        "{foe} stumbles, but {name} makes nothing of it.",
        "{foe} slips, and gets away with it.",
    ),
    "circles": (
        "They circle, each waiting for the other to err.",
        "Steel rings, and nothing comes of it.",
        "Neither finds an opening.",
    ),
    "wins": ("{foe} can fight no more.",),
    "loses": ("{name} can fight no more.",),
    "both_fall": ("They fall together.",),
}


class Narrator:
    """Give it the rounds in order. With one seed it always tells a duel the same way."""

    def __init__(self, duel: Duel, style: Style | None, seed: int) -> None:
        self._duel, self._seed = duel, seed
        self._lines = _PLAIN | {moment: lines for moment, lines in (style.says if style else ()) if lines}
        self._habits = style and Habits(style, duel, B)
        self._memory, self._said, self._told = 0, Counter[str](), dict[int, int]()

    def tell(self, played: Played) -> list[str]:
        moment, move = self._moment(played)
        lines = [self._line(moment, move)]
        if (score := self._duel.score(played.result.after)) is not None:
            lines.append(self._line({0.0: "wins", 1.0: "loses"}.get(score, "both_fall"), move))
        return [" ".join(lines), *self._tells(played)]

    def _moment(self, played: Played) -> tuple[str, str]:
        """What the round was, for B, and the move that made it so."""
        result = played.result
        if not isinstance(result, Round):
            winner = result.decision.winner
            moment = "circles" if winner == NOBODY else "hits" if winner == B else "is_hit"
            return moment, self._duel.choices[played.choices[max(winner, A)]]
        a, b = (
            [check for exchange in result.exchanges if (check := exchange.checks[side])] for side in (A, B)
        )
        by_a, by_b = ([check.move.name for check in checks if check.hit] for checks in (a, b))
        if by_a or by_b:
            return "both_hit" if by_a and by_b else "hits" if by_b else "is_hit", (by_b or by_a)[-1]
        if attacks := [check.move.name for check in b if check.move.offensive]:
            return "misses", attacks[-1]
        return "stumbles" if not b[0].passed else "foe_stumbles" if not a[0].passed else "circles", b[
            0
        ].move.name

    def _line(self, moment: str, move: str) -> str:
        """Each of a moment's lines comes once before any comes again, the style's own first."""
        own = Random(f"{self._seed} {moment}").sample(self._lines[moment], len(self._lines[moment]))
        lines = list(dict.fromkeys([*own, *_PLAIN[moment]]))
        line = lines[self._said[moment] % len(lines)]
        self._said[moment] += 1
        words = {"name": self._duel.names[B], "foe": self._duel.names[A], "move": titled(move)}
        return re.sub(r"\{(name|foe|move)\}", lambda found: words[found[1]], line)

    def _tells(self, played: Played) -> Iterator[str]:
        """A habit that was just seen in action. Told after the reveal, it gives no choice away."""
        if (habits := self._habits) is None:
            return
        life_a, life_b, stage = self._duel.locate(played.position)
        place = (
            habits.moods(life_a)[life_b - 1],
            self._memory,
            stage,
            opening_of(self._duel, played.choices[B]),
        )
        self._memory = int(habits.next_memory[(self._memory, *map(int, played.reveal(B)))])
        for number, habit in enumerate(habits.style.habits):
            is_due = played.number >= self._told.get(number, -_TELL_EVERY) + _TELL_EVERY
            if habit.tell and is_due and habits.urges(number)[place]:
                self._told[number] = played.number
                yield habit.told(self._duel.names[B])
                return
