"""The game of docs/tutorials/first-game.md, mended and played on the page as that tutorial says."""

import re

import pytest
from commands import ROOT, output, saved
from screens import Server, expect

pytestmark = pytest.mark.slow

TUTORIAL = (ROOT / "docs" / "tutorials" / "first-game.md").read_text(encoding="utf-8")
GAME, MENDED_LINE = re.findall(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)


@pytest.fixture
def server(touche_home):
    server = Server(touche_home)
    server.start()
    yield server
    server.kill()


def test_the_search_finds_the_dead_move(tmp_path):
    found = " ".join(output("study", saved(tmp_path, "stamina.py", GAME), "--aim", "every-move").split())
    shown = re.search(r"--aim every-move\n(.*?)```", TUTORIAL, re.DOTALL)[1]
    assert [line for line in shown.splitlines() if " ".join(line.strip(".").split()) not in found] == []


def test_it_is_played_to_the_end(screens, touche_home, tmp_path):
    folder = touche_home / "games"
    folder.mkdir()
    saved(folder, "stamina.py", re.sub(r" *lunge_damage = Number.*\n", MENDED_LINE, GAME))
    saved(folder, "half written.py", "class (")

    page = screens.open()
    expect(page.locator("#unread")).to_contain_text("half written.py: line 1")
    page.get_by_role("radio", name=re.compile("^Stamina")).check()
    expect(page.locator("#sheet-a")).to_contain_text("4 hp")
    expect(page.locator("#odds")).to_contain_text("scores 50.0%")
    page.screenshot(path=tmp_path / "set-up.png", full_page=True)
    page.locator("#alone").click()
    page.wait_for_url(re.compile("/play/"))

    # Whoever lunges whenever they can soon wins or loses.
    ending, number = page.get_by_text(re.compile("wins the duel|is a draw")).first, 0
    while not ending.is_visible():
        number += 1
        next_round = page.get_by_text(re.compile(f"^Round {number + 1}\\b")).first
        lunge, rest = (page.get_by_role("radio", name=re.compile(f"^{name}")) for name in ("Lunge", "Rest"))
        expect(rest).to_be_enabled()
        (lunge if lunge.is_enabled() else rest).check()
        if number == 2:
            expect(page.locator(".duelist.a")).to_contain_text("Stamina now: 1")
            page.screenshot(path=tmp_path / "round.png", full_page=True)
        page.locator("form button.chief:visible").click()
        expect(next_round.or_(ending).first).to_be_visible()
    assert number > 1 and screens.faults == []
