"""`touche convert`: turn a model that Stable-Baselines3 saved into one that plays without torch."""

from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError, located
from ..console import print_json, say, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, duel_from
from ..progress import progress_shown


def convert(
    model: Annotated[Path, typer.Argument(metavar="FILE.zip", help="What model.save wrote.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the converted model.")],
    variant: Annotated[
        str | None,
        typer.Argument(metavar="VARIANT", help="The game that it learned. By default, its sizes tell."),
    ] = None,
    a: SheetA = None,
    b: SheetB = None,
    vec_normalize: Annotated[
        Path | None, typer.Option(metavar="FILE.pkl", help="What VecNormalize.save wrote, if it had one.")
    ] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    as_json: AsJson = False,
) -> None:
    """Convert a Stable-Baselines3 model for ppo:path=DIR. This unpickles it, so you must trust it."""
    from ....training.needs import require_training

    if variant is None and (rule or rules or hp):
        raise InputError("VARIANT: rules and hit points need their game. Name it after the file.")
    duel = None if variant is None else duel_from(variant, a, b, rules, rule, hp)
    if (out / "model.json").exists():
        raise InputError(f"{out}: it holds a model already. Choose another folder.")
    require_training()
    files = " and ".join(str(path) for path in (model, vec_normalize) if path)
    warn(f"This unpickles {files}, which can run any code. Convert only files that you trust.")
    with progress_shown("Converting") as progress:
        from ....training.importing.agent import from_sb3
        from ....training.importing.files import load_model

        # Importing torch is the longer half of the wait.
        progress(1, 2)
        loaded = load_model(model)
        with located(str(model)):
            from_sb3(loaded, vec_normalize=vec_normalize).save(out, duel)
    if as_json:
        print_json({"out": str(out), "agent": f"ppo:path={out}"})
    else:
        say(f'Converted. Play or grade it with --npc "ppo:path={out}".')
