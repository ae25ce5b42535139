"""`touche duels`, `touche review` and `touche rivals`: what is kept from duel to duel."""

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ....rules.errors import InputError
from ....rules.fields import line_of_text
from ....rules.text import counted
from ..console import print_json, print_table, say, warn
from ..options import AsJson, DuelNumber
from ..progress import progress_shown

if TYPE_CHECKING:
    from ....play.service import DuelService, Sitting

duels = typer.Typer(
    help="List, replay, export, import, back up and delete saved duels.", rich_markup_mode=None
)
_MARKDOWN = (".md", ".markdown", ".txt")


def chosen_duel(table: "DuelService", number: int | None, *, unfinished: bool = False) -> "Sitting":
    """Open duel `number`, or without one the latest duel, which must be `unfinished` if that is asked.

    The search for the latest passes over damaged duels with a warning. Raises MissingError if there is no
    such duel, and DamagedError if the duel that was named is damaged.
    """
    from ....play.store import DamagedError, MissingError

    if number is not None:
        return table.open(number)
    for candidate in reversed(table.store.numbers()):
        try:
            sitting = table.open(candidate)
        except DamagedError:
            warn(f"Warning: duel {candidate} is damaged, and was passed over.")
            continue
        if sitting.playthrough.score is None or not unfinished:
            return sitting
    raise MissingError(
        f"there is no {'unfinished' if unfinished else 'saved'} duel. Start one with touche play."
    )


@duels.callback(invoke_without_command=True)
def _listed_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_duels(as_json)


@duels.command("list")
def list_duels(as_json: AsJson = False) -> None:
    """List them, the oldest first."""
    from ....play.service import open_service

    with open_service() as table:
        summaries = table.summaries()
    if as_json:
        print_json({"duels": summaries})
    elif not summaries:
        say("No duel is saved. Start one with touche play.")
    else:
        rows = [
            [
                str(each["number"]),
                _local(each["started"]),
                each["variant"],
                " v ".join(each["names"]),
                each["result"],
            ]
            for each in summaries
        ]
        print_table(["Duel", "Started", "Game", "Duelists", "State"], rows, left=5)


def _local(started: str) -> str:
    return started and f"{datetime.fromisoformat(started).astimezone():%Y-%m-%d %H:%M}"


@duels.command()
def replay(number: DuelNumber = None) -> None:
    """Print a duel again, roll by roll; by default, the latest."""
    from ....play.service import open_service
    from ....play.story import closing, passages, present

    with open_service() as table:
        sitting = chosen_duel(table, number)
    game = sitting.playthrough
    say(sitting.duel.words.heading())
    for lines in (
        *(passage.lines for passage in passages(sitting)),
        present(game).lines if game.score is None else closing(game),
    ):
        say("\n".join(["", *lines]))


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

    if file.suffix.lower() in _MARKDOWN:
        review(number, file)
        return
    if file.suffix.lower() != ".json":
        raise InputError(f"{file}: end the name in .md for the review, or in .json for the log.")
    with open_service() as table:
        stored = table.store.read(number)
    write_log(stored, file)
    warn(f"Wrote duel {number} to {file}.")


@duels.command("import")
def import_duel(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .json from touche duels export.")],
) -> None:
    """Add an exported duel to yours. No code or file that it names is ever used."""
    from ....play.log_file import read_log
    from ....play.service import open_service

    log = read_log(file)
    with open_service() as table:
        number = table.store.create(log.setup, log.playthrough.events, started=log.started)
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
    if os.path.exists(writable(file)) and not force:  # noqa: PTH110 (pathlib's can raise)
        raise InputError(f"{file}: it exists. Choose another name, or add --force to replace it.")
    with open_service() as table:
        count = table.store.back_up(file)
    say(f"Backed up {counted(count, 'duel')} to {file}.")
    say(how_to_restore)


@duels.command()
def delete(numbers: Annotated[list[int], typer.Argument(metavar="NUMBER...")]) -> None:
    """Delete duels for good. What a rival learned in them stays."""
    from ....play.service import open_service

    with open_service() as table:
        table.store.delete(numbers)
    say(f"Deleted {counted(len(set(numbers)), 'duel')}.")


def review(
    number: DuelNumber = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.md", help="Write it as Markdown.")] = None,
    as_json: AsJson = False,
) -> None:
    """Look back on a duel; by default, the latest. Was it the dice or the play?"""
    from ....play import review as reviews
    from ....play.service import open_service
    from ....sheets.storage.files import writable, written_whole
    from ....solver.solution import solve

    if out and writable(out) and out.suffix.lower() not in _MARKDOWN:
        raise InputError(f"{out}: a review is Markdown. End the name in .md.")
    with open_service() as table:
        sitting = chosen_duel(table, number)
    with progress_shown("Solving") as progress:
        found = reviews.review_of(sitting.playthrough, solve(sitting.duel, progress=progress))
    if out:
        with written_whole(out) as file:
            file.write(reviews.markdown(sitting, found))
        warn(f"Wrote the review of duel {sitting.number} to {out}.")
    if as_json:
        print_json(
            {"number": sitting.number, **vars(found), "turns": [turn._asdict() for turn in found.turns]}
        )
    elif not out:
        say(f"{sitting.duel.words.heading()}; {sitting.playthrough.result}")
        say()
        print_table(*reviews.review_table(sitting.duel, found), left=1)
        for sentence in ("", *reviews.verdict(sitting.duel, found), "", reviews.legend(sitting.duel)):
            say(sentence)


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

    # Names were cleaned like this before they were stored.
    rival, player = (name and line_of_text(name) for name in (rival, player))
    with open_service() as table:
        pairs = [
            (npc, character)
            for npc, character in table.store.acquaintances()
            if (rival or npc).casefold() == npc.casefold()
            and (player or character).casefold() == character.casefold()
        ]
        if rival and not pairs:
            raise InputError(
                f"no rival called {rival!r:.60} remembers {player or 'anyone'}. See them all: touche rivals"
            )
        found: list[dict[str, Any]]
        found = [{"rival": r, "player": p} for r, p in pairs] if clear else _impressions(table, pairs)
        for pair in pairs if clear else ():
            table.store.forget(*pair)
    if as_json:
        print_json({"cleared" if clear else "rivals": found})
        return
    for each in found:
        if clear:
            say(f"{each['rival']} has forgotten {each['player']}.")
            continue
        say(f"{each['rival']} remembers {counted(each['rounds'], 'round')} against {each['player']}.")
        for habit in each["noticed"] or ["no habit that chance would not explain"]:
            say(f"  Noticed: {habit}.")
    if not found:
        say("No rival remembers anyone. Make one with touche play and --rival.")


def _impressions(table: "DuelService", pairs: list[tuple[str, str]]) -> list[dict[str, Any]]:
    """What each rival remembers of its player. A damaged memory is an error only if no other can be read."""
    from ....play.store import DamagedError

    found, damaged = [], []
    for rival, player in pairs:
        try:
            found.append({"rival": rival, "player": player} | table.impression(rival, player))
        except DamagedError as error:
            damaged.append(error)
    if damaged and not found:
        raise damaged[0]
    for error in damaged:
        warn(f"Warning: {error}")
    return found
