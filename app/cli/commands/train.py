"""`touche train`: teach a network a duel by reinforcement learning."""

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules.errors import InputError, shown
from ....rules.text import points
from ..console import print_json, say, warn
from ..options import AGENTS, AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Variant, duel_from
from ..progress import progress_shown

if TYPE_CHECKING:
    from ....rules.duel import Duel
    from ....training.grading.callback import Graded


def _option(metavar: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=help)


def train(
    variant: Variant,
    a: SheetA = None,
    b: SheetB = None,
    out: Annotated[Path | None, _option("DIR", "A new folder for the run.")] = None,
    name: Annotated[
        str | None,
        typer.Option(
            "--name", metavar="NAME", help="In place of --out: keep it among your models, for the page."
        ),
    ] = None,
    algorithm: Annotated[
        str | None,
        typer.Option("--algorithm", "--algo", metavar="NAME", help="ppo (the default), a2c or dqn."),
    ] = None,
    method: Annotated[
        str | None, _option("NAME", "How it plays itself: magnet, average, reply, plain or expected.")
    ] = None,
    opponent: Annotated[
        list[str] | None, _option("AGENT", f"Repeat it for a pool. By default it plays itself. {AGENTS}")
    ] = None,
    seat: Annotated[str | None, _option("a|b", "Against an opponent, learn this side alone.")] = None,
    history: Annotated[int | None, _option("N", "Let it see the last N rounds.")] = None,
    steps: Annotated[str | None, _option("N", "How long to train, such as 500k or 20M.")] = None,
    intervals: Annotated[int | None, _option("N", "How many times to grade and save it (40).")] = None,
    width: Annotated[int | None, _option("N", "The size of each of its hidden layers.")] = None,
    seed: Annotated[int | None, _option("N", "Repeat a run (0).")] = None,
    learning_rate: Annotated[str | None, _option("RATE", "Short for --set learning_rate=RATE.")] = None,
    own: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="One of the algorithm's own settings, by Stable-Baselines3's name. Repeat it for more.",
        ),
    ] = None,
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    pool: Annotated[
        list[str] | None,
        _option("SHEET", "Another character; repeat it for more. One network learns every pair of them all."),
    ] = None,
    pool_rules: Annotated[
        list[str] | None,
        _option("FILE_OR_PRESET", "Other rules to learn each pair under; repeat it for more."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in DIR.")] = False,
    tensorboard: Annotated[bool, typer.Option("--tensorboard", help="Write TensorBoard logs too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Train a network by reinforcement learning, grading it exactly as it goes."""
    from ....games.registry import as_typed, fingerprint
    from ....training.runs.folder import RunFolder
    from ....training.settings import Settings
    from ....training.trainer import run_in
    from ..run_place import run_place

    out, agent = run_place(out, name, resume=resume)
    duel = duel_from(variant, a, b, rules, rule, hp)
    duels = _pooled(duel, pool or [], pool_rules or [], rule or [], has_hp=hp is not None)
    given = {
        "algorithm": algorithm,
        "method": method,
        "opponents": opponent or None,
        "seats": seat,
        "history": history,
        "steps": steps,
        "intervals": intervals,
        "width": width,
        "seed": seed,
        "hyperparameters": _hyperparameters(own or [], learning_rate) or None,
    }
    given = {key: value for key, value in given.items() if value is not None}
    if resume:
        folder = RunFolder.resumed(out)
        if duel.variant == folder.settings.variant and fingerprint(type(duel)) != fingerprint(
            type(folder.duels[0])
        ):
            raise InputError(f"{out}: the game's file has changed since its run began. Train anew elsewhere.")
        names_a_duel = any((a, b, rule, rules, hp, pool, pool_rules))
        if duel.variant != folder.settings.variant or (names_a_duel and duels != folder.duels):
            raise InputError(f"{out}: its run is of another duel. Give the same one, or only the game.")
        folder.change(**given)
    else:
        folder = RunFolder.new(out, Settings.for_duels(duels, **given), duels)

    def report(grade: "Graded", best: "Graded") -> None:
        done = min(grade.steps / (folder.settings.steps or 1), 1)
        mark = "  (best)" if grade is best else ""
        warn(f"{done:4.0%} {grade.steps:>12,} steps: {_described(grade)}{mark}")

    try:
        with progress_shown("Training") as progress:
            best = run_in(folder, tensorboard, report, progress=progress)
    except KeyboardInterrupt:
        if folder.checkpoint.exists():
            warn(f'Stopped. To go on: touche train {as_typed(type(duel))} --out "{out}" --resume')
        raise
    if as_json:
        print_json({"out": str(out), "agent": agent, **vars(best)}, folder.duels[0], folder.settings.seed)
    else:
        say(f"Kept the model of step {best.steps:,}: {_described(best)}.")
        say(f'Play or grade it with --npc "{agent}". Its curve is {out / "curve.png"}.')


def _hyperparameters(entries: list[str], learning_rate: str | None) -> dict[str, str]:
    found = {} if learning_rate is None else {"learning_rate": learning_rate}
    for entry in entries:
        key, equals, value = (part.strip() for part in entry.partition("="))
        if not equals:
            raise InputError(f"--set: {shown(entry)} has no value. Write KEY=VALUE, as in gamma=0.99.")
        if key in found:
            raise InputError(f"--set: {key} is given twice. Remove one.")
        found[key] = value
    return found


def _pooled(
    duel: "Duel", sheets: list[str], other_rules: list[str], overrides: list[str], has_hp: bool
) -> list["Duel"]:
    """Every pair of the duel's characters and `sheets`, under its rules and the others. The duel is first."""
    from ....sheets.loading import load_duel, sheet_for

    if sheets and has_hp:
        raise InputError("--hp: it is for two characters. With --pool, put the hit points on the sheets.")
    if not sheets and not other_rules:
        return [duel]
    game = type(duel)
    characters = [*duel.sheets, *(sheet_for(game, sheet) for sheet in sheets)]
    rule_sets = [duel.rules, *(load_duel(game, *duel.sheets, each, overrides).rules for each in other_rules)]
    # In self-play both seats learn, so a pair is not needed the other way round too.
    pairs = combinations(characters, 2)
    return list(dict.fromkeys(load_duel(game, *pair, rules) for pair in pairs for rules in rule_sets))


def _described(grade: "Graded") -> str:
    parts = []
    if grade.score is not None:
        parts.append(f"score {grade.score:.4f}")
    if grade.exploitability:
        by_seat = (f"{points(lost)} as {seat.upper()}" for seat, lost in grade.exploitability.items())
        parts.append(f"exploitability in points {', '.join(by_seat)}")
    return "; ".join(parts)
