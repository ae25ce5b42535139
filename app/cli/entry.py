"""The `touche` command."""

import logging
import os
import sys
from typing import Annotated

import typer

from ...release import RELEASE
from ...rules.errors import InputError
from .collector import collect_seldom
from .command_group import Commands
from .commands.advise import advise
from .commands.arena import arena
from .commands.benchmark import benchmark
from .commands.card import card
from .commands.convert import convert
from .commands.dial import dial
from .commands.duels import duels
from .commands.games import games
from .commands.grade import grade
from .commands.matrix import matrix
from .commands.play import play, resume
from .commands.review import review
from .commands.rivals import rivals
from .commands.roster import roster
from .commands.serve import serve
from .commands.sheet import sheet
from .commands.solve import solve
from .commands.study import study
from .commands.styles import styles
from .commands.suite import suite
from .commands.train import train
from .console import never_lose_ctrl_c, say, survive_any_encoding, warn
from .output_guard import guarded_output
from .progress import note_start_of_command
from .questionnaire import offer_choices

app = typer.Typer(
    cls=Commands,
    help="Solve tabletop duels exactly, and play them against an NPC.",
    epilog="Start with touche games, or touche serve. Add -h to a command for its options.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        say(f"touche {RELEASE}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    # Typer takes the flags that come before any command from this function's arguments.
    pass


for command in (
    solve,
    play,
    resume,
    review,
    advise,
    rivals,
    sheet,
    serve,
    styles,
    dial,
    card,
    grade,
    train,
    convert,
    arena,
    suite,
    study,
    matrix,
    benchmark,
):
    app.command()(command)
app.add_typer(games, name="games")
app.add_typer(roster, name="roster")
app.add_typer(duels, name="duels")


class _Notices(logging.Handler):
    """Writes to standard error as it is at that moment, which puts a notice above any bar of progress."""

    def emit(self, record: logging.LogRecord) -> None:
        logging.StreamHandler(sys.stderr).emit(record)


def main() -> None:
    """Run the command in `sys.argv`. Wrong input gets one line on standard error, and exits with 2."""
    note_start_of_command()
    # Our matrices are small, and on a busy machine NumPy's threads spend seconds waiting for each other.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    collect_seldom()
    survive_any_encoding()
    never_lose_ctrl_c()
    offer_choices()
    log = logging.getLogger("touche")
    log.setLevel(logging.INFO)
    log.addHandler(_Notices())
    with guarded_output():
        try:
            app(prog_name="touche")
        except InputError as error:
            warn(f"Error: {error}")
            sys.exit(2)
