"""Retrain and measure the bundled networks, and measure what training reaches."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ...agents.networks.learned import BUNDLED_MODELS, MODELS
from ...games import find_game
from ...rules import fields
from ...rules.errors import InputError
from ...training.needs import require_training
from .measuring import given_away
from .pairs import DRAWS

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
Games = Annotated[list[str] | None, typer.Option("--game", help="flurry or duelist; by default both.")]


def _chosen(given: list[str] | None, known: tuple[str, ...]) -> list[str]:
    return [fields.one_of(*known)(each) for each in given or known]


def _games(given: list[str] | None) -> list[str]:
    games = [find_game(name) for name in given or DRAWS]
    for game in games:
        if game.variant not in DRAWS:
            raise InputError(
                f"{game.title} has no bundled network. "
                f"Train one with touche train {game.variant} --out FOLDER."
            )
    return [game.variant for game in games]


def _progress_in_tenths(name: str) -> Callable[[int, int], None]:
    told: set[int] = set()

    def progress(done: int, total: int) -> None:
        tenths = 10 * done // total
        if tenths not in told:
            told.add(tenths)
            print(f"{name}: {10 * tenths}%", file=sys.stderr, flush=True)

    return progress


@app.command()
def retrain(
    out: Annotated[Path, typer.Option(help="By default, in place of the bundled ones.")] = BUNDLED_MODELS,
    game: Games = None,
    model: Annotated[list[str] | None, typer.Option(help="best or rl; by default both.")] = None,
    scale: Annotated[float, typer.Option(min=1e-4, help="Do this share of the usual work.")] = 1.0,
) -> None:
    """Make the bundled networks from nothing."""
    require_training()
    from .recipes import reinforced, taught

    for variant in _games(game):
        for name in _chosen(model, MODELS):
            folder = out / f"{variant}-{name}"
            recipe = reinforced if name == "rl" else taught
            recipe(variant, scale, _progress_in_tenths(folder.name)).save(folder)


@app.command()
def measure(game: Games = None, pairs: Annotated[int, typer.Option(min=1)] = 60) -> None:
    """Grade them, in both seats, on contests that they never saw."""
    agents = ("ppo", "ppo:model=rl", "random")
    for variant in _games(game):
        for agent, lost in zip(agents, given_away(variant, agents, pairs), strict=True):
            over = f"{(lost > 5).sum()} of {lost.size} over 5 points"
            print(f"{variant} {agent}: mean {lost.mean():.2f}, worst {lost.max():.2f}, {over}")


@app.command()
def usual(game: Games = None, seeds: Annotated[int, typer.Option(min=1)] = 3) -> None:
    """Train on one duel with the default method and length, and give the medians over the seeds."""
    require_training()
    from .comparing import usual_run

    for variant in _games(game):
        a, b, seconds = usual_run(variant, seeds)
        print(f"{variant}: kept {a:.2f} as A, {b:.2f} as B; {seconds:.0f} s", flush=True)


@app.command()
def history(game: Games = None, steps: str = "4M") -> None:
    """Train against the styles with history and without."""
    require_training()
    from .comparing import learn_to_read

    for variant in _games(game):
        for agent, score, error, lost in learn_to_read(variant, steps):
            print(
                f"{variant} {agent}: score {score:.4f} +- {error:.4f}, gives away {lost:.1f} points",
                flush=True,
            )


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
