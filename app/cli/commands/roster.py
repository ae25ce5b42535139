"""`touche roster`: the characters that any command takes by name."""

import secrets
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, print_table, say, warn
from ..options import AsJson, Rule, Rules
from ..progress import progress_shown
from ..reports.sheet import print_sheet, report_sheet, say_saved, sheet_json
from .sheet import Changes, Force, Pick, Save, Source, given_values

roster = typer.Typer(help="List, add, make and remove characters.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A name in the roster.")]
NewName = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="Its name in the roster; by default, the character's.")
]


@roster.callback(invoke_without_command=True)
def _alone(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_all(as_json)


@roster.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List your characters and the bundled ones."""
    from ....sheets.sheet_files import roster_folder
    from ....sheets.user_roster import list_roster

    entries = list_roster()
    if as_json:
        listed = {
            entry.name: {"bundled": entry.bundled, "path": str(entry.path)}
            | ({"sheet": sheet_json(entry.sheet)} if entry.sheet else {"problem": entry.problem})
            for entry in entries
        }
        return print_json({"folder": str(roster_folder()), "roster": listed})
    rows = []
    for name, _, bundled, sheet, _ in entries:
        numbers = (sheet.hp, sheet.ac, sheet.bth, sheet.damage) if sheet else (None,) * 4
        cells = ["-" if number is None else str(number) for number in numbers]
        rows.append(
            [name, sheet.name if sheet else "(unreadable)", "bundled" if bundled else "yours", *cells]
        )
    print_table(["Name", "Character", "Whose", "hp", "AC", "BtH", "Damage"], rows, left=3)
    say(f"\nYours are kept in {roster_folder()}")
    for entry in entries:
        if entry.problem:
            warn(entry.problem)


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
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Add a stat block, a Foundry export or a sheet."""
    from ....sheets.sheet_files import import_sheet
    from ....sheets.user_roster import add_to_roster, free_name

    if name is not None:
        free_name(name, replace=force)
    sheet, assumed = import_sheet(file, pick, given_values(changes))
    report_sheet(sheet, assumed, add_to_roster(sheet, name, assumed=assumed, replace=force), as_json=as_json)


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
    game: Annotated[str, typer.Option(metavar="VARIANT", help="The game of --match.")] = "duelist",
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
    from ....sheets.generated import noble_of_level
    from ....sheets.loading import load_duel
    from ....sheets.sheet_files import load_sheet
    from ....sheets.user_roster import add_to_roster, free_name

    if (level is None) == (match is None):
        raise InputError("give either --level N or --match CHARACTER.")
    if match is None and (rule or rules):
        raise InputError(
            "the rules change nothing in a noble of a given level. Leave them out, or use --match."
        )
    if save is not None:
        free_name(save, replace=force)
    game = load_duel(game).variant
    seed = secrets.randbelow(10**6) if seed is None else seed
    if match is None:
        noble = noble_of_level(level or "", seed, class_name)
        sheet, value, verdict = noble.sheet, None, ""
    else:
        from ....agents.even_match import even_match

        player = load_sheet(match)
        with progress_shown("Solving") as progress:
            sheet, value, noble = even_match(
                game, player, seed, class_name, rules, rule or (), progress=progress
            )
        from ....games import find_game
        from ....rules.text import capital

        title = capital(find_game(game).title)
        verdict = f"\n{title}: with perfect play on both sides {player.name} scores {value:.3f}; 0.5 is even."
    saved = None if save is None else add_to_roster(sheet, save, replace=force)
    if as_json:
        made = {"level": noble and noble.level, "class": noble and noble.class_name}
        return report_sheet(sheet, (), saved, as_json=True, seed=seed, value=value, **made)
    print_sheet(sheet)
    origin = f"A level {noble.level} {noble.class_name} with a {noble.weapon}" if noble else "A mirror image"
    tuned = ", with hp and AC tuned" if noble and match else ""
    say(f"\n{origin}{tuned} (--seed {seed}).{verdict}")
    if saved:
        say_saved(sheet, saved, match if match and match != "-" else "garth", game)
    else:
        say(f"To keep this noble, add --seed {seed} --save NAME.")
