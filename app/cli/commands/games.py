"""`touche games`: which games there are, and what each declares."""

from typing import Annotated

import typer

from ..console import print_json, print_table, say
from ..options import AsJson

games = typer.Typer(help="List the games, or show one's rules and sheet keys.", rich_markup_mode=None)


@games.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_games(as_json)


@games.command("list")
def list_games(as_json: AsJson = False) -> None:
    """List the games."""
    from ....games import all_games
    from ..reports.games import summary_json

    known = all_games().values()
    if as_json:
        print_json({"games": [summary_json(game) for game in known]})
        return
    print_table(["Game", "What it is"], [[game.variant, game.about] for game in known], left=2)
    say()
    say("To play one: touche play NAME")
    say("For its moves, rules and sheet keys: touche games show NAME")


@games.command()
def show(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A game, as touche games lists it.")],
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
