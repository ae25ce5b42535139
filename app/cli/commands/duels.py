"""`touche duels`: the duels that are saved."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ....rules.text import counted
from ..console import print_json, print_table, say, warn
from ..options import AsJson, DuelNumber
from ..progress import progress_shown
from ..saved_duel import chosen_duel
from .review import MARKDOWN_SUFFIXES, review

duels = typer.Typer(
    help="List, replay, export, import, back up and delete saved duels.", rich_markup_mode=None
)


@duels.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_duels(as_json)


@duels.command("list")
def list_duels(as_json: AsJson = False) -> None:
    """List them, the oldest first."""
    with progress_shown("Reading the duels") as progress:
        from ....play.service import open_service

        with open_service() as service:
            summaries = service.summaries(progress)
    if as_json:
        print_json({"duels": summaries})
    elif not summaries:
        say("No duel is saved. Start one with touche play.")
    else:
        rows = [
            [
                str(each["number"]),
                _local_time(each["started"]),
                each["variant"],
                " v ".join(each["names"]),
                each["result"],
            ]
            for each in summaries
        ]
        print_table(["Duel", "Started", "Game", "Duelists", "State"], rows, left=5)


def _local_time(started: str) -> str:
    # A damaged duel has no time.
    return f"{datetime.fromisoformat(started).astimezone():%Y-%m-%d %H:%M}" if started else ""


@duels.command()
def replay(number: DuelNumber = None) -> None:
    """Print a duel again, roll by roll; by default, the latest."""
    with progress_shown("Reading the duel"):
        from ....play.service import open_service
        from ....play.story import closing, opening, passages, present

        with open_service() as service:
            sitting = chosen_duel(service, number)
        paragraphs = [opening(sitting), *(passage.lines for passage in passages(sitting))]
    playthrough = sitting.playthrough
    paragraphs.append(present(playthrough).lines if playthrough.score is None else closing(playthrough))
    say(sitting.duel.words.heading())
    for lines in paragraphs:
        say()
        say("\n".join(lines))


@duels.command()
def export(
    number: Annotated[int, typer.Argument(metavar="NUMBER")],
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A .md for the review, or a .json for the log.")
    ],
) -> None:
    """Write a duel's review as Markdown, or its whole event log as JSON."""
    from ....play.log_file import write_log
    from ....play.service import open_service

    if file.suffix.lower() in MARKDOWN_SUFFIXES:
        review(number, file)
        return
    if file.suffix.lower() != ".json":
        raise InputError(f"{file}: end the name in .md for the review, or in .json for the log.")
    with open_service() as service:
        stored = service.store.read(number)
    write_log(stored, file)
    warn(f"Wrote duel {number} to {file}.")


@duels.command("import")
def import_duel(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .json from touche duels export.")],
    game: Annotated[
        Path | None,
        typer.Option(metavar="FILE.py", help="Run this file, which has the designer's game that was played."),
    ] = None,
) -> None:
    """Add an exported duel to yours. No code or file that it names is ever used."""
    from ....games import find_game
    from ....play.log_file import read_log
    from ....play.service import open_service
    from ....sheets.kept_games import MissingGameError, keep_game

    if game:
        find_game(game)
    try:
        with progress_shown("Reading the duel"):
            log = read_log(file)
    except MissingGameError as error:
        hint = f"{game} is not that version." if game else "Or name it with --game FILE.py."
        raise InputError(f"{error} {hint}") from None
    keep_game(type(log.playthrough.duel))
    with open_service() as service:
        number = service.store.create(log.setup, log.playthrough.events, started=log.started)
    for change in log.changes:
        warn(f"Warning: {change}")
    say(f"Imported as duel {number}: {' v '.join(log.playthrough.duel.names)}, {log.playthrough.result}.")
    say(f"Next: touche {'resume' if log.playthrough.score is None else 'review'} {number}")


@duels.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it, as in backup.sqlite.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy every duel and rival to one file, even while Touché is running.

    To restore a backup, close Touché, move every file whose name starts with duels.sqlite out of the data
    folder, and copy the backup there as duels.sqlite.
    """
    from ....play.service import open_service
    from ....play.store import database_path
    from ....sheets.storage.files import writable

    database = database_path()
    how_to_restore = (
        f"To restore it, close Touché, move every file whose name starts with {database.name} "
        f"out of {database.parent}, and copy the backup there as {database.name}."
    )
    # Unlike `Path.exists`, this never raises an error.
    if os.path.exists(writable(file)) and not force:  # noqa: PTH110
        raise InputError(f"{file}: it exists. Choose another name, or add --force to replace it.")
    with open_service() as service:
        count = service.store.back_up(file)
    say(f"Backed up {counted(count, 'duel')} to {file}.")
    say(how_to_restore)


@duels.command()
def delete(numbers: Annotated[list[int], typer.Argument(metavar="NUMBER...")]) -> None:
    """Delete duels for good. What a rival learned in them stays."""
    from ....play.service import open_service

    with open_service() as service:
        service.store.delete(numbers)
    say(f"Deleted {counted(len(set(numbers)), 'duel')}.")
