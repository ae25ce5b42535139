"""The reader against people and programs. data/people.md credits the people's games."""

import json
from dataclasses import replace

import numpy as np
import pytest
from commands import ROOT

from touche.agents.reading.card_forecast import people_in_general
from touche.experiments.benchmarks import BENCHMARKS
from touche.experiments.reading import bots, people
from touche.experiments.reading.__main__ import main

SAMPLE = ROOT / "tests" / "data" / "people.csv"


def test_held_out_people_are_read():
    result = people.replay(people.read_games(SAMPLE))
    assert result.net > 0.26 and result.opening_net > 0.1
    assert result.log_loss < 1 and result.foreseen == pytest.approx(result.came, abs=0.03)


@pytest.mark.slow
def test_a_fit_to_other_people_resembles_the_bundled_one(tmp_path):
    assert main(["fit", str(SAMPLE), "--out", str(tmp_path / "prior.json")]) == 0
    prior = json.loads((tmp_path / "prior.json").read_text(encoding="utf-8"))
    assert prior["games"] == 4 and "Brockbank" in prior["source"]
    fitted, bundled = np.array(prior["real"]) + 1j * np.array(prior["imaginary"]), people_in_general()
    assert np.vdot(fitted, bundled).real > 0.3 * np.linalg.norm(fitted) * np.linalg.norm(bundled)


def test_the_halves_are_reported_apart(tmp_path, capsys):
    rows = [f"{game},strike,grapple\n" for game, rounds in enumerate((1, 40, 1, 40)) for _ in range(rounds)]
    (tmp_path / "games.csv").write_text("game,person,opponent\n" + "".join(rows), encoding="utf-8")
    assert main(["people", str(tmp_path / "games.csv")]) == 0
    printed = capsys.readouterr().out
    assert "Tuning half, 2 games: +0.000" in printed and "Held-out half, 2 games: +0.9" in printed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot be read"),
        ("game,person\n", "no column opponent"),
        ("game,person,opponent\n1,rock,strike\n", "line 2: 'rock' is not known"),
        ("game,person,opponent\n1,strike,strike\n", "too few games"),
    ],
)
def test_a_bad_file_of_games_is_refused(text, cause, tmp_path, capsys):
    if text:
        (tmp_path / "games.csv").write_text(text, encoding="utf-8")
    assert main(["people", str(tmp_path / "games.csv")]) == 2
    assert cause in capsys.readouterr().err


def need_bots():
    if cause := bots.why_no_bots():
        pytest.skip(cause)


def test_an_openspiel_without_bots_is_named_as_the_cause(monkeypatch, capsys):
    monkeypatch.setattr(bots, "import_module", lambda name: object())
    assert main(["bots"]) == 2
    assert "has no RoShamBo bots" in capsys.readouterr().err
    assert "has no RoShamBo bots" in replace(BENCHMARKS["reader"], needs={}).missing()


@pytest.mark.slow
def test_bots_are_beaten():
    need_bots()
    least = {"rockbot": 980, "copybot": 980, "foxtrotbot": 400, "russrocker4": 400, "halbot": 150}
    result = bots.standing(bots.reader_seat, [*least, "greenberg"], matches=1)
    assert [bot for bot in least if result.returns[bot] < least[bot]] == []
    assert result.hardest == "greenberg" and result.returns["greenberg"] > -80
    assert result.aggregate == pytest.approx(result.mean + result.returns["greenberg"])


@pytest.mark.slow
def test_the_league_is_reported_beside_greenberg(monkeypatch, capsys):
    need_bots()
    monkeypatch.setattr(bots, "bot_names", lambda: ["rockbot"])
    assert main(["bots", "--matches", "1"]) == 0
    printed = capsys.readouterr().out
    assert "CardReader: aggregate 19" in printed and "Greenberg: aggregate 19" in printed
    assert "times Greenberg's time" in printed
