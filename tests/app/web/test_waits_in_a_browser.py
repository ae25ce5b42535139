"""What the page shows while it waits. The server's answers and the page's clock are both false."""

import pytest
from screens import expect, shows

pytestmark = pytest.mark.slow


def test_a_silent_request_shows_a_figure_that_then_only_rises_and_names_a_compile(screens):
    gm, held = screens.open(), []
    expect(gm, "#odds").to_have_attribute("aria-busy", "false")
    gm.clock.install(time=0)
    gm.clock.pause_at(3600)
    gm.route("**/api/odds", lambda route: held.append(route))

    def next_request():
        while not held:
            gm.evaluate("0")
        return held.pop()

    gm.get_by_role("slider").fill("35")
    gm.clock.run_for(200)
    route = next_request()
    expect(gm, "#working").to_be_hidden()
    gm.clock.run_for(800)
    shows(gm, "#working", "Solving… 0%")
    for reply, words, figure in (
        ({"progress": 0.5, "compiling": True}, "Getting the solver ready", "50%"),
        ({"progress": 0.25}, "Solving…", "50%"),
        ({"progress": 1}, "Solving…", "99%"),
    ):
        route.fulfill(status=202, json=reply)
        route = next_request()
        shows(gm, "#doing", words)
        shows(gm, "#share", figure)
    gm.unroute("**/api/odds")
    expect(gm, "#working").to_be_hidden()
