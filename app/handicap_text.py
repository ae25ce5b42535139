"""The skill that gives a player a wanted chance of winning, in sentences for the terminal and the page."""

from collections.abc import Iterator
from typing import NamedTuple

from ..agents.nobles.handicap import NEAR, Handicap
from ..agents.nobles.people import KINDS
from ..rules.duel import Duel
from ..rules.position import A
from ..rules.text import capital, percent
from .rule_hints import change_for_hit_points


class Answer(NamedTuple):
    """The handicap that was found, with the chance that was wanted and the kind of player that it assumes."""

    wanted: float
    player: str
    handicap: Handicap


def handicap_lines(duel: Duel, answer: Answer) -> Iterator[str]:
    """Sentences that give the skill or, if no skill will do, the change of a sheet that would."""
    wanted, player, found = answer
    name = duel.names[A]
    assumption = f"This assumes a {KINDS[player].name} player, who {KINDS[player].described}."
    if found.reached:
        is_near = abs(found.wins - wanted) <= NEAR
        nearest = "" if is_near else f", the nearest to {percent(wanted, 0)} that a skill gives"
        yield f"At skill {found.skill}, {name} wins {percent(found.wins)} of duels{nearest}. {assumption}"
        return

    yield f"{percent(wanted, 0)} is out of reach: {name} wins {_span(found.reach)}. {assumption}"
    change = found.change
    if change is None:
        yield from _why_no_change(duel)
        return
    low, high = change.reach
    is_enough = low - NEAR <= wanted <= high + NEAR
    preface = "The smallest change that would do" if is_enough else "The nearest change"
    gift = f"give {duel.names[change.side]} {duel.words.stat(change.key, change.to)}, not {change.was}"
    yield f"{preface}: {gift}. Then {name} wins {_span(change.reach)}."


def _why_no_change(duel: Duel) -> Iterator[str]:
    if not duel.Stats.declared:
        yield f"{capital(duel.title)} takes no numbers from the sheets, so there are none to change."
        return
    yield "No change to one side's sheet that was tried would do."
    if change := change_for_hit_points(duel):
        yield f"Hit points end nothing with {change.in_force}. Try {change.flag}."


def _span(reach: tuple[float, float]) -> str:
    low, high = map(percent, reach)
    return f"{low} at every skill" if low == high else f"from {low} to {high}, depending on the skill"
