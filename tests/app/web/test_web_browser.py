"""The web pages in Chromium, against a real `touche serve` on loopback."""

import re
from types import SimpleNamespace

import pytest
from browsers import IN_FIREFOX, find_chromium
from commands import ROOT
from screens import PATIENCE_MS, PHONE, Screens, Server, expect, shows, type_in
from web_cases import on_loopback, start, token

from touche.rules.text import percent
from touche.sheets import load_duel
from touche.solver.solution import solve

pytestmark = pytest.mark.slow

MARKUP = "Ser <img src=x> Bold"
UNLABELLED = """() => [...document.querySelectorAll("input, select, textarea, button, canvas, a")]
    .filter((node) => node.checkVisibility())
    .filter((node) => !(node.ariaLabel || (node.matches("button, a") ? node : node.labels[0])?.textContent))
    .map((node) => node.outerHTML)"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("served"))
    server.start()
    yield server
    server.kill()


def click(page, name):
    page.get_by_role("button", name=name).click()


def is_usable(page):
    assert page.evaluate(UNLABELLED) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def set_up(screens, game, *ticks, opponent="noble"):
    gm = screens.open()
    shows(gm, "#sheet-a", "hp")
    gm.get_by_role("radio", name=re.compile(f"^{game}")).check()
    gm.get_by_label("Played by").select_option(opponent)
    for tick in ticks:
        gm.get_by_label(tick).check()
    return gm


def card(page, hand, name):
    return page.get_by_role("group", name=hand, exact=True).get_by_role("radio", name=re.compile(f"^{name}"))


def script(page, first, second):
    card(page, "First move", first).check()
    card(page, "Second move", second).check()
    click(page, "Seal the script")


def roll(page, question, *faces):
    form = page.get_by_role("form", name=question)
    for place, face in enumerate(faces):
        form.get_by_role("textbox").nth(place).fill(str(face))
    click(form, "Enter the roll")


def test_two_people_duel_through_the_guess_and_a_restart(screens, server):
    gm = set_up(screens, "The Duelist", "The player rolls", "The opponent rolls", opponent="person")
    click(gm, "Run the duel")
    captain, baron = screens.seat(gm, "Captain"), screens.seat(gm, "Baron")

    hand = gm.get_by_role("group", name="First move", exact=True).first.locator("label")
    expect(hand).to_have_count(6)
    tops = hand.evaluate_all("cards => cards.map((card) => card.offsetTop)")
    assert tops.count(tops[-1]) in (3, 6)

    card(baron, "First move", "Thrust").check()
    script(captain, "Parry", "Parry")
    shows(captain, "#waiting", "Waiting for Baron")
    shows(gm, "#secrets", "ParryParry")
    shows(baron, ".duelist.a", "Chosen")
    expect(card(baron, "First move", "Thrust")).to_be_focused()
    expect(baron.locator(".cards")).to_have_count(0)
    gm.get_by_label("Keep them face down").check()
    gm.reload()
    expect(gm.locator("#secrets .card")).to_have_text(["", ""])
    baron.reload()
    expect(card(baron, "First move", "Thrust")).to_be_checked()
    script(baron, "Thrust", "Strike")

    screens.expected.append("422")
    roll(captain, "Your first check", 21)
    shows(captain, ".need .problem", "21")
    roll(captain, "Your first check", 20)
    roll(gm, "Baron's first check", 1)
    roll(captain, "Your second check", 20)
    shows(baron, ".duelist.a", "Holds the guess")
    shows(gm, "#reveal", "Baron has stumbled")
    expect(baron.locator("#reveal .card")).to_have_text(["Parry", "Parry", "Thrust", "Strike"])
    expect(baron.locator("#reveal .die")).to_have_text(["20", "20", "1"])

    card(baron, "First move", "Feint").check()
    screens.expected.append("net::ERR_")
    server.kill()
    for page in (gm, captain, baron):
        shows(page, "#connection", "Reconnecting")
    server.start()
    for page in (gm, captain, baron):
        expect(page.locator("#connection")).to_be_empty()
    expect(card(baron, "First move", "Feint")).to_be_checked()
    expect(card(baron, "First move", "Feint")).to_be_focused()

    gm.get_by_label("Rule on").select_option(label="Baron")
    gm.get_by_label("Hit points", exact=True).fill("2")
    click(gm, "Set")
    shows(baron, ".duelist.b", "2 of 14 hp")
    script(baron, "Feint", "Feint")
    card(captain, "Guess", "Feint").check()
    click(captain, "Ask")
    shows(captain, "#so-far", "is your first move Feint? Yes.")
    for page in (gm, captain):
        is_usable(page)
    script(captain, "Strike", "Strike")
    roll(captain, "Your first check", 20)
    roll(baron, "first check", 1)
    roll(captain, "Your damage", 8)
    for page in (gm, captain, baron):
        shows(page, "#round", "Captain wins the duel")

    shows(gm, "#review", "Captain's chance went from 50% to 100%")
    click(gm, "Is spared")
    shows(baron, "#so-far", "Baron is spared")
    if IN_FIREFOX:  # Playwright does not hear of its downloads.
        return
    with gm.expect_download() as download:
        click(gm, "Download as Markdown")
    assert download.value.path().read_text(encoding="utf-8").startswith("# The Duelist: Captain against")


def test_real_dice_undo_and_rulings_at_the_table(screens):
    gm = set_up(screens, "The Duelist", "The player rolls", "The opponent rolls", opponent="person")
    click(gm, "Run the duel")
    captain, baron = screens.seat(gm, "Captain"), screens.seat(gm, "Baron")
    other_tab = gm.context.new_page()
    other_tab.goto(gm.url)
    shows(other_tab, "#secrets", "Nothing")
    gm.get_by_label("Keep them face down").check()
    expect(other_tab.get_by_label("Keep them face down")).to_be_checked()
    other_tab.close()

    shows(baron, "#needs", "Your script")
    card(baron, "First move", "Feint").check()
    script(captain, "Parry", "Parry")
    shows(gm, ".duelist.a", "Chosen")
    click(gm, "Undo")
    for page in (gm, captain, baron):
        shows(page, "#so-far", "Undone: Captain's script.")
    shows(baron, "#notice", "Undone: Captain's script.")
    expect(card(baron, "First move", "Feint")).to_be_checked()

    for typed, left in (("9", 9), ("+2", 11)):
        gm.get_by_label("Hit points", exact=True).fill(typed)
        gm.get_by_role("button", name="Set", exact=True).dblclick()
        expect(gm.get_by_label("Hit points", exact=True)).to_be_empty()
        shows(gm, ".duelist.b", f"{left} of 14 hp")
    expect(gm.locator("#spare")).to_have_text("Baron is spared")
    gm.get_by_label("Rule on").select_option(label="Captain")
    gm.get_by_label("Stunt").fill("+3")
    click(gm, "Give")
    shows(captain, ".duelist.a", "+3 to the next check")
    card(baron, "Second move", "Parry").check()
    click(baron, "Seal the script")
    script(captain, "Strike", "Parry")

    shows(baron, "#needs", "no modifier")
    for part in ("#round", ".need h3"):
        expect(captain, part).to_be_in_viewport()
    expect(baron.locator("#so-far .ruling")).to_have_count(0)
    roll(baron, "Your first check", 1)
    shows(baron, ".typed", "Baron's Feint: d20 1")
    roll(captain, "Your first check", 20)
    shows(captain, "#so-far", "+ 3 stunt")
    click(baron, "Correct your first check")
    roll(baron, "Your first check", 2)
    shows(captain, "#so-far", "Baron's Feint: d20 2")
    roll(captain, "Your damage", 4)
    shows(captain, "#needs", "Your second check")
    shows(captain, ".duelist.b", "6 of 14 hp")
    shows(captain, "#tally", "Baron 6 hp")
    roll(captain, "Your second check", 20)
    expect(baron.locator("#reveal .result").first).to_be_visible()
    shows(baron, "#reveal", "Captain's Strike passes, and hits for 5. Baron's Feint fails.")
    for page in (gm, baron):
        is_usable(page)


def test_a_flurry_against_a_noble(screens):
    gm = set_up(screens, "Flurry", "The player rolls", "The opponent rolls")
    gm.get_by_label("Stakes").fill("the <b>mill</b>")
    click(gm, "Run the duel")
    phone = screens.seat(gm, "Captain")
    shows(phone, "#so-far", ": the <b>mill</b>.")
    expect(gm.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    shows(gm, "#tells", "bows to the gallery")
    expect(phone.locator("#cues")).to_be_empty()
    gm.get_by_role("button", name="Reveal: After a win").click()
    shows(phone, "#cues", "Revealed: After a win")
    expect(phone.locator("#moves tbody tr").first).to_contain_text("StrikeGrappleDeflect")

    for bout in (1, 2):
        shows(phone, ".duelist.a", f"{bout - 1} of 2 bouts won")
        roll(phone, "Your flurry", 6, 6, 6)
        roll(gm, "Baron's flurry", 1, 2, 3)
        shows(phone, "#so-far", "Captain leads by 5")
        shows(phone, "#cues", "lock of hair" if bout == 1 else "flushes to the ears")
        committed = gm.locator("#secrets .card").text_content()
        card(phone, "Card", "Grapple").check()
        is_usable(phone)
        click(phone, "Play the card")
        shows(phone, "#reveal", f"Bout {bout} revealed")
        expect(phone.locator("#reveal .card")).to_have_text(["Grapple", committed])
    shows(phone, "#round", "Captain wins the duel")
    shows(phone, ".duelist.b", "0 of 2 bouts won")

    expect(phone.locator("#odds-shown")).to_be_hidden()
    gm.get_by_label("Show the players the odds").click()
    shows(phone, "#chances", "100% for Captain")

    # The second click comes after the reply to the first, and must still undo nothing more.
    undo = gm.get_by_role("button", name="Undo")
    undo.click()
    shows(gm, "#round", "Bout 2")
    orders = []
    gm.on("request", lambda request: request.method == "POST" and orders.append(request.url))
    undo.dispatch_event("click", {"detail": 2})
    gm.get_by_label("Rule on").select_option(label="Captain")
    click(gm, "Yields")
    shows(phone, "#round", "Baron wins the duel")
    assert len(orders) == 1  # the yield

    with gm.expect_popup() as popup:
        click(gm, "Printable card")
    shows(popup.value, "body", "Baron")


def test_a_joust_on_the_screen_and_the_phone(screens):
    gm = set_up(screens, "The joust", opponent="person")
    shows(gm, "#no-network", "The joust has no bundled network")
    shows(gm, "#no-dice", "The joust has no dice")
    expect(gm.get_by_label("The player rolls")).to_be_disabled()
    gm.get_by_text("Change single rules").click()
    type_in(gm.get_by_label("Rides"), "2")
    shows(gm, "#rules-changed", "1 changed")
    click(gm, "Run the duel")
    phone = screens.seat(gm, "Captain")
    baron = gm.get_by_role("form", name=re.compile("^Baron"))
    shows(phone, "#tally", "The points are level")
    expect(gm.locator("#adjust")).to_be_hidden()

    # An aim closes the seats that it does not allow. This one breaks the lance on a steady seat.
    card(phone, "Aim", "Dexter-fess").check()
    expect(card(phone, "Seat", "Lean-left")).to_be_disabled()
    card(phone, "Seat", "Shield-low").check()
    is_usable(phone)
    click(phone, "Ride")
    shows(gm, "#secrets", "Dexter-fessShield-low")
    card(baron, "Aim", "Helm").check()
    card(baron, "Seat", "Steady-seat").check()
    click(baron, "Ride")
    for page in (gm, phone):
        expect(page.locator("#reveal").get_by_text("Captain's lance breaks")).to_be_visible()
        shows(page, "#tally", "Baron leads by 1 point")
        shows(page, ".duelist.a", "Must take the steady seat")
        expect(page.locator("#reveal .die, .duelist .life")).to_have_count(0)
        is_usable(page)

    card(phone, "Aim", "Helm").check()
    expect(card(phone, "Seat", "Shield-low")).to_be_disabled()
    shows(phone, "#needs", "the seat must be Steady-seat")
    card(phone, "Seat", "Steady-seat").check()
    click(phone, "Ride")
    card(baron, "Aim", "Sinister-fess").check()
    card(baron, "Seat", "Shield-high").check()
    click(baron, "Ride")
    for page in (gm, phone):
        shows(page, "#reveal", "Baron is unhorsed")
        shows(page, "#round", "Captain wins")
    shows(gm, "#review", "Captain's chance went from 50% to 100%")


def test_exploring_the_joust(screens):
    solution = solve(load_duel("joust"))
    gm = screens.open("/#explore")
    gm.get_by_role("radio", name="The joust").check()
    shows(gm, "#readout", "Ride 1, Captain's lead in points 0: Captain scores 50.0%")
    expect(gm.locator("#reach")).to_be_hidden()
    expect(gm.locator("#mixes h3")).to_have_text(["Captain plays", "Baron plays"])

    # Behind by one point after a ride, the Captain has broken a lance.
    gm.locator("#map").press("ArrowUp")
    gm.locator("#map").press("ArrowLeft")
    behind = solution.from_position(solution.duel.start._replace(ride=2, lead=-1, steady_a=True))
    shows(gm, "#readout", f"Ride 2, Captain's lead in points -1: Captain scores {percent(behind.value, 1)}")
    shows(gm, "#stage-value", percent(behind.value, 1))
    gm.get_by_label("Show every choice").check()
    expect(gm.locator("#matrix td")).to_have_count(8 * len(solution.duel.choices))
    is_usable(gm)


@pytest.mark.skipif(IN_FIREFOX, reason="Playwright cannot read a request's body there, to send it on")
def test_a_lost_reply_acts_once_and_a_woken_phone_catches_up(screens):
    gm = set_up(screens, "Flurry", opponent="random")
    screens.expected.append("net::ERR_FAILED")

    def lose_reply(route):
        while route.fetch().status == 202:
            pass
        route.abort()

    before = len(gm.request.get("/api/duels").json())
    gm.route("**/api/duels", lose_reply, times=1)
    click(gm, "Run the duel")
    phone = screens.seat(gm, "Captain")
    assert len(gm.request.get("/api/duels").json()) == before + 1

    # A connection that died in the phone's sleep never answers, and no timer of the page's runs.
    held = []
    phone.route("**/api/seats/*after=*", lambda route: held.append(route))
    phone.add_init_script("window.setTimeout = () => 0")
    with phone.expect_request("**/api/seats/*after=*"):
        phone.reload()
    click(gm, "Yields")
    shows(gm, "#round", "Captain wins")
    shows(phone, "#round", "Bout 1")
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    shows(phone, "#round", "Captain wins")


def test_playing_alone_by_keyboard(screens):
    page = screens.open(size=PHONE)

    def tab_to(target):
        target.wait_for()
        for _ in range(40):
            if target.evaluate("(node) => node === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    shows(page, "#sheet-a", "hp")
    is_usable(page)
    tab_to(page.get_by_role("radio", name="The Duelist"))
    page.keyboard.press("ArrowRight")
    tab_to(page.get_by_role("button", name="Play alone"))
    page.keyboard.press("Enter")
    tab_to(card(page, "Card", "Strike"))
    bout = 0
    while "Bout" in page.locator("#round").text_content():
        bout += 1
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        shows(page, "#reveal", f"Bout {bout} revealed")
        shows(page, "#reveal .card >> nth=0", "Grapple")
        expect(page.locator(".need h3, #round").last).to_be_focused()
        page.keyboard.press("Tab")
    shows(page, "#news", "wins the duel")
    shows(page, "#review", "Captain's chance went from 50%")
    is_usable(page)


def test_the_odds_follow_the_slider_and_a_long_solve_shows_progress(screens):
    gm = set_up(screens, "Flurry")
    for skill in (0, 100):
        gm.get_by_label("Skill").fill(str(skill))
        expect(gm.locator("#odds")).to_have_attribute("aria-busy", "false")
        wins = gm.request.post("/api/odds", data={"variant": "flurry", "skill": skill}).json()["wins"]
        expect(gm.locator("#odds b")).to_have_text([f"{chance:.0%}" for chance in wins.values()])

    gm.route("**/api/odds", lambda route: route.fulfill(status=202, json={"progress": 0.25}))
    gm.get_by_label("Skill").fill("50")
    expect(gm.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    gm.unroute("**/api/odds")
    expect(gm.get_by_role("progressbar")).to_be_hidden()

    screens.expected.append("422")
    gm.get_by_text("Change single rules").click()
    type_in(gm.get_by_label("Best of"), "4")
    shows(gm, "#odds-problem", "4 is even")


def test_a_pasted_name_stays_text_from_set_up_to_deletion(screens):
    blocks = ROOT / "tests" / "data" / "stat-blocks"
    knight, unreadable = (
        (blocks / f"{name}.txt").read_text(encoding="utf-8") for name in ("knight", "no-hit-points")
    )
    gm = set_up(screens, "Flurry")
    gm.get_by_label("Paste a stat block").fill(
        "\n\n".join([knight, knight.replace("Ser Aldous Venn", MARKUP), unreadable])
    )
    click(gm, "Read it")
    expect(gm.locator("#found h3")).to_have_text(["Ser Aldous Venn", MARKUP, "The Masked Stranger"])
    click(gm, "Open: The Masked Stranger")
    expect(gm.locator("#field-hp")).to_have_attribute("placeholder", "10")
    click(gm, "Close")
    click(gm, "Open: Ser Aldous")
    click(gm, "Save to the roster")
    shows(gm, "#side-a", "Ser Aldous Venn")
    click(gm, "Close")
    click(gm, f"Open: {MARKUP}")
    click(gm, "As the opponent")
    click(gm, "Run the duel")
    phone = screens.seat(gm, "Captain")
    card(gm, "Card", "Strike").check()
    click(gm, "Play the card")
    gm.get_by_text("The review").click()
    shows(gm, "#review thead", MARKUP)
    shows(phone, "#reveal", MARKUP)
    is_usable(phone)

    gm.get_by_role("link", name="Saved duels").click()
    gm.get_by_role("link", name=re.compile(r"Resume: .*Bold")).click()
    gm.reload()
    shows(gm, ".duelist.b h2", MARKUP)
    for page in (gm, phone):
        expect(page.locator("img[src=x]")).to_have_count(0)

    screens.expected.append("404")
    gm.get_by_role("link", name="Saved duels").click()
    gm.once("dialog", lambda dialog: dialog.accept())
    click(gm, re.compile(r"Delete: .*Bold"))
    expect(gm.locator("#saved")).not_to_contain_text(MARKUP)
    expect(phone.locator("#problem")).not_to_be_empty()
    expect(phone.locator("#duel")).to_be_hidden()


def test_exploring(screens):
    plain, blocking = (
        solve(load_duel("duelist", "captain", "baron", None, {"counter_blocks": blocks})).values
        for blocks in (False, True)
    )
    gm = screens.open("/#explore")
    shows(gm, "#readout", "Captain's hit points 14, Baron's hit points 14: Captain scores 50.0%")
    for key in ("ArrowDown", "Shift+ArrowLeft", "ArrowUp", "ArrowUp", "ArrowDown"):
        gm.locator("#map").press(key)
    shows(gm, "#readout", f"points 13, Baron's hit points 4: Captain scores {plain[12, 3]:.1%}")
    shows(gm, "#stage-value", f"{plain[12, 3]:.1%}")
    expect(gm.locator("#mixes h3")).to_have_text(["Captain plays", "Baron plays"])
    gm.get_by_label("Show every choice").check()
    expect(gm.locator("#matrix td")).to_have_count(36 * 36)
    is_usable(gm)

    gm.get_by_label("A countered attack").select_option(label="Is blocked")
    shows(gm, "#readout", f"{blocking[12, 3]:.1%}. Before the change it was {plain[12, 3]:.1%}")
    gm.get_by_label("Map what the last change").check()
    shows(gm, "#map-key", "The change in Captain's score")
    gm.get_by_label("Who holds the guess").select_option(label="Baron")
    shows(gm, "#mixes", "Baron's guess")

    gm.get_by_role("radio", name="Flurry").check()
    shows(gm, "#readout", "Baron's bouts won 0, Captain's bouts won 0: Captain scores 50.0%")
    box = gm.locator("#map").bounding_box()
    gm.locator("#map").click(position={"x": box["width"] / 4, "y": box["height"] / 4})
    shows(gm, "#readout", "Baron's bouts won 0, Captain's bouts won 1: Captain scores 75.0%")
    expect(gm.locator("#matrix td")).to_have_count(9)

    gm.get_by_label("The duel ends").select_option("hp")
    type_in(gm.get_by_label("Player's hit points, up to"), "200")
    shows(gm, "#readout", "Captain's hit points 200, Baron's hit points 14")


def test_the_chance_follows_the_dice_and_is_written_as_in_the_terminal(screens):
    gm = set_up(screens, "Flurry", "The player rolls", "The opponent rolls", opponent="person")
    click(gm, "Run the duel")
    shows(gm, "#chances", "50% for Captain")
    roll(gm, "Captain's flurry", 1, 1, 1)
    roll(gm, "Baron's flurry", 6, 6, 6)
    shows(gm, "#chances", "25% for Captain")

    chances = [0, 1e-13, 1e-10, 3e-5, 0.005, 0.0015, 1 / 3, 1 - 3e-5, 1 - 1e-10, 1 - 1e-13]
    cases = [(chance, digits) for chance in (*chances, *(n / 32 for n in range(33))) for digits in (0, 1)]
    written = gm.evaluate(
        """async (cases) => {
            const { percent } = await import("/static/lib/words.js");
            return cases.map((each) => percent(...each));
        }""",
        cases,
    )
    assert written == [percent(*each) for each in cases]


def test_a_duel_that_nobody_can_win_is_called_a_draw(screens):
    gm = set_up(screens, "The Duelist", opponent="person")
    gm.get_by_label("Paste a stat block").fill((ROOT / "tests/data/statue.toml").read_text(encoding="utf-8"))
    click(gm, "Read it")
    click(gm, "As the player")
    gm.locator("#side-b").select_option(label="Statue (not saved)")
    screens.expected.append("422")
    click(gm, "Run the duel")
    shows(gm, "#start-problem", "would never end: it is a draw")


def running_duel(screens):
    gm = set_up(screens, "Flurry", opponent="random")
    click(gm, "Run the duel")
    shows(gm, "#round", "Bout 1")
    return gm


# It notes the address of each request that a page has made, and of each that is still open.
WATCH_REQUESTS = """
    const usual = window.fetch;
    Object.assign(window, { asked: [], unanswered: new Set() });
    window.fetch = (path, options) => {
        const request = { path };
        asked.push(path);
        unanswered.add(request);
        return usual(path, options).finally(() => unanswered.delete(request));
    };"""
LONG_POLLS = "() => [...unanswered].filter(({ path }) => path.includes('wait=')).length"


def until(page, condition):
    """The page's own policy forbids the `eval` that Playwright's waiting would use."""
    for _ in range(PATIENCE_MS // 50):
        if page.evaluate(condition):
            return
        page.wait_for_timeout(50)
    pytest.fail(f"It never came true: {condition}")


def set_hidden(page, is_hidden):
    page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        is_hidden,
    )


def test_seven_visible_windows_hold_one_connection_and_all_keep_up(screens):
    gm = running_duel(screens)
    gm.context.add_init_script(WATCH_REQUESTS)
    gm.reload()
    pages = [gm]
    for _ in range(6):
        pages.append(gm.context.new_page())
        pages[-1].goto(gm.url)
        shows(pages[-1], "#round", "Bout 1")
    for page in pages[:-1]:
        page.evaluate("asked.length = 0")
    for page in pages[:-1]:
        until(page, "asked.length > 0")
    assert sum(page.evaluate(LONG_POLLS) for page in pages) <= 1

    # A move from outside this browser reaches them all.
    phone = screens.seat(gm, "Captain")
    card(phone, "Card", "Strike").check()
    click(phone, "Play the card")
    for page in pages:
        shows(page, "#reveal", "Bout 1 revealed")


def test_a_hidden_tab_asks_nothing_and_a_finished_duel_can_still_be_undone(screens):
    gm = running_duel(screens)
    phone = screens.seat(gm, "Captain")
    phone.add_init_script(WATCH_REQUESTS)
    phone.clock.install()
    phone.reload()
    until(phone, LONG_POLLS)

    set_hidden(phone, True)
    phone.evaluate("asked.length = 0")
    click(gm, "Yields")
    shows(gm, "#round", "Captain wins")
    phone.clock.run_for(120_000)
    assert phone.evaluate("[asked, unanswered.size]") == [[], 0]

    set_hidden(phone, False)
    shows(phone, "#round", "Captain wins")
    until(phone, "asked.length > 1")
    assert [path for path in phone.evaluate("asked") if "wait=" in path] == []

    # Looking again at a duel that has not changed must not reopen what the game master has shut.
    gm.get_by_text("The review").click()
    for _ in range(2):
        gm.wait_for_event("requestfinished", lambda request: re.search(r"/duels/\d+$", request.url))
    expect(gm.locator("#review")).not_to_have_attribute("open", "")

    click(gm, "Undo")
    shows(phone, "#round", "Bout 1")
    until(phone, LONG_POLLS)


@pytest.mark.parametrize(
    "reply",
    [
        {"status": 404, "content_type": "text/html", "body": "<h1>The tunnel is offline</h1>"},
        {"status": 404, "json": {"error": "No such tunnel"}},
        {"status": 200, "content_type": "text/html", "body": "<h1>Back soon</h1>"},
    ],
    ids=["page", "json", "success"],
)
def test_a_tunnels_answer_is_sat_out_but_a_deleted_duel_ends_the_page(screens, reply):
    gm = running_duel(screens)
    phone = screens.seat(gm, "Captain")
    shows(phone, "#round", "Bout 1")
    screens.expected.append("404")
    phone.route("**/api/**", lambda route: route.fulfill(**reply))
    set_hidden(phone, False)
    shows(phone, "#connection", "The server does not answer. Reconnecting")
    expect(phone.locator("#duel")).to_be_visible()
    click(gm, "Yields")
    phone.unroute("**/api/**")
    shows(phone, "#round", "Captain wins")
    expect(phone.locator("#connection")).to_be_empty()

    gm.request.delete(f"/api/duels/{gm.url.rpartition('/')[2]}")
    shows(phone, "#problem", "This link opens no duel")
    shows(gm, "#problem", "There is no duel")
    expect(phone.locator("#duel")).to_be_hidden()


def test_the_game_master_picks_the_address_in_the_links(browser):
    """The server is on loopback. Its other addresses are mocks, and no link to one is opened."""
    with on_loopback(is_open=True) as client:
        access, view = client.app.state.hall.access, start(client, opponent="person")
        screens = Screens(browser, SimpleNamespace(url=access.local_url))
        gm = screens.open(f"/?token={client.app.state.gm_token}#duel/{view['number']}")
        with gm.context:
            link, picker = gm.get_by_role("textbox", name="Bo's link"), gm.get_by_label("try another address")
            expect(link).to_have_value(view["links"]["b"])
            picker.select_option(label="198.51.100.1 (Ethernet)")
            for _ in range(2):
                expect(link).to_have_value(f"http://198.51.100.1:{access.port}/play/{token(view, 'b')}")
                code = gm.get_by_alt_text("QR code of Bo")
                expect(code).to_have_attribute("src", re.compile(r"/qr/b\?address=198.51.100.1$"))
                expect(code).not_to_have_js_property("naturalWidth", 0)
                is_usable(gm)
                gm.reload()
        assert screens.faults == []


@pytest.mark.parametrize(("needed", "outcome"), [("", pytest.skip), ("1", pytest.fail)])
def test_without_a_browser_the_tests_say_so_or_fail(needed, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TOUCHE_NEEDS_BROWSER", needed)
    monkeypatch.delenv("TOUCHE_CHROMIUM", raising=False)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="need Chromium") as stop:
        find_chromium()
    assert stop.type is outcome.Exception


def test_a_duel_without_a_mind_game_offers_the_preset(screens):
    gm = set_up(screens, "Flurry")
    shows(gm, "#no-mind-game", "no mind game")
    is_usable(gm)
    click(gm, "Use the swashbuckler rules")
    expect(gm.locator("#preset")).to_have_value("swashbuckler")
    shows(gm, "#sheet-a", "stat 0")
    expect(gm.locator("#no-mind-game")).to_be_empty()


def test_a_move_that_may_not_repeat_is_closed_in_the_second_hand(screens):
    gm = set_up(screens, "The Duelist", opponent="person")
    gm.get_by_text("Change single rules").click()
    expect(gm.get_by_label("When the rounds run out")).to_be_hidden()
    gm.get_by_label("A script's two moves").select_option("false")
    click(gm, "Run the duel")
    captain = screens.seat(gm, "Captain")
    card(captain, "First move", "Strike").check()
    expect(card(captain, "Second move", "Strike")).to_be_disabled()
    shows(captain, "main", "must differ")
    script(captain, "Strike", "Thrust")
    shows(captain, "#waiting", "Waiting for Baron")


def test_a_conflict_on_the_phone_takes_successes_and_tells_the_compromise(screens):
    gm = set_up(screens, "The conflict", "The player rolls", "The opponent rolls", opponent="person")
    click(gm, "Run the duel")
    guard, weasel = screens.seat(gm, "Guard"), screens.seat(gm, "Weasel")
    for page, actions in ((guard, ("Attack", "Attack", "Attack")), (weasel, ("Attack", "Feint", "Defend"))):
        for place, action in zip(("First", "Second", "Third"), actions, strict=True):
            card(page, f"{place} action", action).check()
        is_usable(page)
        click(page, "Play the script")
    roll(guard, "Your Attack", 3)
    roll(weasel, "Your Attack", 2)
    shows(guard, "#so-far", "Second action")
    roll(guard, "Your Attack", 2)
    shows(guard, "#round", "owes a minor compromise: 2 of 6 disposition lost")
    expect(guard.locator("#reveal .die")).to_have_count(0)
    is_usable(guard)
