"""Saved studies and the frozen suite, in a version that has gained a rule key and a sheet key."""

import json
import shutil
from dataclasses import make_dataclass
from pathlib import Path

import pytest
from commands import ROOT, output

import touche
from touche.experiments.arena.suite import cases, mark
from touche.rules import fields
from touche.rules.errors import InputError
from touche.rules.sheet import SHEET_KEYS, Sheet
from touche.sheets import records, rules_files, sheet_files
from touche.sheets.importing import own_format, reading

STUDY = ["study", "plan-1.toml", "--out", "study-1", "--jobs", 1, "--no-plots"]


def with_key(record_class, key):
    return make_dataclass(record_class.__name__, [(key, bool, False)], bases=(record_class,), frozen=True)


def add_rule_key(monkeypatch):
    for variant, rules in list(rules_files._RULES.items()):
        monkeypatch.setitem(rules_files._RULES, variant, with_key(rules, "moonlit"))
        monkeypatch.setitem(RULE_READERS[variant], "moonlit", fields.truth)
    assert touche.load_duel("duelist", rules={"moonlit": True}).rules.moonlit


def add_sheet_key(monkeypatch):
    later_sheet = with_key(Sheet, "left_handed")
    for module in (sheet_files, reading):
        monkeypatch.setattr(module, "Sheet", later_sheet)
    for module in (records, own_format):
        monkeypatch.setattr(module, "SHEET_KEYS", (*SHEET_KEYS, "left_handed"))
    assert records.duel_record(touche.load_duel("flurry", {"left_handed": True}))["a"]["left_handed"]


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "data" / "formats", tmp_path / "formats"))


def change_saved_study(change):
    path = Path("study-1/study.json")
    record = json.loads(path.read_text(encoding="utf-8"))
    change(record)
    path.write_text(json.dumps(record), encoding="utf-8")


@pytest.mark.parametrize("add_key", [add_rule_key, add_sheet_key])
def test_a_released_study_goes_on(released, add_key, monkeypatch):
    log = Path("study-1/log.jsonl")
    *done, last = map(json.loads, log.read_text(encoding="utf-8").splitlines())
    log.write_text("".join(json.dumps(row | {"length": 123.0}) + "\n" for row in done), encoding="utf-8")
    add_key(monkeypatch)
    *kept, measured = json.loads(output(*STUDY, "--json"))["results"]
    assert [row["length"] for row in kept] == [123.0] * 3
    assert measured["length"] == pytest.approx(last["length"])


def test_an_added_key_that_is_on_makes_another_study(released, monkeypatch):
    change_saved_study(lambda record: record["base"]["rules"].update(moonlit=True))
    with pytest.raises(InputError, match=r"this version of touche cannot read .*moonlit"):
        output(*STUDY)
    add_rule_key(monkeypatch)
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
    add_rule_key(monkeypatch)
    add_sheet_key(monkeypatch)
    assert not any(case.duel.rules.moonlit or case.duel.a.left_handed for case in cases())
    assert min(before.errors) > 0
    assert sampled_mark() == before
