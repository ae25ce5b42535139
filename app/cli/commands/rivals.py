"""`touche rivals`: what recurring NPCs remember of the players."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ....rules.errors import InputError
from ....rules.fields import line_of_text
from ....rules.text import counted
from ..console import print_json, say, warn
from ..options import AsJson

if TYPE_CHECKING:
    from ....play.service import DuelService

# The names of a rival and of a player's character whom it remembers.
Acquaintance = tuple[str, str]


def rivals(
    rival: Annotated[str | None, typer.Argument(metavar="RIVAL", help="Only this NPC, by name.")] = None,
    player: Annotated[
        str | None, typer.Argument(metavar="PLAYER", help="Only its memory of this character.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Forget it.")] = False,
    as_json: AsJson = False,
) -> None:
    """See or clear what recurring rivals remember of the players."""
    from ....play.service import open_service

    with open_service() as service:
        acquaintances = _acquaintances(service, rival, player)
        if clear:
            for npc, character in acquaintances:
                service.store.forget(npc, character)
            found = [{"rival": npc, "player": character} for npc, character in acquaintances]
        else:
            found = _impressions(service, acquaintances)
    if as_json:
        print_json({"cleared" if clear else "rivals": found})
    elif not found:
        say("No rival remembers anyone. Make one with touche play and --rival.")
    elif clear:
        for each in found:
            say(f"{each['rival']} has forgotten {each['player']}.")
    else:
        for each in found:
            _print_impression(each)


def _acquaintances(service: "DuelService", rival: str | None, player: str | None) -> list[Acquaintance]:
    """Those that have the names which were given, in any letter case."""
    found = service.store.acquaintances()
    # Names were cleaned by `line_of_text` before they were stored.
    if player:
        player = line_of_text(player)
        found = [(npc, character) for npc, character in found if character.casefold() == player.casefold()]
    if rival:
        rival = line_of_text(rival)
        found = [(npc, character) for npc, character in found if npc.casefold() == rival.casefold()]
        if not found:
            raise InputError(
                f"no rival called {rival!r:.60} remembers {player or 'anyone'}. See them all: touche rivals"
            )
    return found


def _impressions(service: "DuelService", acquaintances: list[Acquaintance]) -> list[dict[str, Any]]:
    """What each rival remembers of its player. A damaged memory is an error only if no other can be read."""
    from ....play.store import DamagedError

    found, damaged = [], []
    for rival, player in acquaintances:
        try:
            found.append({"rival": rival, "player": player} | service.impression(rival, player))
        except DamagedError as error:
            damaged.append(error)
    if damaged and not found:
        raise damaged[0]
    for error in damaged:
        warn(f"Warning: {error}")
    return found


def _print_impression(impression: dict[str, Any]) -> None:
    rounds = counted(impression["rounds"], "round")
    say(f"{impression['rival']} remembers {rounds} against {impression['player']}.")
    for habit in impression["noticed"] or ["no habit that chance would not explain"]:
        say(f"  Noticed: {habit}.")
