"""Every command works for every game."""

import json
from pathlib import Path

import pytest
from commands import output

from touche.play.service import open_service
from touche.sheets import load_sheet
from touche.sheets.style_files import styles
from touche.sheets.user_roster import add_to_roster


@pytest.fixture
def game(variant, sheets, tmp_path, monkeypatch):
    """The arguments that name a short duel."""
    monkeypatch.chdir(tmp_path)
    return variant, *(add_to_roster(load_sheet(sheet)) for sheet in sheets)


def answer(*arguments):
    return json.loads(output(*arguments, "--json"))


def every_choice(duel, times):
    """Lines to type. One that is barred, or is no guess, is refused, and then the next is tried."""
    return "".join(f"{name}\n" for name in (*duel.choices, *duel.guesses)) * times


def test_it_is_listed(variant):
    assert variant in [game["name"] for game in answer("games")["games"]]
    assert variant in output("games")


@pytest.mark.slow
def test_solve_and_its_policy(game):
    solved = answer("solve", *game, "--policy", "policy.csv", "--stage", "stage.nfg")
    assert solved["gap"] < 1e-7 and solved["win"] + solved["draw"] + solved["loss"] == pytest.approx(1)
    assert "Ann wins" in output("solve", *game)
    graded = answer("grade", *game, "--npc", "table:path=policy.csv")
    assert graded["exact"] and graded["floor"] == pytest.approx(1 - solved["value"], abs=1e-7)


@pytest.mark.slow
def test_play_resume_and_review(game, duel):
    assert "You leave the duel" in output("play", *game, "--seed", 1, "--rival", typed="quit\n")
    output("resume", typed=every_choice(duel, 30))
    (saved,) = answer("duels")["duels"]
    assert saved["score"] is not None
    assert f"Ann's {duel.words.value} went" in output("review") and "Bob" in output("duels", "replay")
    with open_service() as service:
        assert service.impression("Bob", "Ann")["rounds"] == len(answer("review")["turns"])
    output("duels", "export", 1, "duel.json")
    output("duels", "import", "duel.json")
    assert output("duels", "replay", 2) == output("duels", "replay", 1)


def test_advise(game, duel):
    advice = answer(
        "advise",
        *game,
        *(["--position", f"{duel.drawn}={getattr(duel.stages[0], duel.drawn)}"] if duel.drawn else []),
    )
    assert advice["choice"] in advice["mix"] and set(advice["mix"]) <= set(duel.choices)


@pytest.mark.parametrize("style", styles())
@pytest.mark.slow
def test_every_style_at_three_skills(game, style):
    grades = [answer("grade", *game, "--npc", f"noble:style={style},skill={skill}") for skill in (0, 50, 100)]
    low, middle, high = (grade["floor"] for grade in grades)
    assert middle == pytest.approx((low + high) / 2, abs=0.01 * (high - low) + 1e-9)
    assert high == pytest.approx(grades[0]["value"], abs=1e-7)


@pytest.mark.slow
def test_the_reader_keeps_its_promise(game):
    graded = answer("grade", *game, "--npc", "reader:risk=0.05", "--duels", 20)
    assert not graded["exact"] and graded["assured"] == pytest.approx(graded["value"] - 0.05, abs=1e-7)


@pytest.mark.slow
def test_dial(game):
    assert "show-off" in output("dial", *game, "--style", "show-off")
    dialled = answer("dial", *game, "--style", "show-off", "--player-wins", "60%")
    chosen = dialled["styles"]["show-off"]["player_wins"]
    assert 0 <= chosen["skill"] <= 100


@pytest.mark.slow
def test_arena(game):
    held = answer("arena", *game, "--agent", "nash", "--agent", "random", "--agent", "reader", "--duels", 20)
    assert held["scores"][0][1] >= 0.5 - 1e-7


@pytest.mark.slow
def test_study(game, duel):
    name, key = next(iter(duel.Rules.declared.items()))
    values = [key.text(value) for value in (key.default, next(key.nearby(key.default))[1])]
    output("study", *game, "--vary", f"{name}={','.join(values)}", "--out", "study", "--jobs", 1)
    assert len(Path("study/results.csv").read_text(encoding="utf-8").splitlines()) == 3
    assert list(Path("study").glob("*.png"))


@pytest.mark.slow
def test_card(game):
    card = answer("card", *game, "--skill", 50, "--out", "card.html")
    assert card["floor"] <= card["value"] + 1e-9 and card["floor"] == pytest.approx(
        card["noble_floor"], abs=0.05
    )
    assert "Bob" in Path("card.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_train(game):
    pytest.importorskip("stable_baselines3")
    output("train", *game, "--steps", 4000, "--intervals", 1, "--width", 16, "--out", "run")
    assert answer("grade", *game, "--npc", "ppo:path=run")["exact"]
