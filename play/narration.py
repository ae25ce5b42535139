"""A line or two about each round, from what really happened in it, in the noble's style."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random

from ..agents.nobles.habits import Habits
from ..rules.duel import Duel
from ..rules.match import reveal_of
from ..rules.position import A, B
from ..rules.text import titled
from ..sheets.style_files import Style
from .playthrough import Played

_TELL_EVERY = 3
"""A tell is shown at most once in so many rounds."""
_PLAIN = {
    "hits": (
        "{name}'s {move} finds its mark.",
        "{name} gets through with the {move}.",
        "{foe} is too slow for {name}'s {move}.",
        "{name} forces {foe} back.",
        "{name} has the better of it.",
    ),
    "misses": ("{name}'s {move} cuts only air.", "{foe} is not there when {name}'s {move} arrives."),
    "is_hit": (
        "{foe}'s {move} drives {name} back.",
        "{name} reels from {foe}'s {move}.",
        "{foe}'s {move} slips past {name}'s guard.",
        "{name} gives ground.",
        "{foe} has the better of it.",
    ),
    "both_hit": (
        "Neither gives way, and both pay for it.",
        "Both blows land.",
        "{name} and {foe} trade blows.",
    ),
    "foe_misses": ("{foe}'s {move} goes wide.", "{foe} tries the {move}, and does not get through."),
    "stumbles": ("{name} stumbles.", "{name} misses a step, and the second move never comes."),
    "foe_stumbles": ("{foe} stumbles, but comes to no harm.", "{foe} slips, and is lucky not to be hit."),
    "circles": (
        "They circle, each waiting for the other to err.",
        "Steel rings, and neither is the worse for it.",
        "Neither finds an opening.",
    ),
    # These must suit any ending: a death, a surrender, the last touch or the last bout.
    "wins": ("{foe} is beaten.",),
    "loses": ("{name} is beaten.",),
    "both_fall": ("Neither can go on.",),
}


class Narrator:
    """Give it the rounds in order. With one seed it always tells a duel the same way."""

    def __init__(self, duel: Duel, style: Style | None, seed: int, *, tells: bool = True) -> None:
        self._duel, self._seed, self._own = duel, seed, dict(style.says if style else ())
        self._habits = Habits(style, duel, B) if style and tells else None
        self._urges = cache(Habits.urges)
        self._memory, self._said, self._told = 0, Counter[str](), dict[int, int]()

    def tell(self, played: Played) -> list[str]:
        moment, move = self._duel.words.moment(played.round)
        lines = [self._line(moment, move)]
        if (score := self._duel.score(played.round.after)) is not None:
            lines.append(self._line({0.0: "wins", 1.0: "loses"}.get(score, "both_fall"), None))
        elif moment == "both_hit" and self._own.get("hits"):
            lines.append(self._line("hits", move, own_only=True))
        return [" ".join(lines), *self._tells(played)]

    def _line(self, moment: str, move: str | None, *, own_only: bool = False) -> str:
        """The line that has been used least, the style's own first. Without a move, none is named."""
        own, plain = (
            Random(f"{self._seed} {moment}").sample(lines, len(lines))
            for lines in (self._own.get(moment, ()), () if own_only else _PLAIN[moment])
        )
        line = min((line for line in own + plain if move or "{move}" not in line), key=self._said.__getitem__)
        self._said[line] += 1
        words = {"name": self._duel.names[B], "foe": self._duel.names[A], "move": titled(move or "")}
        return re.sub(r"\{(name|foe|move)\}", lambda found: words[found[1]], line)

    def _tells(self, played: Played) -> Iterator[str]:
        """A habit that was just seen in action. Told after the reveal, it gives no choice away."""
        if (habits := self._habits) is None:
            return
        life_a, life_b, stage = self._duel.locate(played.round.position)
        place = (
            habits.moods(life_a)[life_b - 1],
            self._memory,
            stage,
            self._duel.opening_of(played.round.choices[B]),
        )
        self._memory = int(
            habits.next_memory[(self._memory, *map(int, reveal_of(self._duel, played.round, B)))]
        )
        for number, habit in enumerate(habits.style.habits):
            is_due = played.number >= self._told.get(number, -_TELL_EVERY) + _TELL_EVERY
            if habit.tell and is_due and self._urges(habits, number)[place]:
                self._told[number] = played.number
                yield habit.told(self._duel.names[B])
                return
