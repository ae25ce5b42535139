"""`touche serve`: the game master's screen and the players' phones."""

import socket
from typing import Annotated

import typer

from ...rules.errors import InputError
from ..console import say

DEFAULT_PORT = 8642


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = DEFAULT_PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Open it to the table's network, for phones.")] = False,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address of a tunnel or proxy that you run to this port."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Run duels in a browser."""
    import threading
    import webbrowser

    from ..table.service import open_table
    from ..web.access import Access, lan_addresses, read_public_url
    from ..web.running import run
    from ..web.server import create_app

    public_url = None if public_url is None else read_public_url(public_url)
    with open_table() as table, _listening(port, lan) as listener:
        name = socket.gethostname().lower()
        names = (name, f"{name.removesuffix('.local')}.local") if lan else ()
        access = Access(listener.getsockname()[1], tuple(lan_addresses()) if lan else None, public_url, names)
        app = create_app(table, access)
        link = f"{access.local_url}/" + f"?token={app.state.gm_token}" * access.is_open

        def announce() -> None:
            # Not wrapped, so that the link can be clicked or copied whole.
            print(f"The game master's screen: {link}", flush=True)
            if access.is_open:
                say(f"Keep that link to yourself. Players' links start with {access.table_url}")
            else:
                say("Only this computer can reach it. For players' phones, add --lan.")
            if access.lan == () and not public_url:
                say("This computer is on no network. Join the table's, and start again.")
            say("Press Ctrl-C to stop. Every duel is saved.")
            if browser:
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

        run(app, listener, announce)


def _listening(port: int, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server(("" if lan else "127.0.0.1", port), backlog=512)
    except OSError as error:
        cause = str(error.strerror or error).partition(" (while")[0]
        raise InputError(
            f"--port: cannot listen on {port} ({cause}). Is it running already? Or try another."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
