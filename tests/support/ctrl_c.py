"""Pressing Ctrl-C for one process, and not for the tests that started it."""

import ctypes
import os
import signal
import subprocess
import sys

# Windows sends Ctrl-C to a whole console, so a third process joins the console and presses it there.
_PRESS_IN_ITS_CONSOLE = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""


def started(*arguments, **options):
    """A process for which Ctrl-C can be pressed. Its streams are pipes, unless `options` say otherwise."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test run in the background ignores Ctrl-C, and so would its children.
    if os.name == "nt":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        options["creationflags"] = subprocess.CREATE_NO_WINDOW  # It gets a hidden console of its own.
    else:
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(arguments, **pipes | options)


def press_ctrl_c(process):
    if os.name == "nt":
        command = [sys.executable, "-S", "-c", _PRESS_IN_ITS_CONSOLE, str(process.pid)]
        subprocess.run(command, capture_output=True, check=True)
    else:
        process.send_signal(signal.SIGINT)
