"""The answer to `--player-wins`, as text and as JSON."""

from typing import Any

from ....agents.nobles.handicap import find_handicap, read_player, read_share
from ....rules.duel import Duel
from ....rules.errors import InputError, located
from ....rules.position import SIDES
from ....sheets.style_files import Style
from ....solver.progress import Progress
from ...handicap_text import Answer


def check_player(player: str, player_wins: str | None) -> None:
    """Raise InputError if `--player` is not a kind of player, or is given without `--player-wins`."""
    if read_player(player) != "casual" and player_wins is None:
        raise InputError(
            "--player: it only says what --player-wins assumes. Add --player-wins 70%, or remove it."
        )


def handicap_for(duel: Duel, style: Style, player_wins: str, player: str, progress: Progress) -> Answer:
    """Find the skill at which a noble of this style lets the player win as often as is wanted.

    Args:
        duel: What they play.
        style: The noble's style.
        player_wins: The text of `--player-wins`.
        player: The text of `--player`.
        progress: Is told how far the search has come.

    Raises:
        InputError: One of the two texts is wrong.
    """
    with located("--player-wins"):
        wanted = read_share(player_wins)
    player = read_player(player)
    return Answer(wanted, player, find_handicap(duel, style, wanted, player, progress))


def handicap_json(answer: Answer | None) -> dict[str, Any]:
    """The key that `--player-wins` adds to a style in `touche dial --json`, if there is an answer."""
    if answer is None:
        return {}
    found = dict(vars(answer.handicap))
    if change := answer.handicap.change:
        found["change"] = change._asdict() | {"side": SIDES[change.side]}
    return {"player_wins": {"wanted": answer.wanted, "player": answer.player, **found}}
