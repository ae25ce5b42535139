"""`touche serve`: the game master's screen and the players' phones."""

import socket
from typing import TYPE_CHECKING, Annotated

import typer

from ....rules.errors import InputError, shown
from ..console import say

if TYPE_CHECKING:
    from ...web.access import Access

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
    address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="As --lan, with this address of the computer's in players' links."),
    ] = None,
) -> None:
    """Run duels in a browser."""
    # These are imported here so that the other commands start without the web server.
    import threading
    import webbrowser

    from ....play.service import open_service
    from ...web.access import Access, read_public_url
    from ...web.addresses import lan_addresses
    from ...web.listening import listen
    from ...web.running import run
    from ...web.server import create_app

    public_url = None if public_url is None else read_public_url(public_url)
    if address is not None and public_url is not None:
        raise InputError("--address: players' links start with --public-url. Give only one of the two.")
    lan = lan or address is not None
    adapters = lan_addresses() if lan else {}
    addresses = _preferring(address, adapters) if lan else None
    with open_service() as service, listen(port, lan=lan) as listener:
        name = socket.gethostname().lower()
        names = (name, f"{name.removesuffix('.local')}.local") if lan else ()
        access = Access(listener.getsockname()[1], addresses, public_url, names, adapters)
        app = create_app(service, access)
        link = f"{access.local_url}/"
        if access.is_open:
            link += f"?token={app.state.gm_token}"

        def announce() -> None:
            # The line is not wrapped, so that the link can be clicked or copied whole.
            print(f"The game master's screen: {link}", flush=True)
            if access.is_open:
                say(f"Keep that link to yourself. Players' links start with {access.table_url}")
                _offer_other_addresses(access)
            else:
                say("Only this computer can reach it. For players' phones, add --lan.")
            if access.lan == () and not public_url:
                say("This computer is on no network. Join the table's, and start again.")
            say("Press Ctrl-C to stop. Every duel is saved.")
            if browser:
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

        run(app, listener, announce)


def _preferring(address: str | None, adapters: dict[str, str]) -> tuple[str, ...]:
    """The addresses in their order, but with the user's choice first."""
    if address is None:
        return tuple(adapters)
    chosen = address.strip()
    if chosen not in adapters:
        known = ", ".join(f"{each} ({adapter})" for each, adapter in adapters.items())
        mend = f"Give one of: {known}." if known else "It is on no network. Join the table's."
        raise InputError(f"--address: {shown(address)} is not this computer's. {mend}")
    return chosen, *(each for each in adapters if each != chosen)


def _offer_other_addresses(access: "Access") -> None:
    addresses = list(access.link_addresses.items())
    if len(addresses) < 2:
        return
    (_, first_adapter), *others = addresses
    say(f"That is on {first_adapter}. If phones cannot connect, pick another on the page, or start with:")
    for address, adapter in others:
        say(f"  --address {address} ({adapter})")
