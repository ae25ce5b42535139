"""The answer to `--player-wins`, as text and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ....agents.nobles.handicap import NEAR, Handicap, find_handicap, read_player, read_share
from ....agents.nobles.people import KINDS
from ....rules.duel import Duel
from ....rules.errors import InputError, located
from ....rules.position import SIDES, A
from ....rules.text import capital, percent
from ....sheets.style_files import Style
from ..progress import progress_shown
from ..rule_hints import change_for_hit_points


class Answer(NamedTuple):
    """The handicap that was found, with the chance that was wanted and the kind of player that it assumes."""

    wanted: float
    player: str
    handicap: Handicap


def check_player(player: str, player_wins: str | None) -> None:
    """Raise InputError if `--player` is not a kind of player, or is given without `--player-wins`."""
    if read_player(player) != "casual" and player_wins is None:
        raise InputError(
            "--player: it only says what --player-wins assumes. Add --player-wins 70%, or remove it."
        )


def handicap_for(duel: Duel, style: Style, player_wins: str, player: str) -> Answer:
    """Find the skill at which a noble of this style lets the player win as often as is wanted.

    Args:
        duel: What they play.
        style: The noble's style.
        player_wins: The text of `--player-wins`.
        player: The text of `--player`.

    Raises:
        InputError: One of the two texts is wrong.
    """
    with located("--player-wins"):
        wanted = read_share(player_wins)
    player = read_player(player)
    with progress_shown("Choosing the skill") as progress:
        return Answer(wanted, player, find_handicap(duel, style, wanted, player, progress))


def handicap_json(answer: Answer | None) -> dict[str, Any]:
    """The key that `--player-wins` adds to a style in `touche dial --json`, if there is an answer."""
    if answer is None:
        return {}
    found = dict(vars(answer.handicap))
    if change := answer.handicap.change:
        found["change"] = change._asdict() | {"side": SIDES[change.side]}
    return {"player_wins": {"wanted": answer.wanted, "player": answer.player, **found}}


def handicap_lines(duel: Duel, answer: Answer) -> Iterator[str]:
    """Sentences that give the skill or, if no skill will do, the change of a sheet that would."""
    wanted, player, found = answer
    name = duel.names[A]
    assumption = f"This assumes a {player} player, who {KINDS[player].described}."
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
