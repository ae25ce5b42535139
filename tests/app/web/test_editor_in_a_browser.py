"""A game master's own characters, from a paste or a file to a duel, in Chromium."""

import re

import pytest
from screens import PHONE, expect, type_in

from touche.sheets import load_sheet
from touche.sheets.user_roster import list_roster

pytestmark = pytest.mark.slow

VENN = "Ser Aldous Venn (He is a 5th level human knight, HP 8, AC 15. He has strength 16 and a longsword.)"
MIRA = "Mira (5th level fighter, HP 6, AC 15. Primes: strength, dexterity, wisdom. Strength 14. Longsword.)"
ODD = 'Zoë <img src=x> "the/Bold" $&'
TERMINAL = re.compile(r"--\w|touche \w|\w+ = |\.toml|yield_at|undefined|`")
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def field(page, label):
    return page.get_by_role("dialog").get_by_label(label, exact=True)


def paste(page, text):
    page.get_by_label("Paste a stat block").fill(text)
    click(page, "Read it")


def pick_game(page, title):
    page.get_by_role("radio", name=re.compile(f"^{title}")).check()


def save(page, name):
    click(page, "Save to the roster")
    expect(page, "#editor-news").to_have_text(f"{name} is saved in the roster.")


def own():
    return {entry.name: entry.sheet for entry in list_roster() if not entry.bundled}


def look(page, path):
    """The screen speaks the page's words, and nothing in it is wider than the window."""
    for part in ("#matchup", "#characters", "#editor"):
        assert not TERMINAL.search(page.locator(part).inner_text())
    for part in ("html", "#editor"):
        assert page.locator(part).evaluate("node => node.scrollWidth <= node.clientWidth")
    page.screenshot(path=path, full_page=not page.locator("#editor").is_visible())


def test_two_pasted_characters_duel(screens, tmp_path):
    gm = screens.open()
    click(gm, "New opponent")
    expect(gm, "#pasted").to_be_focused()
    paste(gm, VENN)
    expect(gm, "#assumed-bth").to_contain_text("Assumed: 4, from the table")
    look(gm, tmp_path / "pasted.png")
    field(gm, "BtH").fill("5")
    expect(gm, "#assumed-bth").to_be_empty()
    field(gm, "Short name").fill("Venn")
    field(gm, "Pronouns").fill("he/him")
    click(gm, "As the opponent")
    expect(gm, "#pasted").to_have_value("")

    # She is saved, corrected and saved again. What was typed last is what is kept.
    paste(gm, MIRA)
    save(gm, "Mira")
    field(gm, "Damage").fill("1d8+x")
    field(gm, "STR").fill("40")
    field(gm, "Yields at").fill("6")
    click(gm, "Save to the roster")
    expect(gm, "#field-damage-problem").to_contain_text("is not dice")
    expect(gm, "#field-abilities-str-problem").to_contain_text("1 to 25")
    expect(gm, "#field-yield_at-problem").to_contain_text("6 is not below Hit points")
    look(gm, tmp_path / "wrong.png")
    for label, text in (("Damage", "1d8+3"), ("STR", "16"), ("Yields at", "")):
        field(gm, label).fill(text)
    expect(gm, "#editor .problem:not(:empty)").to_have_count(0)
    field(gm, "AC").fill("16")
    save(gm, "Mira")
    assert [(name, sheet.ac, str(sheet.damage)) for name, sheet in own().items()] == [("mira", 16, "1d8+3")]
    click(gm, "As the player")

    life = gm.get_by_role("group", name="The player's character").get_by_label("Hit points for this duel")
    type_in(life, "0")
    expect(gm, "#life-a-problem").to_contain_text("out of range")
    click(gm, "Run the duel")
    expect(gm, "#start-problem").to_contain_text("Correct the number")
    type_in(life, "4")
    expect(gm, "#sheet-a").to_contain_text("4 hp")
    expect(gm, "#planning .problem:not(:empty)").to_have_count(0)
    gm.reload()
    expect(gm, "#sheet-a").to_contain_text("4 hp")
    look(gm, tmp_path / "set-up.png")
    gm.get_by_label("Played by").select_option("random")
    click(gm, "Run the duel")
    expect(gm, ".duelist.a").to_contain_text(re.compile("Mira.*4 of 4 hp"))
    expect(gm, ".duelist.b").to_contain_text(re.compile("Ser Aldous Venn.*8 of 8 hp"))
    venn = screens.server.client.app.state.hall.service.open(1).duel.b
    assert (venn.bth, venn.short_name, venn.pronouns) == (5, "Venn", "he/him")
    gm.get_by_role("link", name="New duel").click()
    expect(gm, "#sheet-a").to_contain_text("6 hp")

    click(gm, "A noble who is an even match")
    expect(gm, "#editor-about").to_contain_text(re.compile(r"Mira scores (4[89]|5[012])\.\d%"))
    name = field(gm, "Name").input_value()
    click(gm, "As the opponent")
    expect(gm, "#side-b option:checked").to_have_text(f"{name} (not saved)")
    expect(gm, "#side-b").to_contain_text("Ser Aldous Venn (not saved)")


def test_the_roster_is_kept_from_a_phone(screens, tmp_path):
    gm = screens.open(size=PHONE)
    asked, answers = [], []

    def answer(dialog):
        asked.append(dialog.message)
        dialog.accept() if answers.pop() else dialog.dismiss()

    gm.on("dialog", answer)
    pick_game(gm, "Flurry")
    # Notepad's "Unicode" is UTF-16.
    gm.evaluate(DROP, ["Pip.toml", list('effort = "1d8+1"\r\nac = 12\r\n'.encode("utf-16"))])
    expect(gm, "#field-effort").to_have_value("1d8+1")
    expect(gm, "#field-hp").to_have_attribute("placeholder", "10")
    expect(gm, "#field-ac").to_have_count(0)
    look(gm, tmp_path / "dropped.png")
    save(gm, "Pip")
    click(gm, "As the player")

    # Another game asks for its own keys, and keeps Flurry's. She is renamed on the way.
    pick_game(gm, "The conflict")
    expect(gm, "#sheet-a").to_contain_text("Pip needs Disposition")
    expect(gm, "#no-nobles").to_have_text("The conflict has no generated nobles.")
    expect(gm, "#even-match").to_be_hidden()
    click(gm, "Edit the player's character")
    field(gm, "Disposition").fill("3")
    field(gm, "Name").fill(ODD)
    expect(gm, "#field-disposition-problem").to_be_empty()  # The buttons move as it goes.
    save(gm, ODD)
    click(gm, "Close")
    expect(gm, "#side-a option:checked").to_have_text(ODD)
    expect(gm, "#sheet-a").not_to_contain_text("needs")
    (sheet,) = own().values()
    assert (sheet.name, sheet.disposition, str(sheet.effort), sheet.ac) == (ODD, 3, "1d8+1", 12)

    pick_game(gm, "The Duelist")
    gm.locator("#roster summary").click()
    bundled = load_sheet("garth")
    click(gm, "Edit: Garth")
    field(gm, "Hit points").fill("3")
    look(gm, tmp_path / "bundled.png")
    save(gm, "Garth")
    click(gm, "Close")
    assert load_sheet("garth") == bundled and own()["garth-2"].hp == 3
    expect(gm, "[aria-label='Remove: Garth (bundled)']").to_have_count(0)
    click(gm, "Copy: Garth")
    save(gm, "Garth 2")
    click(gm, "Close")
    look(gm, tmp_path / "roster.png")

    screens.expected.append("409")
    click(gm, "A noble of level")
    field(gm, "Name").fill("garth 2")
    answers.append(False)
    click(gm, "Save to the roster")
    expect(gm, "#field-name-problem").to_contain_text("Type another name")
    assert own()["garth-2-2"].hp == 3
    answers.append(True)
    save(gm, "garth 2")
    assert own()["garth-2-2"].hp > 3
    click(gm, "Close")

    for is_sure in (False, True):
        answers.append(is_sure)
        click(gm, f"Remove: {ODD}")
        expect(gm, "#roster-list h3:has-text('Zoë')").to_have_count(0 if is_sure else 1)
    expect(gm, "#side-a option:checked").to_have_text("Captain")
    assert sorted(own()) == ["garth-2", "garth-2-2"]
    assert ["Replace" in each for each in asked] == [True, True, False, False] and ODD in asked[-1]
    expect(gm, "img[src=x]").to_have_count(0)

    click(gm, "Start blank")
    expect(gm, "#field-name").to_be_focused()
    expect(gm, "#editor .problem:not(:empty)").to_have_count(0)
    click(gm, "As the player")
    expect(gm, "#field-ac-problem").to_have_text("The Duelist needs this.")
    click(gm, "Close")

    screens.expected.append("422")
    paste(gm, "Once upon a time")
    expect(gm, "#paste-problem").to_contain_text("cannot be read")
    gm.get_by_label("Paste a stat block").fill("The Masked Stranger (AC 15, BtH +3, longsword)")
    expect(gm, "#paste-problem").to_be_empty()
    click(gm, "Read it")
    expect(gm, "#field-hp-problem").not_to_be_empty()
    expect(gm, "#field-ac").to_have_value("15")
    look(gm, tmp_path / "missing.png")
