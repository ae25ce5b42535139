"""Retrain and measure the bundled networks, and measure what training reaches."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ...agents.networks.learned import BUNDLED_MODELS, MODELS
from ...games import find_game
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...sheets.loading import load_duel
from ...training.needs import require_training
from .measuring import contests, dominated_chances, given_away, mean_score, pure_styles
from .ordinary import PRESETS
from .pairs import DRAWS

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
Agents = Annotated[
    list[str] | None, typer.Option("--agent", help="Repeat it for each. By default ppo, network and random.")
]
_MEASURED = ["ppo", "network", "random"]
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
    model: Annotated[
        list[str] | None, typer.Option(help="rl for ppo, or best for network; by default both.")
    ] = None,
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
def measure(
    game: Games = None,
    agent: Agents = None,
    pairs: Annotated[int, typer.Option(min=1)] = 60,
    wider: Annotated[bool, typer.Option("--wider", help="Draw from the wider range.")] = False,
) -> None:
    """Grade them, in both seats, on ordinary contests that they never saw."""
    agents = agent or _MEASURED
    for variant in _games(game):
        for name, lost in zip(agents, given_away(agents, contests(variant, pairs, wider)), strict=True):
            over = f"{(lost > 5).sum()} of {lost.size} over 5 points"
            print(f"{variant} {name}: mean {lost.mean():.2f}, worst {lost.max():.2f}, {over}", flush=True)


@app.command()
def punish(game: Games = None, agent: Agents = None, pairs: Annotated[int, typer.Option(min=1)] = 12) -> None:
    """Give their scores against the styles and random play, and their chances of dominated cards."""
    for variant in _games(game):
        duels = contests(variant, pairs)
        for name in agent or [*_MEASURED, "nash"]:
            styles, at_random = (mean_score(name, each, duels) for each in (pure_styles(), ["random"]))
            print(
                f"{variant} {name}: {styles:.3f} against styles, {at_random:.3f} against random", flush=True
            )
            if variant == "flurry":
                _tell_dominated(name, "presets", [load_duel(variant, rules=preset) for preset in PRESETS])
                _tell_dominated(name, "contests", duels)


def _tell_dominated(agent: str, title: str, duels: list[Duel]) -> None:
    by_duel = [dominated_chances(agent, duel) for duel in duels]
    means = [chances.mean() for chances in by_duel if len(chances)]
    print(
        f"  dominated cards in the {title}: mean {np.mean(means):.2%}, worst duel {max(means):.2%}, "
        f"worst position {np.concatenate(by_duel).max():.2%}"
    )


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
