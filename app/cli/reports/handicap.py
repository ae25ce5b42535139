"""The answer to `--player-wins`, as text and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ....agents.nobles.handicap import NEAR, Handicap, find_handicap, read_player, read_share
from ....agents.nobles.people import KINDS
from ....rules.duel import Duel
from ....rules.errors import InputError, located
from ....rules.position import A
from ....rules.text import counted, percent
from ....sheets.style_files import Style
from ..progress import progress_shown


class Answer(NamedTuple):
    wanted: float
    player: str
    handicap: Handicap


def check_player(player: str, player_wins: str | None) -> None:
    if read_player(player) != "casual" and player_wins is None:
        raise InputError(
            "--player: it only says what --player-wins assumes. Add --player-wins 70%, or remove it."
        )


def handicap_for(duel: Duel, style: Style, player_wins: str, player: str) -> Answer:
    with located("--player-wins"):
        wanted = read_share(player_wins)
    player = read_player(player)
    with progress_shown("Choosing the skill") as progress:
        return Answer(wanted, player, find_handicap(duel, style, wanted, player, progress))


def handicap_json(answer: Answer | None) -> dict[str, Any]:
    if answer is None:
        return {}
    change = answer.handicap.change
    found = vars(answer.handicap) | {"change": change and change._asdict() | {"side": "ab"[change.side]}}
    return {"player_wins": {"wanted": answer.wanted, "player": answer.player, **found}}


def handicap_lines(duel: Duel, answer: Answer) -> Iterator[str]:
    wanted, player, found = answer
    name, assumed = duel.names[A], f"This assumes a {player} player, who {KINDS[player].described}."
    if found.reached:
        nearest = f", the nearest to {percent(wanted, 0)} that a skill gives" * (
            abs(found.wins - wanted) > NEAR
        )
        yield f"At skill {found.skill}, {name} wins {percent(found.wins)} of duels{nearest}. {assumed}"
        return
    yield f"{percent(wanted, 0)} is out of reach: {name} wins {_span(found.reach)}. {assumed}"
    if found.change is None:
        levers = ["hit points"] * (duel.meter.unit == "hp") + ["dice"] * (duel.variant == "flurry")
        if levers:
            yield f"No change within reason of one side's {' or '.join(levers)} would do."
        if duel.meter.unit != "hp":
            yield f"Hit points end nothing with end={duel.meter.unit}. Try --rule end=hp."
        return
    side, key, was, to, reach = found.change
    amount = f"{to} hp" if key == "hp" else counted(to, "die")
    lead = (
        "The smallest change that would do"
        if reach[0] - NEAR <= wanted <= reach[1] + NEAR
        else "The nearest change"
    )
    yield f"{lead}: give {duel.names[side]} {amount}, not {was}. Then {name} wins {_span(reach)}."


def _span(reach: tuple[float, float]) -> str:
    low, high = map(percent, reach)
    return f"{low} at every skill" if low == high else f"from {low} to {high}, depending on the skill"
