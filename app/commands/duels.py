"""`touche duels`, `touche review` and `touche rivals`: what is kept from duel to duel."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ...rules.errors import InputError
from ..console import print_json, print_table, say, warn
from ..options import AsJson, DuelNumber
from ..progress import progress_shown
from ..words import counted, heading

duels = typer.Typer(help="List, replay, export and delete saved duels.", rich_markup_mode=None)
EXPORT_FORMAT = 1
_MARKDOWN = (".md", ".markdown", ".txt")


@duels.callback(invoke_without_command=True)
def _listed_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_duels(as_json)


@duels.command("list")
def list_duels(as_json: AsJson = False) -> None:
    """List them, the oldest first."""
    from ..table.service import open_table

    with open_table() as table:
        summaries = table.summaries()
    if as_json:
        print_json({"duels": summaries})
    elif not summaries:
        say("No duel is saved. Start one: touche play duelist")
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
    from ..table.service import open_table
    from ..table.story import closing, passages, present

    with open_table() as table:
        sitting = table.latest() if number is None else table.open(number)
    game = sitting.game
    say(heading(sitting.duel))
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
    from ...sheets.files import written_whole
    from ..table.service import open_table

    if file.suffix.lower() in _MARKDOWN:
        review(number, file)
        return
    if file.suffix.lower() != ".json":
        raise InputError(f"{file}: end the name in .md for the review, or in .json for the log.")
    with open_table() as table:
        stored = table.store.read(number)
    with written_whole(file) as opened:
        json.dump({"format": EXPORT_FORMAT, **stored._asdict()}, opened, indent=1)
    warn(f"Wrote duel {number} to {file}.")


@duels.command()
def delete(numbers: Annotated[list[int], typer.Argument(metavar="NUMBER...")]) -> None:
    """Delete duels for good. What a rival learned in them stays."""
    from ..table.service import open_table

    with open_table() as table:
        table.store.delete(numbers)
    say(f"Deleted {counted(len(set(numbers)), 'duel')}.")


def review(
    number: DuelNumber = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.md", help="Write it as Markdown.")] = None,
    as_json: AsJson = False,
) -> None:
    """Look back on a duel; by default, the latest. Was it the dice or the play?"""
    from ...sheets.files import writable, written_whole
    from ...solver.solution import solve
    from ..table import review as reviews
    from ..table.service import open_table

    if out and writable(out) and out.suffix.lower() not in _MARKDOWN:
        raise InputError(f"{out}: a review is Markdown. End the name in .md.")
    with open_table() as table:
        sitting = table.latest() if number is None else table.open(number)
    with progress_shown("Solving") as progress:
        found = reviews.review_of(sitting.game, solve(sitting.duel, progress=progress))
    if out:
        with written_whole(out) as file:
            file.write(reviews.markdown(sitting, found))
        warn(f"Wrote the review of duel {sitting.number} to {out}.")
    if as_json:
        print_json(
            {"number": sitting.number, **vars(found), "turns": [turn._asdict() for turn in found.turns]}
        )
    elif not out:
        say(f"{heading(sitting.duel)}; {sitting.game.result}")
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
    from ..table.service import open_table

    with open_table() as table:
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
        found: list[dict[str, Any]] = [
            {"rival": r, "player": p} | ({} if clear else table.impression(r, p)) for r, p in pairs
        ]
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
        say("No rival remembers anyone. Make one: touche play duelist --rival")
