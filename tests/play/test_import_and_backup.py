"""Backups, and duels that come from other people."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest
from commands import ROOT, move_table, output, rules, saved
from forking import Child
from table_cases import UNDO, Seated, play, small, stored
from web_cases import answer, ask, in_process

from touche.agents.specs import _KINDS
from touche.play import imported_npc, log_file
from touche.play.service import open_service
from touche.play.store import Store, StoreError, database_path
from touche.rules.errors import InputError

LONG = "flurry", *rules("bouts=9")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def numbers():
    return [duel["number"] for duel in json.loads(output("duels", "--json"))["duels"]]


def exported(folder, number=1):
    output("duels", "export", number, folder / "duel.json")
    return json.loads((folder / "duel.json").read_text(encoding="utf-8"))


def import_log(folder, log):
    return output("duels", "import", saved(folder, "their duel.json", json.dumps(log)))


def test_commits_are_synced_as_a_power_cut_needs():
    with open_service() as service, service.store.writing_ahead():
        settings = [
            service.store._db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("synchronous", "fullfsync")
        ]
    assert settings == [3, 1]  # EXTRA and ON


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_backup_has_the_duels_that_a_closed_terminal_left_in_the_log(tmp_path, touche_home):
    output("duels")
    with closing(sqlite3.connect(database_path())) as database:
        database.execute("PRAGMA journal_mode = WAL")
    with Child("play", *LONG, "--npc", "reader", "--rival", "--seed", 1) as child:
        child.type("s\ng\n")
        child.wait_for("Your card", 3)
        child.kill()
    with closing(Store(shutil.copy(database_path(), tmp_path / "plain copy"))) as plain_copy:
        assert plain_copy.numbers() == []

    (folder := tmp_path / "my backups").mkdir()
    said = output("duels", "backup", folder / "friday.sqlite")
    assert "Backed up 1 duel" in said and f"out of {touche_home}, and copy" in said
    assert [path.name for path in folder.iterdir()] == ["friday.sqlite"]
    before = output("duels", "replay"), output("rivals")

    for path in touche_home.glob("duels.sqlite*"):
        path.unlink()
    shutil.copy(folder / "friday.sqlite", database_path())
    assert (output("duels", "replay"), output("rivals")) == before
    assert "Bout 4" in output("resume", typed="s\n")


def test_a_backup_is_made_while_the_server_runs(tmp_path):
    with in_process():
        play(*LONG, typed="s\n")
        output("duels", "backup", "copy.sqlite")
    with closing(Store(tmp_path / "copy.sqlite")) as copy:
        assert copy.read(1).events == stored().playthrough.events
        assert copy._db.execute("PRAGMA journal_mode").fetchone() == ("delete",)


@pytest.mark.parametrize("ending", ["", "-wal", "-journal"])
def test_a_backup_never_replaces_the_database(ending):
    play("flurry")
    with pytest.raises(InputError, match="a part of the database itself"):
        output("duels", "backup", f"{database_path()}{ending}", "--force")
    assert numbers() == [1]


def test_an_earlier_backup_gives_way_only_to_a_sound_one_that_is_forced(tmp_path, monkeypatch):
    play("flurry")
    earlier = saved(tmp_path, "copy.sqlite", "earlier")
    with pytest.raises(InputError, match=r"it exists.*--force"):
        output("duels", "backup", earlier)

    monkeypatch.setattr("touche.play.store._WAIT_SECONDS", 0)
    with open_service() as service, closing(sqlite3.connect(database_path())) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="keeps it locked"):
            service.store.back_up(earlier)

    sound = database_path().read_bytes()
    database_path().write_bytes(sound[:-4096] + b"\xff" * 4096)
    with pytest.raises(StoreError, match="it is damaged"):
        output("duels", "backup", earlier, "--force")
    assert earlier.read_bytes() == b"earlier" and list(tmp_path.iterdir()) == [earlier]

    database_path().write_bytes(sound)
    assert "Backed up 1 duel" in output("duels", "backup", earlier, "--force")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot limit the size of a process's files")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_backup_with_no_room_blames_its_own_file_and_leaves_nothing(tmp_path):
    import resource

    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    play("flurry")
    with Child("duels", "backup", "copy.sqlite", prepare=leave_little_room) as child:
        assert child.wait() == 2
    assert child.shown.startswith("Error: copy.sqlite: cannot be written")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("variant", "npc", "typed"),
    [
        ("duelist", "noble:skill=veteran,style=trickster,reads=yes", ()),
        ("duelist", None, (0, 1)),
        ("flurry", "reader:risk=5%", (0,)),
        ("flurry", "ppo:model=rl,skill=50,style=fencer", ()),
        ("flurry", "best-reply:to=best-reply:to=noble:skill=30", ()),
    ],
)
@pytest.mark.slow
def test_an_imported_duel_goes_on_as_the_original_does(tmp_path, variant, npc, typed):
    with open_service() as service:
        duel = small(variant, {"bouts": 9} if variant == "flurry" else None, hp=12)
        first = Seated(duel, npc, service=service, typed=typed)
        rng = Random(1)
        for _ in range(3):
            first.step(rng)
        first.do(UNDO)
        log = exported(tmp_path)
        assert "Imported as duel 2" in import_log(tmp_path, log)
        assert exported(tmp_path, 2) == log | {"number": 2}

        second = Seated(duel)
        second.service, second.sitting = service, service.open(2)
        assert second.finish(Random(2)).events == first.finish(Random(2)).events
    assert output("duels", "replay", 2) == output("duels", "replay", 1)


def test_a_designers_moves_are_imported(tmp_path):
    play("duelist", "--rules", move_table(tmp_path, 4), typed="1 2\n")
    import_log(tmp_path, exported(tmp_path))
    assert stored(2).duel == stored(1).duel and len(stored(2).duel.rules.moves) == 4


def test_an_imported_rival_keeps_its_notes_and_teaches_yours_nothing(tmp_path):
    for _ in range(2):
        play(*LONG, "--npc", "reader", "--rival", typed="s\ns\n")
    import_log(tmp_path, exported(tmp_path, 2))
    before = output("rivals")
    output("resume", 3, typed="s\n")
    assert output("rivals") == before
    assert len(stored(3).reader.notes) == 5


@pytest.mark.parametrize(
    ("agent", "options", "played_by"),
    [
        ("python", {"": "theirs.Agent"}, "nash"),
        (" Python", {"": "theirs.Agent"}, "nash"),
        ("table", {"path": "theirs.csv"}, "nash"),
        ("ppo", {"path": "theirs"}, "ppo"),
        ("ppo", {"PATH": "theirs"}, "ppo"),
        ("reader", {"memory": "theirs.json"}, "reader"),
        ("noble", {"memory": "theirs.json"}, "noble:skill=60,style=show-off,reads=true"),
        ("best-reply", {"to": "python:theirs.Agent"}, "nash"),
        ("best-reply", {"to": "best_reply:to=PYTHON:theirs.Agent"}, "nash"),
        ("best-reply", {"to": "table:path=theirs.csv"}, "nash"),
        ("best-reply", {"to": "ppo:skill=9,path=theirs"}, "nash"),
        ("best-reply", {"to": "noble:style=theirs.toml"}, "nash"),
        ("best-reply", {"to": "reader:memory=theirs.json"}, "nash"),
        ("best-reply", {"to": "best-reply:to=" * 2000 + "nash"}, "nash"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_nothing_that_a_log_names_is_run_read_or_written(tmp_path, agent, options, played_by):
    # Running the module leaves a mark, and reading any of the other files is an error.
    saved(tmp_path, "theirs.py", "open('it ran', 'w').close()")
    (tmp_path / "theirs").mkdir()
    for name in ("theirs.csv", "theirs.json", "theirs.toml", "theirs/model.json"):
        saved(tmp_path, name, "unreadable")
    play(*LONG, typed="s\n")
    log = exported(tmp_path)
    log["setup"]["npc"] = {"agent": agent, "options": options}
    import_log(tmp_path, log)
    [change] = log_file.read_log(tmp_path / "their duel.json").changes
    assert change.startswith("the NPC")

    assert numbers() == [1, 2]
    original, imported = (json.loads(output("review", number, "--json")) for number in (1, 2))
    assert imported["turns"] == original["turns"]
    # Only a noble changes the words, since the player is then judged against that noble too.
    assert (output("review", 2) == output("review", 1)) == (agent != "noble")
    assert "Bout 2" in output("duels", "replay", 2)
    assert f"is played by {played_by}." in output("resume", 2, "--show", typed="s\n")
    with in_process() as client:
        view = ask(client, "/api/duels/2")
        assert ask(client, "/api/duels/2/answers", answer(view, "s"))["version"] > view["version"]
        assert ask(client, "/api/duels/2/review")["rows"]
    assert "theirs" not in json.dumps(stored(2).setup)
    assert not (tmp_path / "it ran").exists()
    assert (tmp_path / "theirs.json").read_text(encoding="utf-8") == "unreadable"


def test_the_importer_knows_every_agent_and_option():
    handled = {*imported_npc._PLAIN_OPTIONS, "style", "path", "memory", "to", "of"}
    for name, (_, keys) in _KINDS.items():
        if name not in imported_npc.AGENTS_IN_FILES:
            assert set(keys) <= set(imported_npc.BUNDLED_AGENTS[name]) <= handled


def released_log():
    return json.loads((ROOT / "tests/data/formats/export-1.json").read_text(encoding="utf-8"))


def change(log, place, value):
    *path, last = place
    for key in path:
        log = log[key]
    log[last] = value


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["format"], 3, "format: 3 is newer.*Upgrade"),
        (["started"], "0001-01-01T00:00:00+09:00", "started: .* is not a duel's time"),
        (["setup", "a"], "theirs.toml", "setup: a: .* never names a file"),
        (["setup", "rules"], "theirs.toml", "setup: rules: .* never names a file"),
        (["setup", "rules", "moves"], "theirs.toml", "moves: a table of moves"),
        (["setup", "seed"], "1", "seed: '1' is not a whole number"),
        (
            ["setup", "npc"],
            {"agent": "noble", "options": {"style": "x.toml"}},
            "style: .* never names a file",
        ),
        (["setup", "npc"], {"agent": "ppo", "options": {"model": "../x"}}, r"model: '\.\./x' is not known"),
        (["setup", "npc"], {"agent": "nash", "options": {"path": "x"}}, "unknown key 'path'"),
        (["setup", "npc"], {"agent": "python:x.Y"}, "agent: .* is not known"),
        (["setup", "npc"], {"agent": "nash"}, "the plan of round 1 is missing"),
        (["events", 0], {"kind": "undo"}, "nothing to take back"),
        (["events", 0, "choice"], 36, "36 is out of range"),
        (["events", 2, "faces"], [21], "21 is out of range"),
        (["events", 2, "side"], "c", "event 3: side: 'c' is not known"),
        (["events"], [{}] * 60_000, "there are 60,000, and a duel has at most 50,000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_log_is_refused_with_its_place(tmp_path, place, value, message):
    log = released_log()
    change(log, place, value)
    with pytest.raises(InputError, match=rf"their duel\.json: .*{message}"):
        import_log(tmp_path, log)
    assert numbers() == []


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("duel.md", "# The Duelist", "line 1: it is not whole JSON"),
        ("actor.json", '{"name": "Ann"}', "it is not an exported duel"),
        ("notes.json", '{"format": 1, "games": []}', "it is not an exported duel"),
        ("twice.json", '{"format": 1, "format": 1}', "'format' is given twice"),
        ("deep.json", "[" * 100_000, "too deep"),
        ("backup.sqlite", "", "a whole database.*restore"),
    ],
    ids=lambda value: value[:12],
)
def test_another_kind_of_file_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        output("duels", "import", saved(tmp_path, name, text))


def test_a_log_that_a_windows_editor_saved_is_imported(tmp_path):
    text = json.dumps(released_log(), indent=4).replace("Ann", "Zoë")
    (tmp_path / "duel.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "Zoë v Bo, won by Zoë" in output("duels", "import", "duel.json")


def places_in(value, place=()):
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, entry in entries:
        yield (*place, key)
        yield from places_in(entry, (*place, key))


@pytest.mark.slow
def test_a_log_with_any_one_wrong_value_is_refused_or_else_opens(tmp_path):
    for _ in range(2):
        play("duelist", "--hp", "9,9", "--style", "trickster", "--rival", typed="ss\n")
    text, rng = json.dumps(exported(tmp_path, 2)), Random(0)
    values = [None, True, -1, 0.5, 10**30, float("nan"), float("inf"), "", "\ud83d", [], [[]], {}, {"": {}}]
    opened = 0
    for place in places_in(json.loads(text)):
        for value in rng.sample(values, 2):
            log = json.loads(text)
            change(log, place, value)
            try:
                import_log(tmp_path, log)
            except InputError:
                continue
            opened += 1
            assert "Round 1" in output("duels", "replay", 2 + opened), (place, value)
    assert opened and "damaged" not in output("duels")
