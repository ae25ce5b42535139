"""The app's first code. It deals with what PyInstaller and the desktop do, and then calls the launcher."""

import os
import shutil
import sys
from pathlib import Path

from touche.app.launcher import PHONES_PROGRAM, launch  # pyright: ignore[reportMissingImports]

# Linux's terminals, each with what must come before the command that it is to run.
TERMINALS = {
    "xdg-terminal-exec": [],
    "x-terminal-emulator": ["-e"],
    "gnome-terminal": ["--"],
    "ptyxis": ["--"],
    "konsole": ["-e"],
    "xfce4-terminal": ["-x"],
    "xterm": ["-e"],
}


def restore_library_path() -> None:
    """Undo PyInstaller's setting, or the browser would load the app's libraries in place of its own."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original


def move_into_a_terminal() -> None:
    """Start again in a terminal after a double click, which on Linux gives no window to read or to close."""
    has_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not has_desktop or sys.argv[1:] or os.isatty(0) or os.isatty(1):
        return
    # Without this variable, the new process would take itself for a worker of this one.
    command = ["env", "PYINSTALLER_RESET_ENVIRONMENT=1", sys.executable]
    for name, flags in TERMINALS.items():
        if terminal := shutil.which(name):
            os.execv(terminal, [terminal, *flags, *command])


if __name__ == "__main__":
    if sys.platform == "linux":
        restore_library_path()
        move_into_a_terminal()
    # The two programs are copies of one file, and differ only in name.
    flags = ["--lan"] if Path(sys.executable).stem == PHONES_PROGRAM else []
    sys.exit(launch([*flags, *sys.argv[1:]]))
