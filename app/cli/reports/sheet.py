"""A sheet as the terminal and `--json` show it."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ....rules.text import listed
from ..console import print_json, say

if TYPE_CHECKING:
    from ....rules.duel import Duel
    from ....rules.sheet import Sheet

# The bundled character whom the hint after saving a sheet gives to the player.
_EXAMPLE_PLAYER = "garth"


def required_keys(game: "type[Duel]") -> list[str]:
    """The keys without which a sheet cannot be used in a game."""
    return [name for name, key in game.Stats.declared.items() if key.is_required]


def missing_keys(game: "type[Duel]", sheet: "Sheet") -> list[str]:
    """The keys that a game requires and a sheet lacks."""
    return [name for name in required_keys(game) if name not in sheet.values]


def games_by_detail() -> "list[type[Duel]]":
    """Every game, beginning with the one that reads the most of a sheet."""
    from ....games import all_games

    return sorted(all_games().values(), key=lambda game: -len(game.Stats.declared))


def sheet_json(sheet: "Sheet", assumed: Sequence[str] = ()) -> dict[str, Any]:
    """A sheet's keys and the list `assumed`. A key that has no value and no default is None."""
    from ....sheets.records import sheet_record
    from ....sheets.sheet_keys import changed_sheet, key_names

    # A record may leave out a key that is at its default.
    defaults = changed_sheet(sheet).values
    return dict.fromkeys(key_names()) | defaults | sheet_record(sheet) | {"assumed": list(assumed)}


def print_sheet(sheet: "Sheet", assumed: Sequence[str] = ()) -> None:
    """Print what the chosen game, or else each game, reads of a sheet, and then what was assumed."""
    from ....sheets.sheet_keys import chosen_game

    say(sheet.name)
    chosen = chosen_game()
    for game in [chosen] if chosen else games_by_detail():
        if missing := missing_keys(game, sheet):
            say(f"  Not for {game.title}, which needs {listed(missing)}.")
        elif game.Stats.declared:
            stats = game.Stats(**{name: sheet.values.get(name) for name in game.Stats.declared})
            first, *rest = game.Words.sheet_lines(stats)
            say(f"  In {game.title}: {first}")
            for line in rest:
                say(f"    {line}")
    if assumed:
        say("\nAssumed:")
        for note in assumed:
            say(f"  {note}")


def report_sheet(
    sheet: "Sheet", assumed: Sequence[str], saved_as: str | None, *, as_json: bool, **more: Any
) -> None:
    """Print a sheet that a command has read or made.

    Args:
        sheet: The character.
        assumed: A sentence for each value that the importer had to assume.
        saved_as: Its name in the roster, if it has just been saved.
        as_json: Whether to print JSON in place of text.
        more: Further keys for the JSON.
    """
    if as_json:
        saved = {"saved_as": saved_as} if saved_as else {}
        print_json(sheet_json(sheet, assumed) | saved | more)
        return
    print_sheet(sheet, assumed)
    if saved_as:
        say_saved(sheet, saved_as)


def say_saved(
    sheet: "Sheet", name: str, against: str | None = None, game: "type[Duel] | None" = None
) -> None:
    """Say that a sheet is saved, and give a command that duels it.

    Args:
        sheet: The character, who is the NPC in that command.
        name: Its name in the roster.
        against: The player's character in that command. By default, a bundled one.
        game: The game in that command. By default, the one that uses the most of the sheet.
    """
    from ....games.registry import as_typed
    from ....sheets.sheet_files import BUNDLED_ROSTER, load_sheet
    from ....sheets.sheet_keys import chosen_game, reading_for

    game = game or chosen_game() or next(each for each in games_by_detail() if not missing_keys(each, sheet))
    if against is None:
        with reading_for(None):
            example = load_sheet(BUNDLED_ROSTER / f"{_EXAMPLE_PLAYER}.toml")
        against = _EXAMPLE_PLAYER
        if missing_keys(game, example):
            against = game.default_sheets[0] if isinstance(game.default_sheets[0], str) else name
    say(f"\nSaved as {name}. To duel: touche play {as_typed(game)} {_quoted(against)} {_quoted(name)}")
    say("The player's character comes first, and the NPC second.")


def _quoted(word: str) -> str:
    # Every shell reads double quotes, but the one on Windows does not read the single quotes of `shlex`.
    return word if shlex.quote(word) == word else f'"{word}"'
