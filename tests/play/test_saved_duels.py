"""List, resume, replay, export and delete; what a duel keeps; and rivals."""

import json
import re
import sqlite3
from contextlib import closing
from random import Random

import pytest
from commands import ROOT, knight_with, move_table, output, rules, saved
from table_cases import Seated, play, small, stored

from touche.agents import Notes
from touche.play.npc import npc_record, style_of
from touche.play.service import open_service
from touche.play.store import VERSION, database_path
from touche.rules.errors import InputError
from touche.sheets.style_files import load_style, styles

LONG = "flurry", *rules("bouts=41")


def listed():
    return json.loads(output("duels", "--json"))["duels"]


def remembered():
    return {(r["rival"], r["player"]): r["rounds"] for r in json.loads(output("rivals", "--json"))["rivals"]}


def test_list_resume_and_delete():
    assert "No duel is saved" in output("duels")
    play("duelist", "knight", "count", typed="pp\n")
    play("flurry", typed="yield\n")
    assert [(d["number"], d["names"], d["score"], d["result"]) for d in listed()] == [
        (1, ["Knight", "Count"], None, "round 2 to play"),
        (2, ["Captain", "Baron"], 0, "won by Baron"),
    ]
    assert re.search(r"1 +\d{4}-\d\d-\d\d \d\d:\d\d +duelist +Knight v Count", output("duels", "list"))
    assert re.search(r"(?s)Knight wrote Parry/Parry.*Round 2:", output("resume"))
    output("resume", 2, typed="undo\n")
    assert listed()[1]["result"] == "bout 1 to play"
    with pytest.raises(InputError, match="no duel 3"):
        output("duels", "delete", 1, 3)
    assert output("duels", "delete", 2, 2) == "Deleted 1 duel.\n"
    play("flurry")
    assert [duel["number"] for duel in listed()] == [1, 3]


@pytest.mark.parametrize("line", ["resume", "resume 0", "review", "duels replay 7", f"duels delete {10**30}"])
def test_a_missing_duel_is_refused(line):
    with pytest.raises(InputError, match="there is no"):
        output(*line.split())


def test_no_save_keeps_nothing():
    assert "wins the duel" in play("flurry", "--no-save", typed="s\n" * 30)
    assert not database_path().exists()


@pytest.mark.parametrize(
    ("flags", "typed"),
    [
        (("duelist", "--style", "berserker", "--skill", 0), "hp b -1\n" + "p\npt\n" * 60),
        (("flurry", "--dice", "a", *rules("end=hp")), "r\ns\nr\ng\n" * 3),
    ],
    ids=["duelist", "flurry"],
)
def test_a_replay_is_what_was_shown(flags, typed):
    shown = play(*flags, typed=typed).splitlines()
    replayed = output("duels", "replay").splitlines()
    assert len(replayed) > 20
    rest = iter(shown)
    assert all(line in rest for line in replayed)
    assert [line for line in shown if line.startswith("  ")] == [
        line for line in replayed if line.startswith("  ")
    ]


def test_the_log_is_exported(tmp_path):
    play("flurry", "--dice", "a", typed="256\ns\nundo\n", seed=5)
    output("duels", "export", 1, tmp_path / "log.JSON")
    log = json.loads((tmp_path / "log.JSON").read_text(encoding="utf-8"))
    assert list(log) == ["format", "number", "started", "setup", "events"]
    assert list(log["setup"]) == ["variant", "a", "b", "rules", "seed", "typed", "npc", "rival"]
    assert (log["format"], log["setup"]["seed"], log["setup"]["a"]["name"]) == (2, 5, "Captain")
    assert [event["kind"] for event in log["events"]] == ["dice", "roll", "plan", "choice", "undo"]
    assert log["events"][0] == {"kind": "dice", "side": "a", "faces": [2, 5, 6]}
    with pytest.raises(InputError, match=r"\.md for the review, or in \.json"):
        output("duels", "export", 1, tmp_path / "log.csv")


@pytest.mark.parametrize("variant", ["duelist", "flurry"])
def test_the_npcs_plan_is_saved_before_each_prompt(monkeypatch, variant):
    plans = []

    def asked(prompt):
        plans.append(stored().playthrough.plan)  # by another connection, which sees only what is committed
        return "quit" if len(plans) == 3 else "pp" if "script" in prompt else "s"

    monkeypatch.setattr("builtins.input", asked)
    play(variant, *rules("guess=off" if variant == "duelist" else "bouts=9"))
    assert [played.round.choices[1] for played in stored().playthrough.rounds] == [
        plan.yes for plan in plans[:2]
    ]
    assert plans[2] is not None


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        (("duelist", "--style", "trickster", "--skill", 0), ["p", "pp", "e", "et"] * 2),
        ((*LONG, "--npc", "noble:reads=true,skill=0"), ["s"] * 8),
        ((*LONG, "--dice", "a"), ["r", "g"] * 3),
    ],
    ids=["noble", "reader", "typed"],
)
def test_a_seed_repeats_across_resumes(flags, lines):
    play(*flags, typed="\n".join(lines), seed=9)
    play(*flags, seed=9)
    for line in lines:
        output("resume", 2, typed=line)
    assert (
        len(stored(1).playthrough.rounds) > 2 and stored(2).playthrough.events == stored(1).playthrough.events
    )
    assert output("duels", "replay", 2) == output("duels", "replay", 1)


@pytest.mark.parametrize("fate", ["changed", "deleted"])
def test_a_duel_keeps_its_own_sheets_rules_and_style(tmp_path, fate):
    style = 'own_moves = ["low cut"]\n[prefers]\n"low cut" = 50\n[says]\nmisses = "Bah."\nhits = "Bah."'
    files = knight_with(tmp_path, ""), move_table(tmp_path, 3), saved(tmp_path, "duke.toml", style)
    flags = "duelist", files[0], files[0], "--rules", files[1], "--style", files[2], "--skill", 0
    typed = "o\no/h\n" * 40
    play(*flags, typed=typed)
    play(*flags)
    for file in files:
        file.write_text("hp = 1", encoding="utf-8") if fate == "changed" else file.unlink()
    assert "Bah." in output("resume", 2, typed=typed)
    assert (
        stored(2).playthrough.story == stored(1).playthrough.story and stored(2).playthrough.score is not None
    )
    assert "Overhead cut/High guard" in output("review", 2)


def test_every_style_survives_the_record():
    for name in styles():
        assert style_of(json.loads(json.dumps(npc_record(f"noble:style={name}")))) == load_style(name)


def test_a_duel_whose_agent_has_gone_can_still_be_read(tmp_path):
    output("solve", "flurry", "--policy", policy := tmp_path / "policy.csv")
    play("flurry", "--npc", f"table:path={policy}", typed="s\n")
    policy.unlink()
    with pytest.raises(InputError, match=r"agent table: .*policy\.csv"):
        output("resume")
    assert "Bout 2" in output("duels", "replay") and "Strike" in output("review")


def test_the_schema_changes_only_with_its_version():
    output("duels")
    query = "SELECT sql FROM sqlite_master ORDER BY name"
    with closing(sqlite3.connect(":memory:")) as sample, closing(sqlite3.connect(database_path())) as new:
        sample.executescript((ROOT / f"tests/data/formats/duels-{VERSION}.sql").read_text(encoding="utf-8"))
        assert new.execute(query).fetchall() == sample.execute(query).fetchall()


def test_a_rival_learns_from_duel_to_duel_until_it_is_cleared():
    def deflects(seed):
        level = "222\n222\ns\n" * 3  # so that the cards decide
        play(*LONG, "--npc", "reader:risk=1", "--rival", "--dice", "both", typed=level, seed=seed)
        return sum(played.round.choices[1] == 2 for played in stored(len(listed())).playthrough.rounds)

    assert "No rival remembers anyone" in output("rivals")
    assert sum([deflects(seed) for seed in range(9)][4:]) >= 13
    assert "Captain plays Strike every time (27 of 27)" in output("rivals", "baron")
    play("flurry", "garth", "baron", "--rival", "--skill", 0, typed="g\n")
    play("flurry", "--npc", "reader", typed="g\n")
    output("duels", "delete", 1)
    assert remembered() == {("Baron", "Captain"): 27, ("Baron", "Garth"): 1}
    assert output("rivals", "Baron", "CAPTAIN", "--clear") == "Baron has forgotten Captain.\n"
    assert remembered() == {("Baron", "Garth"): 1}
    assert "noticed" not in play("flurry", "--npc", "reader", "--rival")
    with pytest.raises(InputError, match="no rival called 'Count'"):
        output("rivals", "Count", "--clear")


def test_a_rival_forgets_what_is_undone_and_keeps_two_open_duels_apart():
    duel = small("flurry", {"bouts": 21})
    with open_service() as service:
        one, two = (Seated(duel, "reader", service=service, rival=True) for _ in range(2))
        other = Seated(small("duelist", hp=9), "reader", service=service, rival=True)
        for _ in range(3):
            one.type("s")
            two.type("g")
        other.type("pp")
        one.type("undo", "undo", "d")
        notes = Seated(duel, "reader", service=service, rival=True).sitting.reader.notes
    assert [seen.theirs for seen in notes.rounds(duel)] == [0, 2, 1, 1, 1]
    assert remembered() == {("Bob", "Ann"): 6}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--npc nash", "a noble or a reader"),
        ("--npc reader:memory=x.json", "without memory"),
        ("--no-save", "Leave out"),
    ],
)
def test_a_rival_must_be_able_to_remember(flags, message):
    with pytest.raises(InputError, match=message):
        output("play", "flurry", "--rival", *flags.split())


def test_one_record_serves_many_duels_and_a_lost_memory_file_stops_none(tmp_path, caplog):
    (folder := tmp_path / "notes").mkdir()
    duel, record = small("flurry"), npc_record(f"reader:memory={folder / 'ann.json'}")
    seated = Seated(duel)
    for _ in range(2):
        known = len(Notes.load(folder / "ann.json")) if any(folder.iterdir()) else 0
        seated.sitting = seated.service.start(duel, record, seed=1)
        assert len(seated.sitting.reader.notes) == known
        seated.type("s")
    assert len(Notes.load(folder / "ann.json")) == 2
    folder.rename(tmp_path / "moved")
    assert seated.finish(Random(1)).score is not None
    assert "the duel goes on" in caplog.text
