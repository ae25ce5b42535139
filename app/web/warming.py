"""Compiling every kernel that a duel on the page can need, while the game master fills in the form."""

import threading
from contextlib import suppress
from functools import cache

from ...agents.reading.card_forecast import load_kernels
from ...rules.errors import InputError
from ...sheets import load_duel
from ...sheets.style_files import DEFAULT_STYLE, load_style
from ...solver.dispatch import method_for
from ...solver.kernels.induction import Induction
from ...solver.kernels.method import CompiledMethod
from ...solver.matrix import solve_matrix
from .odds import odds_of
from .requests import DEFAULT_GAME

# A kernel's code is the same for any duel, so a very small one will do.
_LIFE = (3, 3)
_SKILL = 50


@cache
def start_warming_up() -> None:
    """Run `warm_up` in the background, once in a process. The thread is a daemon, so Ctrl-C need not wait."""
    threading.Thread(target=_warm_up_quietly, name="warming up", daemon=True).start()


def warm_up() -> None:
    """Compile the kernels, or load them from disk, in the order in which the page needs them."""
    duel = load_duel(DEFAULT_GAME, hp=_LIFE)
    odds_of(duel, load_style(DEFAULT_STYLE), _SKILL, lambda *_: None)
    # These are for the games that take the general method, and for a rival that reads cards.
    solve_matrix([[3, -1], [-1, 1]])
    load_kernels()
    # Few duels have a hard cell, and a wary induction treats every cell as one. This comes last because it
    # takes long, and meanwhile no other kernel can even be loaded.
    method = method_for(duel.odds)
    assert isinstance(method, CompiledMethod)
    induction = Induction(method.each_round, *method.layout)
    induction.is_wary = True
    induction.advance(1)


def _warm_up_quietly() -> None:
    # A user's own sheet or style may stand in for the default, and be wrong. The page says so if it is used.
    with suppress(InputError):
        warm_up()
