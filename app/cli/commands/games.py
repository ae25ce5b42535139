"""`touche games`: which games there are, and what each declares."""

from typing import Annotated

import typer

from ....rules.errors import InputError
from ....rules.text import capital
from ..console import print_json, print_table, say, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, duel_from
from ..progress import progress_shown

games = typer.Typer(
    help="List the games, show one's rules and sheet keys, or check your own.", rich_markup_mode=None
)


@games.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_games(as_json)


@games.command("list")
def list_games(as_json: AsJson = False) -> None:
    """List the games."""
    from ....games.registry import all_games, folder_of_games, games_folder
    from ..reports.games import summary_json

    folder = folder_of_games()
    known = (all_games() | folder.games).values()
    for problem in folder.problems.values():
        warn(f"Warning: {problem}")
    if as_json:
        print_json({"games": [summary_json(game) for game in known]})
        return
    print_table(["Game", "What it is"], [[game.variant, game.about] for game in known], left=2)
    say()
    say("To play one: touche play NAME")
    say("For its moves, rules and sheet keys: touche games show NAME")
    say(f"Games of your own are listed too if their files are in {games_folder()}")


@games.command()
def show(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A game, as touche games lists it, or its FILE.py.")
    ],
    as_json: AsJson = False,
) -> None:
    """Show a game's moves, its rule keys, its sheet keys and the fields of its position."""
    from ....sheets import load_duel
    from ..reports.games import game_json, game_lines

    duel = load_duel(name)
    if as_json:
        print_json(game_json(duel))
    else:
        say("\n".join(game_lines(duel)))


@games.command()
def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A game's .py file, or a game's name.")],
    a: SheetA = None,
    b: SheetB = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    as_json: AsJson = False,
) -> None:
    """Check that a game of your own keeps the rules of the interface, and works in every part of Touché."""
    duel, verdicts = duel_from(file, a, b, rules, rule, hp), []
    with progress_shown("Checking") as progress:
        from ....experiments.conformance import CHECKS, check_game

        for verdict in check_game(duel):
            verdicts.append(verdict)
            progress(len(verdicts), len(CHECKS))
            if not as_json:
                note = f" ({verdict.note})" if verdict.note else ""
                say(f"{'FAILED' if verdict.problem else 'ok':8}{verdict.claim}{note}")
    problems = list(dict.fromkeys(verdict.problem for verdict in verdicts if verdict.problem))
    if as_json:
        checks = [verdict._asdict() for verdict in verdicts]
        print_json({"name": duel.variant, "passed": not problems, "checks": checks}, duel)
    if problems:
        raise InputError(f"{file}: " + "\n".join(problems))
    if not as_json:
        say(f"{capital(duel.title)} passes all {len(verdicts)} checks.")
