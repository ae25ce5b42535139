"""`touche roster`: the characters that any command takes by name."""

import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules.errors import InputError
from ....rules.text import capital, listed
from ..console import print_json, say
from ..options import AsJson, Rule, Rules
from ..progress import progress_shown
from ..reports.sheet import missing_keys, print_sheet, report_sheet, say_saved
from .sheet import Changes, Force, ForGame, Pick, Save, Source, checked_import, for_game

if TYPE_CHECKING:
    from ....rules.duel import Duel
    from ....sheets.generated import Noble

# Generated nobles are characters of Castles & Crusades, and this is the game that was made for them.
_NOBLES_GAME = "duelist"

roster = typer.Typer(help="List, add, make and remove characters.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A name in the roster.")]
NewName = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="Its name in the roster; by default, the character's.")
]


@roster.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_all(as_json)


@roster.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List your characters and the bundled ones."""
    from ....sheets.user_roster import list_roster
    from ..reports.roster import print_roster, roster_json

    if as_json:
        print_json(roster_json(list_roster()))
    else:
        print_roster(list_roster())


@roster.command()
def show(name: Name, as_json: AsJson = False) -> None:
    """Show one character, and where its file is."""
    from ....sheets.sheet_files import import_sheet
    from ....sheets.user_roster import roster_file

    path = roster_file(name)
    report_sheet(*import_sheet(path), None, as_json=as_json)
    if not as_json:
        say(f"\nIts file is {path}")


@roster.command()
def add(
    file: Source,
    name: NewName = None,
    pick: Pick = None,
    changes: Changes = None,
    game: ForGame = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Add a stat block, a Foundry export or a sheet."""
    from ....sheets.user_roster import add_to_roster, free_name

    if name is not None:
        free_name(name, replace=force)
    with for_game(game):
        sheet, assumed = checked_import(file, pick, changes)
        saved = add_to_roster(sheet, name, assumed=assumed, replace=force)
        report_sheet(sheet, assumed, saved, as_json=as_json)


@roster.command()
def remove(name: Name) -> None:
    """Remove one of your characters."""
    from ....sheets.user_roster import remove_from_roster

    remove_from_roster(name)
    say(f"Removed {name.strip().lower()}.")


@roster.command()
def new(name: NewName = None, force: Force = False, as_json: AsJson = False) -> None:
    """Make a character by answering a few questions."""
    from ....sheets.user_roster import add_to_roster, default_name, free_name
    from ..questionnaire import ask, ask_sheet

    if name is not None:
        free_name(name, replace=force)
    sheet = ask_sheet()
    name = name or ask("Save as", lambda typed: free_name(typed, replace=force), default_name(sheet.name))
    report_sheet(sheet, (), add_to_roster(sheet, name, replace=force), as_json=as_json)


@roster.command()
def generate(
    level: Annotated[str | None, typer.Option(metavar="N", help="The noble's level, from 1 to 24.")] = None,
    match: Annotated[
        str | None, typer.Option(metavar="CHARACTER", help="Make an even match for this file or name.")
    ] = None,
    game: Annotated[
        str, typer.Option(metavar="VARIANT", help="The game that the noble is for.")
    ] = _NOBLES_GAME,
    class_name: Annotated[
        str | None, typer.Option("--class", metavar="CLASS", help="fighter, knight, bard or rogue.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Make the same noble again.")] = None,
    rule: Rule = None,
    rules: Rules = None,
    save: Save = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make a noble of a level, or an even match for a character."""
    from ....games import find_game
    from ....sheets.generated import noble_of_level
    from ....sheets.loading import sheet_for
    from ....sheets.user_roster import add_to_roster, free_name

    if (level is None) == (match is None):
        raise InputError("give either --level N or --match CHARACTER.")
    if match is None and (rule or rules):
        raise InputError(
            "the rules change nothing in a noble of a given level. Leave them out, or use --match."
        )
    if save is not None:
        free_name(save, replace=force)
    noble_game = find_game(game)
    _require_generated_nobles(noble_game)
    if seed is None:
        seed = secrets.randbelow(10**6)

    if match is None:
        noble = noble_of_level(level or "", seed, class_name)
        sheet, value, verdict = noble.sheet, None, None
    else:
        player = sheet_for(noble_game, match)
        with progress_shown("Solving") as progress:
            from ....agents.even_match import even_match

            sheet, value, noble = even_match(
                noble_game, player, seed, class_name, rules, rule or (), progress=progress
            )
        verdict = (
            f"{capital(noble_game.title)}: with perfect play on both sides {player.name} scores {value:.3f}; "
            "0.5 is even."
        )
    saved = None if save is None else add_to_roster(sheet, save, replace=force)

    if as_json:
        origin = (
            {"level": noble.level, "class": noble.class_name} if noble else {"level": None, "class": None}
        )
        report_sheet(sheet, (), saved, as_json=True, seed=seed, value=value, **origin)
        return
    print_sheet(sheet)
    say(f"\n{_origin_text(noble, is_tuned=match is not None)} (--seed {seed}).")
    if verdict:
        say(verdict)
    if saved:
        # A character that was pasted has no name by which a command could find it again.
        say_saved(sheet, saved, None if match == "-" else match, noble_game)
    else:
        say(f"To keep this noble, add --seed {seed} --save NAME.")


def _require_generated_nobles(game: "type[Duel]") -> None:
    """Refuse a game that would read nothing of a generated noble's sheet, or that needs more than it has."""
    from ....sheets.generated import noble_of_level

    example = noble_of_level(1, seed=0).sheet
    if not game.Stats.declared:
        reason = "A sheet for it needs only a name, and any two are an even match."
    elif missing := missing_keys(game, example):
        reason = f"A sheet for it needs {listed(missing)}: make one with touche roster new."
    else:
        return
    raise InputError(f"--game: {game.title} has no generated nobles. {reason}")


def _origin_text(noble: "Noble | None", *, is_tuned: bool) -> str:
    if noble is None:
        return "A mirror image"
    origin = f"A level {noble.level} {noble.class_name} with a {noble.weapon}"
    return f"{origin}, with hp and AC tuned" if is_tuned else origin
