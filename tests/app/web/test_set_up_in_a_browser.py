"""Set-up and Explore in Chromium, as a game master uses them before a duel."""

import re

import pytest
from screens import PHONE, expect, shows, type_in

from touche.rules.text import percent
from touche.sheets import load_duel
from touche.solver.solution import solve

pytestmark = pytest.mark.slow

TERMINAL = re.compile(r"--[a-z]|touche [a-z]|[a-z]=|[a-z]_[a-z]|overrides|\.toml")
FITS = "(box) => box.scrollWidth <= box.clientWidth"


def shows_plainly(page, selector, text):
    shows(page, selector, text)
    assert not TERMINAL.search(page.locator("body").inner_text())
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def click(page, name):
    page.get_by_role("button", name=name).click()


def pick_game(page, title):
    page.get_by_role("radio", name=re.compile(f"^{title}")).check()


def type_rule(page, label, text):
    type_in(page.get_by_label(label), text)


def test_what_the_form_shows_is_kept_and_played(screens):
    gm = screens.open()
    pick_game(gm, "Flurry")
    gm.get_by_text("Change single rules").click()

    # An error has the form's label, and goes with its cause.
    screens.expected.append("422")
    type_rule(gm, "Best of", "4")
    click(gm, "Run the duel")
    shows_plainly(gm, "#start-problem", "Best of: 4 is even")
    type_rule(gm, "Best of", "5")
    expect(gm.locator(".problem:not(:empty)")).to_have_count(0)

    shows_plainly(gm, "#odds", "Safe player")
    shows_plainly(gm, "#odds", "ways of playing, and not ranks")
    gm.get_by_label("Should win").fill("60")
    gm.keyboard.press("Enter")
    shows_plainly(gm, "#found-skill", "At skill")
    shows_plainly(gm, "#found-skill", f"At skill {gm.locator('#skill').input_value()}, Captain wins")
    expect(gm.locator("#odds b").first).to_have_text("60%")
    type_in(gm.get_by_label("Should win"), "5")
    expect(gm.locator("#found-skill")).to_be_empty()
    click(gm, "Find it")
    shows_plainly(gm, "#found-skill", "5% is out of reach")
    with gm.expect_popup() as popup:
        click(gm, "Print the card")
    expect(popup.value.locator("body")).to_contain_text("Baron")
    assert gm.request.get("/api/duels").json() == []

    # Single rules outlast a preset, another game and a reload, as the ticks do.
    gm.locator("#rule-damage").select_option("coup")
    gm.get_by_label("The duel ends").select_option("hp")
    expect(gm.locator("#rule-damage")).to_have_value("effort")
    expect(gm.locator("#found-skill")).to_be_empty()
    gm.locator("#preset").select_option("mind-game")
    expect(gm.get_by_label("Hits for Strike")).to_have_value("3,2,2")
    ticks = [gm.get_by_label(label) for label in ("The player rolls", "The opponent rolls", "A rival")]
    for tick in ticks:
        tick.check()
    pick_game(gm, "The joust")
    shows_plainly(gm, "#no-dice", "no dice")
    expect(ticks[0]).not_to_be_checked()
    pick_game(gm, "Flurry")
    gm.reload()
    shows_plainly(gm, "#single-rules", "on top of any preset. The duel ends: At 0 hit points.")
    for tick in ticks:
        expect(tick).to_be_checked()
    click(gm, "Run the duel")
    shows_plainly(
        gm,
        "#heading",
        "At 0 hit points; Damage: The winner rolls effort; Hits for Strike, Grapple, Deflect: 3",
    )
    shows_plainly(gm, "#needs", "Captain's flurry")
    shows_plainly(gm, "#needs", "Baron's flurry")

    gm.get_by_role("link", name="New duel").click()
    click(gm, "Clear single rules")
    expect(gm.locator("#rule-end")).to_have_value("bouts")


def test_explore_speaks_of_the_chosen_cell_and_hand(screens):
    solution = solve(load_duel("flurry", "garth", "karto", {"cards": "spent", "end": "hp"}))
    gm = screens.open("/#explore")
    gm.locator("#side-a").select_option("garth")
    gm.locator("#side-b").select_option("karto")
    shows_plainly(gm, "#remarks", "Garth is the heavy favourite")
    gm.locator("#position").get_by_label("Garth's hit points").select_option(label="1")
    shows_plainly(gm, "#remarks", re.compile("^Karto is the"))
    type_in(gm.get_by_label("Player's hit points, up to"), "25")
    shows_plainly(gm, "#readout", "Garth's hit points 25")

    pick_game(gm, "Flurry")
    shows_plainly(gm, "#readout", "bouts won")
    expect(gm.locator("#reach")).to_be_hidden()
    expect(gm.locator("#position")).not_to_contain_text(re.compile("guess|spent"))
    gm.get_by_label("A played card").select_option("spent")
    gm.get_by_label("The duel ends").select_option("hp")
    shows_plainly(
        gm, "#readout", f"points 24, Karto's hit points 18: Garth scores {percent(solution.value, 1)}"
    )

    # Either hand may be chosen first, and the other then has as many cards down.
    gm.get_by_label("Karto's spent cards").select_option(label="Strike and Grapple")
    gm.get_by_label("Garth's spent cards").select_option(label="Grapple and Deflect")
    here = solution.from_position(solution.duel.start._replace(spent_a=(1, 2), spent_b=(0, 1)))
    shows_plainly(gm, "#readout", f"Garth scores {percent(here.value, 1)}")
    expect(gm.locator("#mixes .odds-line")).to_have_text(["Strike100%", "Deflect100%"])

    # Two points ahead before the last ride, either knight may be the one who is held to the steady seat.
    pick_game(gm, "The joust")
    shows_plainly(gm, "#readout", "Ride 1")
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight"):
        gm.locator("#map").press(key)
    shows_plainly(gm, "#readout", "+2: Garth scores 33.3%. This is one of several positions in the cell")


@pytest.mark.parametrize(("title", "layout"), [("The joust", "upright"), ("The conflict", "stacked")])
def test_a_table_of_moves_fits_a_phone(screens, title, layout):
    gm = screens.open()
    pick_game(gm, title)
    gm.get_by_label("Played by").select_option("person")
    click(gm, "Run the duel")
    gm.get_by_role("heading", name="The moves").click()
    table = gm.locator("#moves table")
    expect(table).to_be_visible()
    gm.set_viewport_size(PHONE)
    expect(table).to_have_class(layout)
    assert gm.locator("#moves .scroll").evaluate(FITS)
    shows_plainly(gm, "#links", "this computer alone")
