"""`touche sheet`: read a character, and say what was assumed."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ....rules import fields
from ....rules.errors import InputError, located, shown
from ..console import say
from ..options import AsJson
from ..reports.sheet import report_sheet

if TYPE_CHECKING:
    from ....sheets.importing import Imported

Source = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="A stat block, a Foundry VTT export or TOML; a name in the roster; or - to paste.",
    ),
]
Pick = Annotated[
    str | None, typer.Option(metavar="NAME_OR_NUMBER", help="Which one, if the text has several.")
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Give or correct a value, as in hp=20. Repeat it for more."
    ),
]
ForGame = Annotated[
    str | None,
    typer.Option(metavar="VARIANT", help="The game that it is for. By default, any game that it suits."),
]
Save = Annotated[
    str | None, typer.Option(metavar="NAME", help="Add the sheet to the roster under this name.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace a sheet of the same name in the roster.")]


def sheet(
    file: Source,
    pick: Pick = None,
    changes: Changes = None,
    game: ForGame = None,
    save: Save = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Read a stat block, a Foundry export or a sheet."""
    from ....sheets.user_roster import add_to_roster, free_name

    if save is not None:
        # A name that is taken is refused before the user pastes anything.
        free_name(save, replace=force)
    with for_game(game):
        character, assumed = checked_import(file, pick, changes)
        saved = None if save is None else add_to_roster(character, save, assumed=assumed, replace=force)
        report_sheet(character, assumed, saved, as_json=as_json)
    if assumed and not as_json:
        flags = "--force and --set" if saved else "--set"
        say(f"\nTo correct a value, read it again with {flags} KEY=VALUE, as in --set hp=20.")


def for_game(variant: str | None) -> AbstractContextManager[None]:
    """A block that reads sheets for the game of `--game`. Raises InputError if there is no such game."""
    from ....games import find_game
    from ....sheets.sheet_keys import reading_for

    with located("--game"):
        return reading_for(None if variant is None else find_game(variant))


def checked_import(file: str, pick: str | None, changes: list[str] | None) -> "Imported":
    """The character that a command names. Raises InputError if it does not suit the chosen game."""
    from ....sheets.sheet_files import import_sheet
    from ....sheets.sheet_keys import chosen_game

    imported = import_sheet(file, pick, given_values(changes))
    if game := chosen_game():
        with located(imported.sheet.source):
            game.Stats(**{name: imported.sheet.values.get(name) for name in game.Stats.declared})
    return imported


def given_values(changes: list[str] | None) -> dict[str, Any]:
    """The values that the `--set` flags give, by key. Raises InputError for a wrong key or value."""
    from ....sheets.importing.own_format import with_hearts_as_hp
    from ....sheets.importing.reading import given_keys
    from ....sheets.sheet_keys import make_sheet

    given: dict[str, Any] = {}
    with located("--set"):
        for change in changes or ():
            key, equals, value = change.partition("=")
            if not equals:
                raise InputError(f"{shown(change)} has no value. Write KEY=VALUE, as in hp=20.")
            given |= fields.table(with_hearts_as_hp({key: value}), given_keys())
        # The values are checked now, so that an error names the flag and not the file.
        make_sheet(**given)
    return given
