"""What a double click does: `touche serve` on a free port, or the page of the copy that is running already.

The running copy holds a lock in the data folder, and notes its port beside it. The system frees the lock
however that copy ends, so the files that a crash leaves behind mean nothing.
"""

import argparse
import sys
import time
import traceback
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from filelock import FileLock, Timeout

from ..folders import data_folder
from ..rules.errors import InputError

# The two programs of the app. The second is the first with --lan.
PROGRAM, PHONES_PROGRAM = "Touche", "Touche with phones"
# A first start can be slow, while a virus scanner reads every file.
PATIENCE_SECONDS = 120
_POLL_SECONDS = 0.25
# Ports near the usual one are tried before any free one, so that players' links outlast a restart.
_NEARBY_PORTS = 10
_STOPPED_BY_CTRL_C = 130


def launch(arguments: Sequence[str]) -> int:
    """Serve with these options of `touche serve`, or open the running copy's page. Returns an exit status."""
    try:
        _serve_or_open(arguments)
    except KeyboardInterrupt:
        pass
    except SystemExit as ending:
        # The command has already said what was wrong.
        if ending.code not in (None, 0, _STOPPED_BY_CTRL_C):
            return _keep_window_open()
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return _keep_window_open()
    except Exception:
        traceback.print_exc()
        return _keep_window_open()
    return 0


def _keep_window_open() -> int:
    """Let a failure be read, since the window closes when the program ends. Returns the exit status."""
    if sys.stdin and sys.stdin.isatty():
        with suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to close this window.")
    return 1


def _serve_or_open(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog=PROGRAM, add_help=False, allow_abbrev=False)
    parser.add_argument("--port", type=int)
    asked, options = parser.parse_known_args(arguments)

    print("Starting Touche. Your browser will open in a moment.", flush=True)
    folder = data_folder()
    folder.mkdir(parents=True, exist_ok=True)
    lock, note = FileLock(folder / "app.lock", timeout=0), folder / "app.port"
    deadline = time.monotonic() + PATIENCE_SECONDS
    # The other copy may still be starting, or may be about to end, so both are tried until one works.
    while time.monotonic() < deadline:
        with suppress(Timeout), lock:
            return _serve(asked.port, options, note)
        if _open_running_copy(note, options):
            return None
        time.sleep(_POLL_SECONDS)
    raise InputError("Touche is running but does not answer. Close its window, and try again.")


def _serve(port: int | None, options: list[str], note: Path) -> None:
    note.unlink(missing_ok=True)
    # These are imported late, so that a failure to load them also stays on the screen.
    from .cli import main
    from .cli.commands.serve import DEFAULT_PORT

    lan = "--lan" in options
    port = port or _free_port(DEFAULT_PORT, lan=lan)
    note.write_text(str(port), encoding="ascii")
    print("Keep this window open while you play. Closing it stops Touche.")
    if not lan:
        print(f'For phones, close it and double-click "{PHONES_PROGRAM}", which adds --lan.')
    print(flush=True)
    sys.argv[1:] = ["serve", "--port", str(port), *options]
    main()


def _free_port(usual: int, *, lan: bool) -> int:
    from .web.listening import listen

    for port in range(usual, usual + _NEARBY_PORTS):
        with suppress(InputError), listen(port, lan=lan):
            return port
    with listen(0, lan=lan) as listener:
        return listener.getsockname()[1]


def _open_running_copy(note: Path, options: list[str]) -> bool:
    """Open the page of the copy that wrote `note`. Returns False if that does not answer yet."""
    try:
        port = int(note.read_text(encoding="ascii"))
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/")
            response = connection.getresponse()
    except (OSError, ValueError, HTTPException):
        return False
    if not response.getheader("x-touche"):
        return False

    # Only a server that others can reach asks for the game master's token.
    needs_token = response.status == HTTPStatus.UNAUTHORIZED
    if "--lan" in options and not needs_token:
        raise InputError("Touche is running without phones. Close its window, and try again.")
    link = f"http://127.0.0.1:{port}/"
    if needs_token:
        link += f"?token={_gm_token()}"
    print(f"Touche is running already: {link}", flush=True)
    if "--no-browser" not in options:
        webbrowser.open(link)
    return True


def _gm_token() -> str:
    from ..play.store import Store, database_path
    from .web.access import GM, new_token

    with closing(Store(database_path())) as store:
        return store.token(None, GM, new_token())
