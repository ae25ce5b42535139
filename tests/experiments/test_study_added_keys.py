"""Saved studies and the frozen suite, in a version that has gained a rule key and a sheet key."""

import json
import shutil
from pathlib import Path

import pytest
from added_keys import add_keys
from commands import ROOT, output

import touche
from touche.experiments.arena.suite import cases, mark
from touche.rules.errors import InputError
from touche.sheets.records import duel_record

STUDY = ["study", "plan-1.toml", "--out", "study-1", "--jobs", 1, "--no-plots"]


def become_a_later_version(monkeypatch):
    add_keys(monkeypatch)
    record = duel_record(touche.load_duel("duelist"))
    assert (record["rules"]["fatigue"], record["a"]["luck"]) == (False, 0)


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "data" / "formats", tmp_path / "formats"))


def change_saved_study(change):
    path = Path("study-1/study.json")
    record = json.loads(path.read_text(encoding="utf-8"))
    change(record)
    path.write_text(json.dumps(record), encoding="utf-8")


def test_a_released_study_goes_on(released, monkeypatch):
    log = Path("study-1/log.jsonl")
    *done, last = map(json.loads, log.read_text(encoding="utf-8").splitlines())
    log.write_text("".join(json.dumps(row | {"length": 123.0}) + "\n" for row in done), encoding="utf-8")
    become_a_later_version(monkeypatch)
    *kept, measured = json.loads(output(*STUDY, "--json"))["results"]
    assert [row["length"] for row in kept] == [123.0] * 3
    assert measured["length"] == pytest.approx(last["length"])


def test_an_added_key_that_is_on_makes_another_study(released, monkeypatch):
    change_saved_study(lambda record: record["base"]["rules"].update(fatigue=True))
    with pytest.raises(InputError, match=r"this version of touche cannot read .*fatigue"):
        output(*STUDY)
    become_a_later_version(monkeypatch)
    with pytest.raises(InputError, match="another study, with other sheets or rules"):
        output(*STUDY)


def test_another_spelling_is_the_same_study(released):
    def respell(record):
        record["base"]["a"]["damage"] = "d6 + 2"
        record["axes"]["naturals"] = ["no", "yes"]

    change_saved_study(respell)
    assert json.loads(output(*STUDY, "--json"))["points"] == 4


def test_the_suite_rolls_the_same_dice(monkeypatch):
    class Watcher:
        def mix(self, view):
            return [0.5, 0.25, 0.25]

        def observe(self, view, reveal):
            pass

    def sampled_mark():
        return mark(Watcher, next(case for case in cases() if case.name == "as-written"))

    before = sampled_mark()
    become_a_later_version(monkeypatch)
    assert not any(case.duel.rules.fatigue or case.duel.a.luck for case in cases())
    assert min(before.errors) > 0
    assert sampled_mark() == before
