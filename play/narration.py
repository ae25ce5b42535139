"""A line or two about each round, from what really happened in it, in the noble's style."""

import re
from collections import Counter
from random import Random

from ..rules.duel import Duel
from ..rules.position import NOBODY, A, B, Position, winner_of
from ..rules.text import titled
from ..sheets.persona import pronouns_of, short_names
from ..sheets.style_files import Style
from .playthrough import Played

# Lines for each kind of moment, in a duel whose blows cost life. {name} is the NPC, and {foe} the player.
_LINES_OF_BLOWS = {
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
}

# Lines for any other duel. They claim only who had the better of a round, and so suit every game.
_PLAIN_LINES = {
    "hits": (
        "{name} has the better of the {round}.",
        "The {round} goes to {name}.",
        "{foe} comes off worse.",
    ),
    "is_hit": (
        "{foe} has the better of the {round}.",
        "The {round} goes to {foe}.",
        "{name} comes off worse.",
    ),
    "both_hit": ("Each scores against the other.", "Neither comes through the {round} untouched."),
    "no_hit": (
        "Neither makes the {round} tell.",
        "Neither gains much by that {round}.",
        "There is little between them in that {round}.",
    ),
}

# Further lines, for a character whose sheet has pronouns. {them} and {their} are the NPC's, and {foe_them}
# and {foe_their} the player's. None has a pronoun for its subject, so every verb suits every character.
_PRONOUN_LINES_OF_BLOWS = {
    "hits": ("{name} presses {their} advantage.", "{foe} drops {foe_their} guard, and pays for it."),
    "misses": ("{name} puts {their} weight behind the {move}, to no avail.",),
    "is_hit": (
        "{name} feels the blow go through {their} guard.",
        "{foe} sees {foe_their} chance, and takes it.",
    ),
    "both_hit": (
        "{name} lands {their} blow, and takes one in return.",
        "{foe} hits, but it costs {foe_them}.",
    ),
    "foe_misses": ("{foe} wastes {foe_their} {move}.", "{name} lets the {move} pass {them} by."),
    "stumbles": ("{name} loses {their} footing.",),
    "foe_stumbles": ("{foe} loses {foe_their} footing, and finds it again.",),
    "circles": ("{name} keeps {their} distance.", "{foe} bides {foe_their} time."),
}
_PLAIN_PRONOUN_LINES = {
    "hits": ("{name} has the {round} {their} own way.", "{foe} sees the {round} go against {foe_them}."),
    "is_hit": ("{foe} has the {round} {foe_their} own way.", "{name} sees the {round} go against {them}."),
    "no_hit": ("{name} holds {their} own.", "{foe} holds {foe_their} own."),
}
_PRONOUN = re.compile(r"\{((?:foe_)?(?:them|their))\}")

# These must suit any ending: a death, a surrender, the last touch or a lead on points.
_ENDINGS = {
    "wins": ("{foe} is beaten.",),
    "loses": ("{name} is beaten.",),
    "both_fall": ("Neither can go on.",),
    "draw": ("Honours are even.",),
}


def _pronoun_lines(duel: Duel, lines: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Those of `lines` whose pronouns the duel's sheets give, with these filled in."""
    words = {}
    for side, prefix in ((A, "foe_"), (B, "")):
        if pronouns := pronouns_of(duel.sheets[side]):
            words |= {f"{prefix}them": pronouns.object, f"{prefix}their": pronouns.possessive}
    return {
        moment: tuple(
            _PRONOUN.sub(lambda found: words[found[1]], line)
            for line in choices
            if words.keys() >= set(_PRONOUN.findall(line))
        )
        for moment, choices in lines.items()
    }


class Narrator:
    """Tells one duel's rounds, which it must be given in order. One seed always gives the same telling.

    A style's own lines speak of blades and wounds, so they are used only where a blow costs life.
    A duelist goes by the short name and the pronouns on their sheet, if it has any.

    Args:
        duel: What is played.
        style: The NPC's style, if it has one.
        seed: Decides the order in which lines are used.
    """

    def __init__(self, duel: Duel, style: Style | None, seed: int) -> None:
        self._duel = duel
        self._seed = seed
        self._has_blows = bool(duel.meter.fields)
        self._common_lines = (_LINES_OF_BLOWS if self._has_blows else _PLAIN_LINES) | _ENDINGS
        self._own_lines = dict(style.says) if style and self._has_blows else {}
        self._pronoun_lines = _pronoun_lines(
            duel, _PRONOUN_LINES_OF_BLOWS if self._has_blows else _PLAIN_PRONOUN_LINES
        )
        self._names = short_names(duel.sheets, duel.names)
        self._uses = Counter[str]()

    def tell(self, played: Played) -> list[str]:
        """A line that tells the next round."""
        moment, move = self._duel.words.moment(played.round)
        if moment not in self._common_lines:
            # The plain lines do not say how a round came to have no hit.
            moment = "no_hit"
        lines = [self._line(moment, move)]
        if ending := self._ending(played.round.after):
            lines.append(self._line(ending, None))
        elif moment == "both_hit" and self._own_lines.get("hits"):
            lines.append(self._line("hits", move, own_only=True))
        return [" ".join(lines)]

    def _ending(self, position: Position) -> str | None:
        """How the duel has ended for the NPC, as a key of `_ENDINGS`, or None if it goes on."""
        score = self._duel.score(position)
        if score is None:
            return None
        if (winner := winner_of(score)) != NOBODY:
            return "wins" if winner == B else "loses"
        both_are_out = all(self._duel.meter.is_out(position, side) for side in (A, B))
        return "both_fall" if both_are_out else "draw"

    def _line(self, moment: str, move: str | None, *, own_only: bool = False) -> str:
        """The line for a moment that has been used least. Among equals, the style's own come first."""
        lines = self._shuffled(moment, self._own_lines.get(moment, ()))
        if not own_only:
            common = self._shuffled(moment, self._pronoun_lines.get(moment, ()))
            common += self._shuffled(moment, self._common_lines[moment])
            lines += [line.replace("{round}", self._duel.words.round) for line in common]
        if not move:
            lines = [line for line in lines if "{move}" not in line]
        line = min(lines, key=lambda line: self._uses[line])
        self._uses[line] += 1
        words = {"name": self._names[B], "foe": self._names[A], "move": titled(move or "")}
        # A user's line may have other braces, on which str.format would fail.
        return re.sub(r"\{(name|foe|move)\}", lambda found: words[found[1]], line)

    def _shuffled(self, moment: str, lines: tuple[str, ...]) -> list[str]:
        return Random(f"{self._seed} {moment}").sample(lines, len(lines))
