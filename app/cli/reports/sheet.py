"""A sheet as the terminal and `--json` show it."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ....rules.text import counted
from ..console import print_json, say

if TYPE_CHECKING:
    from ....rules.sheet import Sheet

_DUELIST_KEYS = ("hp", "ac", "bth", "damage")


def sheet_json(sheet: "Sheet", assumed: Sequence[str] = ()) -> dict[str, Any]:
    """What a sheet for Flurry alone leaves out is null."""
    from ....sheets.records import sheet_record

    return dict.fromkeys(("name", *_DUELIST_KEYS)) | sheet_record(sheet) | {"assumed": list(assumed)}


def print_sheet(sheet: "Sheet", assumed: Sequence[str] = ()) -> None:
    from ....games.duelist.abilities import ABILITIES

    say(sheet.name)
    if missing := [key for key in _DUELIST_KEYS if getattr(sheet, key) is None]:
        say(f"  For Flurry only: the Duelist needs {', '.join(missing)}.")
    else:
        yields = f", yields at {sheet.yield_at} hp" if sheet.yield_at else ""
        say(f"  {sheet.hp} hp, AC {sheet.ac}, BtH +{sheet.bth}, damage {sheet.damage}{yields}")
        say("  " + ", ".join(f"{key.upper()} {getattr(sheet.abilities, key)}" for key in ABILITIES))
        say(f"  Primes: {', '.join(sheet.primes).upper() or 'none'}")
    say(f"  In Flurry: {counted(sheet.dice, 'die')}, {sheet.hp or 10} hp, effort {sheet.effort}")
    if assumed:
        say("\nAssumed:\n" + "\n".join(f"  {note}" for note in assumed))


def report_sheet(
    sheet: "Sheet", assumed: Sequence[str], saved_as: str | None, *, as_json: bool, **more: Any
) -> None:
    if as_json:
        return print_json(sheet_json(sheet, assumed) | ({"saved_as": saved_as} if saved_as else {}) | more)
    print_sheet(sheet, assumed)
    if saved_as:
        say_saved(sheet, saved_as)


def say_saved(sheet: "Sheet", name: str, against: str = "garth", game: str = "duelist") -> None:
    game = game if all(getattr(sheet, key) is not None for key in _DUELIST_KEYS) else "flurry"
    # Double quotes, which every shell reads.
    a, b = (word if shlex.quote(word) == word else f'"{word}"' for word in (against, name))
    say(f"\nSaved as {name}. To duel: touche play {game} {a} {b}")
    say("The player's character comes first, and the NPC second.")
