"""Telling the user why there is a long pause, when a large kernel has to be compiled.

Each kernel is compiled when it is first needed, so a later command may still have one to compile. Most take
a few seconds and pass without a word. Those that take longer are named, so that no notice comes twice.
"""

import logging
import tempfile
from pathlib import Path
from typing import Any

from numba.core import event

# What the user is told is being compiled, for each module whose kernels take long.
SLOW_MODULES = {
    "touche.solver.kernels.newton": "the solver",
    "touche.solver.kernels.patient": "a second method, for the few duels that the first cannot finish",
    "touche.envs.stepping.kernel": "the learning environments",
}
# The largest kernel's file is about this large.
_KERNEL_BYTES = 2**20


class CompileNotice(event.Listener):
    """Hears of each compile, and gives at most one notice. Numba tells it nothing of a kernel from disk.

    Attributes:
        depth: How many compiles have begun and not ended. Numba's lock lets only one thread compile.
    """

    def __init__(self) -> None:
        self.depth = 0
        self._is_given = False

    def on_start(self, event: Any) -> None:
        self.depth += 1
        dispatcher = event.data["dispatcher"]
        what = SLOW_MODULES.get(dispatcher.py_func.__module__)
        if what is None or self._is_given or self.depth > 1:
            return
        self._is_given = True
        folder: Path = dispatcher._cache._path(None, dispatcher.targetctx.codegen()).parent
        logging.getLogger(__name__).warning(f"Compiling {what}. {_outlook(folder)}")

    def on_end(self, event: Any) -> None:
        self.depth -= 1


def _outlook(folder: Path) -> str:
    """Whether the result can be kept in `folder`, which is found by writing a file of its size there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(_KERNEL_BYTES))
    except OSError as error:
        return (
            f"Every run must do this, because {folder.parent} cannot be written ({error.strerror or error}). "
            "Set NUMBA_CACHE_DIR to a folder that can."
        )
    return "This takes a while, and later runs reuse it."


_NOTICE = CompileNotice()
event.register("numba:compile", _NOTICE)


def is_compiling() -> bool:
    """Whether any thread is compiling a kernel now."""
    return _NOTICE.depth > 0
