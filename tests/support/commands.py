"""Running `touche` in tests: in this process for speed, or in a real one."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import typer.testing

from touche.app.cli import app

# The runner would build every command anew for each call, which takes longer than most commands do.
typer.testing._get_command = cache(typer.testing._get_command)

ROOT = Path(__file__).parents[2]
TOUCHE = [sys.executable, "-m", "touche"]
STATUE, PAGE, MARSHAL, DUCHESS = (
    str(ROOT / "tests" / "data" / f"{name}.toml") for name in ("statue", "page", "marshal", "duchess")
)
LONG_MOVES = (
    "overhead cut",
    "low cut",
    "high guard",
    "low guard",
    "riposte élégante",
    "side-step",
    "taunt",
    "quick lunge",
)


def output(*arguments, typed=""):
    """Standard output of a command that succeeds. Wrong input raises InputError."""
    result = typer.testing.CliRunner().invoke(
        app, list(map(str, arguments)), input=typed, catch_exceptions=False, env={"COLUMNS": "80"}
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def process(*arguments, typed="", **variables):
    return subprocess.run(
        [*TOUCHE, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | variables,
    )


def rules(text):
    """From "hit=meet guess=off" to the flags."""
    return [part for rule in text.split() for part in ("--rule", rule)]


def saved(folder, name, text):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def move_table(folder, count):
    """A designer's rules file with the first `count` of LONG_MOVES."""
    stances = (
        "offensive",
        "offensive",
        "defensive",
        "defensive",
        "offensive",
        "switch",
        "switch",
        "offensive",
    )
    moves = [
        f'[[moves]]\nname = "{name}"\nability = "{("str", "dex", "int")[place % 3]}"\n'
        f'nature = "{("physical", "mental")[place % 2]}"\nstance = "{stances[place]}"\n'
        f"counters = {list(LONG_MOVES[:count][place + 1 : place + 2])}\n"
        for place, name in enumerate(LONG_MOVES[:count])
    ]
    return saved(folder, "my moves.toml", "".join(moves))


def knight_with(folder, line, name="Knight"):
    text = (ROOT / "sheets" / "roster" / "knight.toml").read_text(encoding="utf-8")
    return saved(folder, "my knight.toml", f"{line}\n{text.replace('Knight', name)}")
