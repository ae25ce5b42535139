"""`touche card`: one printable page from which to play a noble."""

import re
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ..console import print_json, say, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Skill, StyleName, duel_from
from ..progress import progress_shown


def card(
    variant: Annotated[
        str, typer.Argument(metavar="VARIANT", help="The game: flurry or duelist.")
    ] = "duelist",
    a: SheetA = None,
    b: SheetB = None,
    skill: Skill = None,
    style: StyleName = None,
    die: Annotated[str, typer.Option(metavar="d100|d6", help="The die to roll. A d6 is coarser.")] = "d100",
    rule: Rule = None,
    rules: Rules = None,
    hp: HitPoints = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Where to write it. By default, a new file here.")
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the card's strategy too, for touche grade.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a page to print, from which to play a noble with dice alone."""
    from ....agents.nobles.dial import DEFAULT_SKILL
    from ....sheets.storage.files import writable, written_whole
    from ....sheets.style_files import DEFAULT_STYLE
    from ...card.page import make_card, true_skill_text

    duel = duel_from(variant, a, b, rules, rule, hp)
    if len(set(targets := [writable(path) for path in (out, policy) if path])) < len(targets):
        raise InputError(f"{out}: --out and --policy both name it. Give two files.")
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"--out: {out}: a card is a web page. End the name with .html, and print it from a browser."
        )
    with progress_shown("Making the card") as progress:
        made = make_card(
            duel, style or DEFAULT_STYLE, DEFAULT_SKILL if skill is None else skill, die, progress=progress
        )
        noble, figures = made.noble, made.figures
        if policy:
            noble.agent.write_policy(policy, progress=progress)
    out = out or _unused(duel.sheets[1].name, duel.variant, figures["style"], str(noble.skill))
    with written_whole(out) as file:
        file.write(made.html)
    if noble.remark:
        warn(noble.remark)
    if as_json:
        print_json(figures | {"file": str(out)})
        return
    say(duel.words.heading())
    say(f"{duel.names[1]} as {figures['style']}, on a {figures['die']}.")
    say(f"Skill asked for: {noble.skill}. True skill of the card: {true_skill_text(noble)}.")
    say(f"Floor of the card: {noble.floor:.4f}. Of the unrounded noble: {noble.noble_floor:.4f}.")
    if policy:
        say(f"Wrote its policy to {policy}.")
    say(f"Wrote {out}. Open it in a browser and print it.")


def _unused(*words: str) -> Path:
    """A file's name from these words, numbered if it is taken."""
    stem = "-".join(filter(None, (re.sub(r"[\W_]+", "-", word.lower())[:24].strip("-") for word in words)))
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.html") for number in count(1))
    return next(path for path in paths if not (path.exists() or path.is_symlink()))
