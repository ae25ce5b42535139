"""`touche card`: one printable page from which to play a noble."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ....rules.errors import InputError
from ....rules.position import B
from ..console import print_json, say, warn
from ..options import AsJson, HitPoints, Rule, Rules, SheetA, SheetB, Skill, StyleName, duel_from
from ..progress import progress_shown

# Each word of a file's name is cut to so many characters.
_LONGEST_WORD = 24


def card(
    variant: Annotated[
        str, typer.Argument(metavar="VARIANT", help="The game. See touche games.")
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
    # These are imported here so that other commands start quickly.
    from ....agents.nobles.dial import DEFAULT_SKILL
    from ....sheets.storage.files import writable, written_whole
    from ....sheets.style_files import DEFAULT_STYLE
    from ....solver.progress import split
    from ...card.page import make_card, true_skill_text

    duel = duel_from(variant, a, b, rules, rule, hp)
    targets = [writable(path) for path in (out, policy) if path]
    if len(set(targets)) < len(targets):
        raise InputError(f"{out}: --out and --policy both name it. Give two files.")
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"--out: {out}: a card is a web page. End the name with .html, and print it from a browser."
        )
    with progress_shown("Making the card") as progress:
        making, writing = split(progress, [1, 2 if policy else 0])
        made = make_card(
            duel, style or DEFAULT_STYLE, DEFAULT_SKILL if skill is None else skill, die, progress=making
        )
        noble, figures = made.noble, made.figures
        if policy:
            noble.agent.write_policy(policy, progress=writing)
    out = out or _unused_path(duel.b.name, duel.variant, figures["style"], str(noble.skill))
    with written_whole(out) as file:
        file.write(made.html)
    if noble.remark:
        warn(noble.remark)
    if as_json:
        print_json(figures | {"file": str(out)}, duel)
        return
    say(duel.words.heading())
    say(f"{duel.names[B]} as {figures['style']}, on a {figures['die']}.")
    say(f"Skill asked for: {noble.skill}. True skill of the card: {true_skill_text(noble)}.")
    say(f"Floor of the card: {noble.floor:.4f}. Of the unrounded noble: {noble.noble_floor:.4f}.")
    if policy:
        say(f"Wrote its policy to {policy}.")
    say(f"Wrote {out}. Open it in a browser and print it.")


def _unused_path(*words: str) -> Path:
    """The name of an HTML file here, made of these words, and numbered if it is taken."""
    plain_words = [re.sub(r"[\W_]+", "-", word.lower())[:_LONGEST_WORD].strip("-") for word in words]
    stem = "-".join(word for word in plain_words if word)
    path, number = Path(f"{stem}.html"), 1
    while path.exists() or path.is_symlink():
        number += 1
        path = Path(f"{stem}-{number}.html")
    return path
