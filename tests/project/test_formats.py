"""Every stored format still opens, whole.

The samples in tests/data/formats are as a release wrote them, so they never change. A new version of a
format gets a new sample beside the old one.
"""

import csv
import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from commands import ROOT, output
from table_cases import stored
from web_cases import LAN, ask, in_process

import touche
from touche.agents import CardReader, Notes
from touche.agents.networks.network import Network
from touche.play.store import database_path
from touche.sheets import load_rules, load_sheet
from touche.sheets.matrices import read_matrix, write_matrix
from touche.sheets.records import read_duel_record, sheet_record
from touche.sheets.style_files import load_style, style_record

SAMPLES = ROOT / "tests" / "data" / "formats"
OWN_MOVES = "duelist", "sheet-1.toml", "sheet-1.toml", "rules-1.toml"


@pytest.fixture(autouse=True)
def among_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "formats"))


def text(name):
    return Path(name).read_text(encoding="utf-8-sig")


def as_json(value):
    return json.loads(json.dumps(value))


def table(name):
    return list(csv.DictReader(text(name).splitlines()))


def restore(name):
    with closing(sqlite3.connect(database_path())) as database:
        database.executescript(text(name))


def test_each_sample_has_a_test():
    assert [path.name for path in SAMPLES.iterdir() if f'"{path.name}"' not in text(__file__)] == []


@pytest.mark.parametrize(
    ("constant", "samples"),
    [
        ("sheets.sources.VERSION", "sheet-{}.toml rules-{}.toml plan-{}.toml"),
        ("sheets.style_files.VERSION", "style-{}.toml"),
        ("play.store.VERSION", "duels-{}.sql"),
        ("play.log_file.FORMAT", "export-{}.json"),
        ("agents.reading.notes.FORMAT", "notes-{}.json"),
        ("agents.reading.card_reader.FORMAT", "card-reader-{}.json"),
        ("agents.networks.network.FORMAT", "model-{}"),
        ("training.runs.folder.FORMAT", "run-{}"),
        ("experiments.study.results.FORMAT", "study-{}"),
    ],
)
def test_the_present_version_has_a_sample(constant, samples):
    module, _, name = constant.rpartition(".")
    version = getattr(import_module(f"touche.{module}"), name)
    assert all((SAMPLES / sample.format(version)).exists() for sample in samples.split())


def test_a_sheet():
    assert sheet_record(load_sheet("sheet-1.toml")) | {"version": 1} == tomllib.loads(text("sheet-1.toml"))


@pytest.mark.parametrize("game", ["flurry", "duelist"])
def test_rules(game):
    written = tomllib.loads(text("rules-1.toml"))[game]
    if game == "duelist":
        written["moves"][0]["counters"] = []
    assert written.items() <= as_json(load_rules(game, "rules-1.toml").record()).items()


def test_a_style():
    written = tomllib.loads(text("style-1.toml"))
    written["says"]["loses"] = [written["says"]["loses"]]
    assert as_json(style_record(load_style("style-1.toml"))) == written


def test_a_style_with_cues_and_lines():
    assert as_json(style_record(load_style("style-2.toml"))) == tomllib.loads(text("style-2.toml"))


def test_a_readers_notes():
    notes = Notes.load("notes-1.json")
    assert len(notes) == 3 and as_json(notes.state()) == json.loads(text("notes-1.json"))


def test_a_readers_notes_on_a_later_game():
    notes = Notes.load("notes-2.json")
    assert as_json(notes.state()) == json.loads(text("notes-2.json"))
    assert [len(notes.rounds(touche.load_duel(game))) for game in ("joust", "duelist")] == [2, 1]


def test_a_card_readers_state():
    state, twin = json.loads(text("card-reader-1.json")), CardReader()
    for mine, theirs in ((0, 2), (0, 2), (1, 1), (2, 2)):
        twin.observe(mine, theirs)
    assert (CardReader.restore(state).predict() == twin.predict()).all()


@pytest.mark.parametrize(
    ("name", "duel"),
    [
        ("policy-duelist-1.csv", touche.load_duel("duelist", "knight", "count", hp=(1, 1))),
        (
            "policy-flurry-bouts-1.csv",
            touche.load_duel("flurry", {"dice": 1}, {"dice": 1}, {"bouts": 1, "card_bonus": [3, 2, 1]}),
        ),
        (
            "policy-flurry-hp-memory-1.csv",
            touche.load_duel("flurry", {"dice": 1}, {"dice": 1}, {"end": "hp"}, hp=(1, 1)),
        ),
    ],
)
def test_a_policy(name, duel):
    rows, again = table(name), []
    for side in sorted({row["side"] for row in rows}):
        agent = touche.make_agent(f"table:path={name}", duel, side)
        lost = touche.grade(agent, duel, seat=side).exploitability
        assert lost == pytest.approx(0.5 - 1 / 32 if "memory" in name else 0, abs=1e-7)
        agent.write_policy("again.csv")
        again += table("again.csv")
    chances = [[float(row.pop("probability")) for row in each] for each in (rows, again)]
    assert again == rows and chances[1] == pytest.approx(chances[0], abs=1e-12)


def test_a_matrix_and_its_export():
    matrix = read_matrix("matrix-1.csv")
    assert matrix.rows == matrix.columns == ("cut/cut", "cut/ward", "ward/cut", "ward/ward")
    assert matrix.payoffs == pytest.approx(touche.solve(*OWN_MOVES).stage().matrix.payoffs, abs=1e-6)
    write_matrix(matrix, "again.nfg")
    assert text("again.nfg") == text("matrix-1.nfg")


def test_a_database_from_the_terminal():
    restore("duels-1.sql")
    assert [(duel["names"], duel["result"]) for duel in json.loads(output("duels", "--json"))["duels"]] == [
        (["Knight", "Count"], "won by Knight"),
        (["Garth", "Karto"], "bout 4 to play"),
    ]
    [rival] = json.loads(output("rivals", "--json"))["rivals"]
    assert (rival["rival"], rival["player"], rival["rounds"]) == ("Karto", "Garth", 3)
    assert "The game master sets Count to 9 hp, from 12." in output("duels", "replay", 1)
    assert "the dice" in output("review", 1)
    pending = stored(2).playthrough.plan.yes
    assert "wins the duel" in output("resume", typed="s\n" * 50)
    assert stored(2).playthrough.rounds[3].round.choices[1] == pending


def test_a_database_from_the_web_and_its_export():
    restore("duels-1-web.sql")
    output("duels", "export", 1, "again.json")
    assert json.loads(text("again.json")) == json.loads(text("export-1.json")) | {"format": 2}
    with in_process(LAN) as client:
        as_gm = {"authorization": "Bearer sample-token-of-the-gm00"}
        assert ask(client, "/api/duels/1", headers=as_gm)["links"]["a"].endswith("sample-token-of-seat-a00")
        assert ask(client, "/api/seats/sample-token-of-seat-b00")["version"] == 8
        assert ask(client, "/api/duels", {"key": "a-key"}, headers=as_gm)["number"] == 1
    assert stored(1).playthrough.result == "won by Ann"
    assert stored(2).duel == touche.load_duel(*OWN_MOVES) and stored(2).style == load_style("style-1.toml")
    assert "(B) wrote Ward/Cut" in output("resume", 2, typed="cut cut\n")


def schema_and_rows():
    with closing(sqlite3.connect(database_path())) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], set(database.iterdump())


def test_a_released_database_is_migrated_by_its_first_new_event_and_loses_no_row():
    restore("duels-1.sql")
    _, rows = schema_and_rows()
    replay = output("duels", "replay", 1)
    assert schema_and_rows() == (1, rows)
    output("resume", 2, typed="yield\n")
    version, later_rows = schema_and_rows()
    # The rival's notes on this duel stay as they were, with its result added.
    (old,) = rows - later_rows
    (new,) = (row for row in later_rows - rows if row.startswith(old.partition("{")[0]))
    notes, later_notes = (json.loads(row[row.index("{") :].removesuffix("');")) for row in (old, new))
    assert version == 2 and later_notes == notes | {"result": "won", "heard": later_notes["heard"]}
    assert output("duels", "replay", 1) == replay


def test_a_database_and_an_export_with_the_later_events():
    restore("duels-2.sql")
    sample = json.loads(text("export-2.json"))
    assert {"successes", "reveal", "bonus", "correct"} <= {event["kind"] for event in sample["events"]}
    output("duels", "import", "export-2.json")
    for number in (1, 2):
        assert stored(number).playthrough.events == sample["events"]
        assert stored(number).setup["stakes"] == "the ford"
        assert len(stored(number).playthrough.rounds) == 1
    assert output("duels", "replay", 1) == output("duels", "replay", 2)


def test_an_exported_duel_is_imported_whole():
    assert "Imported as duel 1: Ann v Bo, won by Ann." in output("duels", "import", "export-1.json")
    output("duels", "export", 1, "again.json")
    again, released = (json.loads(text(name)) for name in ("again.json", "export-1.json"))
    assert read_duel_record(again["setup"]) == read_duel_record(released["setup"])
    assert again["setup"]["seed"] == released["setup"]["seed"]
    assert (again["started"], again["events"]) == (released["started"], released["events"])


@pytest.mark.parametrize("folder", ["model-1", "run-1"])
def test_a_model(folder):
    duel = touche.load_duel(*OWN_MOVES)
    floors = [touche.grade(f"ppo:path={folder}", duel, seat=seat).floor for seat in "ab"]
    assert floors == pytest.approx([0.5 - 0.452243] * 2, abs=1e-5)


@pytest.mark.slow
def test_a_training_run_goes_on():
    pytest.importorskip("stable_baselines3")
    from touche.training import resume

    before, curve = dict(np.load("run-1/checkpoint.npz")), table("run-1/curve.csv")
    resume("run-1", steps=384)
    assert table("run-1/curve.csv")[:3] == curve and table("run-1/curve.csv")[-1]["steps"] == "384"
    # A few more steps move the weights and the optimiser's count on from where they were.
    with np.load("run-1/checkpoint.npz") as after:
        assert after["optimiser/0/step"] == 1.5 * before["optimiser/0/step"]
        weights = [name for name in before if name.startswith("modules/")]
        assert weights and all(np.abs(after[name] - before[name]).max() < 0.05 for name in weights)


def test_a_study_goes_on():
    rows, whole = table("study-1/results.csv"), json.loads(text("study-1/results.json"))
    kept = [json.loads(line) | {"length": 123.0} for line in text("study-1/log.jsonl").splitlines()[:-1]]
    Path("study-1/log.jsonl").write_text("".join(json.dumps(row) + "\n" for row in kept), encoding="utf-8")
    output("study", "plan-1.toml", "--out", "study-1", "--jobs", 1, "--no-plots")
    *read, measured = json.loads(text("study-1/results.json"))
    assert read == [row | {"length": 123.0} for row in whole[:-1]]
    assert measured["value"] == pytest.approx(whole[-1]["value"]) and whole[-1].keys() <= measured.keys()
    assert rows[0].keys() <= table("study-1/results.csv")[0].keys()


def test_a_model_with_a_normalisation():
    # Its logits are the normalised lead, 0 and its negative. The lead has mean 0.1, deviation 0.2 and clip 2.
    chances = Network.load("model-2").probabilities(np.array([[0.3], [0.9]], dtype=np.float32))
    assert np.log(chances[:, 0] / chances[:, 1]) == pytest.approx([1, 2], abs=1e-6)


def test_a_masked_model():
    # Its logits are the lead, 0 and its negative.
    chances = Network.load("model-3").probabilities(
        np.array([[1]], dtype=np.float32), np.array([[False, True, True]])
    )
    assert chances[0] == pytest.approx(np.array([0, np.e, 1]) / (np.e + 1))


@pytest.mark.slow
def test_a_run_with_the_algorithms_own_settings_goes_on():
    pytest.importorskip("stable_baselines3")
    from touche.training import resume

    resume("run-2", steps=384)
    assert table("run-2/curve.csv")[-1]["steps"] == "384"
    assert json.loads(text("run-2/run.json"))["settings"]["hyperparameters"] == {"learning_rate": 0.001}
