"""Kills, races, full disks and damage."""

import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import takewhile
from random import Random

import pytest
from commands import TOUCHE, output, rules, saved
from forking import FORKS, KILL, KILLED, Child
from table_cases import Seated, Whim, play, small, stored

from touche.app.cli import terminal_duel
from touche.play.results import typed_lines
from touche.play.service import open_service
from touche.play.store import Store, StoreError, database_path

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
LONG = "flurry", *rules("bouts=99")
WHIM = "--npc", "python:table_cases.Whim"
COMMANDS = [
    "play flurry --npc random",
    "resume",
    "duels",
    "duels replay 1",
    "review 1",
    "duels delete 1",
    "rivals",
]


def sql(statement):
    with closing(sqlite3.connect(database_path())) as database, database:
        return database.execute(statement).fetchall()


def assert_kept(shown, number):
    """All that was shown of the duel is in its replay, and each choice drawn before a prompt stands."""
    whole = shown.rpartition("\n")[0]
    story = whole[re.search(r"^(Round|Bout) \d|\Z", whole, re.MULTILINE).start() :].splitlines()
    story = [line for line in story if not re.match(r"WHIM|Error|.*(script|card \(.*|\(\d*d\d+\)): ", line)]
    # A typed die is shown back at once. The replay tells it only with the rest of its exchange.
    is_echo = re.compile(r"\S.*: (d20 \d+|\d+ damage)").match
    told = "\n".join(line for line in story if not is_echo(line) and not line.startswith("Now: ")).strip()
    replay, playthrough = output("duels", "replay", number), stored(number).playthrough
    assert told in replay
    if last_echoes := set(takewhile(is_echo, reversed(story))):
        assert last_echoes <= set(typed_lines(playthrough)) or "exchange" in replay.partition(told)[2]
    kept = [played.round.choices[1] for played in playthrough.rounds] + (
        [playthrough.plan.yes] if playthrough.plan else []
    )
    asked, drawn, place = 0, None, None
    for line in shown.splitlines():
        if line.startswith("WHIM "):
            drawn = line.removeprefix("WHIM ")
        elif title := re.match(r"(?:Round|Bout) (\d+):", line):
            place = int(title[1]) - 1
        elif re.match("Your (script|card)", line):
            assert place < len(kept) and drawn in (None, playthrough.duel.choices[kept[place]])
            asked += drawn is not None
    return asked


@pytest.mark.slow
def test_a_kill_at_any_moment_loses_nothing(tmp_path):
    # "11" is a script, a d20 and a d12, and "1" a card and a d6, so one line suits every prompt.
    giant = saved(tmp_path, "giant.toml", 'hp = 900\nac = 12\nbth = 2\ndamage = "1d12"\nprimes = ["str"]')
    duelist = "duelist", giant, giant, *rules("guess=off")
    flurry = "flurry", saved(tmp_path, "one.toml", "dice = 1"), "baron", *rules("bouts=99")
    kinds = [
        (duelist, "11"),
        (flurry, "1"),
        ((*duelist, "--dice", "both"), "11"),
        ((*flurry, "--dice", "a"), "1"),
    ]
    play(*duelist, *WHIM, "--no-save", typed="11\n")  # so that no child has anything to import
    rng, lines, busy, checked = Random(1), 24, 0, 0
    kills = 100 if FORKS else 16  # A new Python takes seconds to start.
    for kill in range(kills):
        number, (flags, line) = kill // 4 + 1, kinds[kill // 4 % 4]
        command = ("resume", number) if kill % 4 else ("play", *flags, *WHIM, "--seed", kill)
        before = stored(number).playthrough if kill % 4 else None
        with Child(*command, prepare=lambda kill=kill: Whim.rng.seed(kill)) as child:
            child.type(f"{line}\n" * lines)
            child.wait_for(f": {line}\n", rng.randint(1, 3))
            time.sleep(rng.uniform(0, 0.012))
            assert child.kill() == KILLED
        busy += child.shown.count(f": {line}\n") < lines
        checked += assert_kept(child.shown, number)
        if before:
            after = stored(number).playthrough
            assert after.events[: len(before.events)] == before.events
            plans = [event["round"] for event in after.events if event["kind"] == "plan"]
            assert plans == list(range(1, len(plans) + 1))
    assert busy >= kills / 2 and checked >= kills / 4
    assert sql("PRAGMA integrity_check") == [("ok",)]


def test_a_kill_inside_a_transaction_leaves_none_of_it():
    def die_before_the_commit():
        insert = Store._insert

        def half(store, *arguments):
            insert(store, *arguments)
            store._db.execute("PRAGMA cache_size = 1")  # so that the pages reach the file itself
            store._db.execute("INSERT INTO tokens VALUES ('x', NULL, zeroblob(500000))")
            os.kill(os.getpid(), KILL)

        Store._insert = half

    play(*LONG, typed="s\n")
    events, content = stored().playthrough.events, database_path().read_bytes()
    with Child("resume", prepare=die_before_the_commit) as child:
        child.type("s\n")
        assert child.wait() == KILLED
    assert database_path().read_bytes() != content
    assert stored().playthrough.events == events and database_path().read_bytes() == content


@pytest.mark.slow
def test_whole_processes_are_killed_and_resumed():
    play(*LONG, typed="s\n" * 40, seed=4)
    for command, prompts in ((("play", *LONG, "--npc", "random", "--seed", "4"), 3), (("resume",), 2)):
        with subprocess.Popen([*TOUCHE, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
            running.stdin.write(b"s\n" * 15)
            running.stdin.flush()
            shown = b""
            while shown.count(b"Your card") < prompts:
                shown += (chunk := running.stdout.read1())
                assert chunk
            running.kill()
            shown += running.stdout.read()
        assert_kept(shown.decode().replace("\r", ""), 2)
    output("resume", 2, typed="s\n" * (40 - len(stored(2).playthrough.rounds)))
    assert stored(2).playthrough.events == stored(1).playthrough.events


def test_two_processes_cannot_fork_one_duel():
    play(*LONG)
    for bout in range(1, 9 if FORKS else 3):
        with Child("resume") as one, Child("resume") as two:
            for child in (one, two):
                child.wait_for("Your card")
            one.type("s\nquit\n")
            two.type("g\nquit\n")
            codes = [one.wait(), two.wait()]
        assert sorted(codes) == [0, 2]
        refused = (one, two)[codes.index(2)].shown.rpartition("Your card")[2]
        assert "gone on in another window" in refused and "hits" not in refused
        assert [played.round.choices[0] for played in stored().playthrough.rounds[bout - 1 :]] == [
            codes.index(0)
        ]


def test_processes_that_start_at_once_each_get_a_duel():
    children = [Child("play", "flurry", "--npc", "random", "--seed", seed) for seed in range(4)]
    for child in children:
        with child:
            child.type("quit\n")
            assert child.wait() == 0, child.shown
    assert sorted(stored(number).seed for number in range(1, 5)) == [0, 1, 2, 3]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot limit the size of a process's files")
@pytest.mark.parametrize("room", ["none", "a little"])
def test_a_full_disk_stops_the_duel_and_spoils_nothing(room):
    import resource

    play(*LONG, typed="s\n")
    content = database_path().read_bytes()
    limit = 100 if room == "none" else len(content)
    with Child("resume", prepare=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))) as child:
        child.type("s\n" * 60)
        assert child.wait() == 2
    assert re.search(r"Error: .*duels\.sqlite: the disk is full.*all that was shown is saved", child.shown)
    assert (database_path().read_bytes() == content) == (room == "none")
    assert_kept(child.shown, 1)
    assert stored().playthrough.round == int(re.findall(r"Bout (\d+)", child.shown)[-1])
    assert f"Bout {stored().playthrough.round + 1}:" in output("resume", typed="s\n")


def test_at_a_keyboard_a_full_disk_is_named_and_the_duel_goes_on_once_there_is_room(monkeypatch, capsys):
    shown, rounds = [], []

    def type_line(_):
        shown.append(capsys.readouterr().err)
        rounds.append(len(stored().playthrough.rounds))
        if "the disk is full" in shown[-1]:
            service.store._db.execute("PRAGMA max_page_count = 10000")
        return "quit" if "the disk is full" in "".join(shown[:-1]) else "s"

    monkeypatch.setattr(terminal_duel, "_is_at_keyboard", lambda: True)
    monkeypatch.setattr("builtins.input", type_line)
    with open_service() as service:
        sitting = service.start(small("flurry", {"bouts": 99}), {"agent": "random", "options": {}}, seed=1)
        service.store._db.execute("PRAGMA max_page_count = 1")
        terminal_duel.play_in_terminal(service, sitting)
    assert "the disk is full" in shown[-2]
    assert rounds[-3:] == [rounds[-3], rounds[-3], rounds[-3] + 1]


def test_a_full_database_takes_the_same_action_once_there_is_room():
    with open_service() as service:
        seated = Seated(small("flurry", {"bouts": 99}), "reader", service=service, rival=True)
        service.store._db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="the disk is full"):
            for _ in range(50):
                content = database_path().read_bytes()
                seated.type("s")
        assert database_path().read_bytes() == content
        service.store._db.execute("PRAGMA max_page_count = 10000")
        rounds = len(seated.type("g").rounds)
        assert service.impression("Bob", "Ann")["rounds"] == rounds == len(stored().playthrough.rounds)


def rewrite(change):
    database_path().write_bytes(change(database_path().read_bytes()))


def foreign(version):
    database_path().unlink()
    sql("CREATE TABLE recipes (name)")
    sql(f"PRAGMA user_version = {version}")


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda: rewrite(lambda content: Random(1).randbytes(len(content))), "it is damaged"),
        (lambda: rewrite(lambda _: b"my notes"), "it is damaged"),
        (lambda: rewrite(lambda content: content[: len(content) // 2]), "it is damaged"),
        (
            lambda: rewrite(lambda content: content.replace(b"CREATE TABLE ev", b"CREATE \xff\xfeBLE ev")),
            "it is damaged",
        ),
        (lambda: foreign(0), "another program's database"),
        (lambda: foreign(7), "another program's database"),
        (lambda: sql("PRAGMA user_version = 3"), r"newer touche \(schema 3, not 2\)\. Upgrade"),
    ],
    ids=["garbage", "text", "truncated", "schema", "foreign", "foreign with a version", "newer"],
)
def test_a_database_that_cannot_be_used_is_named_and_left_alone(touche_home, harm, message):
    play("flurry", typed="s\n")
    harm()
    content = database_path().read_bytes()
    for command in COMMANDS:
        with pytest.raises(StoreError, match=rf"duels\.sqlite: .*{message}"):
            output(*command.split(), typed="s\n")
    assert "Bout 1" in play("flurry", "--no-save")
    assert database_path().read_bytes() == content
    assert [path.name for path in touche_home.glob("duels*")] == ["duels.sqlite"]


def test_nothing_is_written_to_a_file_with_a_damaged_page_but_the_rest_can_be_read():
    play(*LONG, typed="s\n")
    [(page,)], [(size,)] = (
        sql("SELECT rootpage FROM sqlite_master WHERE name = 'tokens'"),
        sql("PRAGMA page_size"),
    )
    rewrite(lambda content: content[: (page - 1) * size] + b"\xff" * size + content[page * size :])
    content = database_path().read_bytes()
    for command in ("resume", "play flurry --npc random"):
        with pytest.raises(StoreError, match="it is damaged"):
            output(*command.split(), typed="s\n")
    assert "Bout 2" in output("duels", "replay")
    assert database_path().read_bytes() == content


@pytest.mark.parametrize(
    "harm",
    [
        'UPDATE events SET event = \'{"kind": "ro\' WHERE number = 1',
        "UPDATE events SET event = '[]' WHERE number = 1",
        'UPDATE events SET event = \'{"kind": "undo"}\' WHERE number = 0',
        "UPDATE events SET event = json_set(event, '$.faces', json('[1, 2, 3, 4]')) WHERE number = 0",
        "UPDATE events SET event = json_set(event, '$.faces[0]', 7) WHERE number = 0",
        "UPDATE events SET event = json_set(event, '$.yes', 9) WHERE number = 6",
        "UPDATE events SET event = CAST(x'fffe' AS TEXT) WHERE number = 3",
        "DELETE FROM events WHERE number = 3",
        "DELETE FROM events WHERE number = 6",
        "UPDATE duels SET started = 'one day'",
        "UPDATE duels SET setup = 'null'",
        "UPDATE duels SET setup = json_set(setup, '$.a', 'knight')",
        "UPDATE duels SET setup = json_remove(setup, '$.rival')",
        "UPDATE duels SET setup = json_set(setup, '$.npc.notes', 3)",
    ],
)
def test_a_damaged_row_spoils_only_its_own_duel(harm):
    play(*LONG, typed="s\n")
    sql(harm)
    play(*LONG, typed="s\n")
    content = database_path().read_bytes()
    for command in ("resume 1", "duels replay 1", "review 1"):
        with pytest.raises(StoreError, match=r"duels\.sqlite: .*is damaged"):
            output(*command.split(), typed="s\n")
    assert re.search(r"(?s)1 +damaged.*bout 2 to play", output("duels"))
    assert database_path().read_bytes() == content
    output("duels", "delete", 1)
    assert "Bout 3" in output("resume", typed="s\n")


def test_a_rivals_damaged_memory_can_be_cleared():
    flags = "flurry", "--npc", "reader", "--rival"
    play(*flags, typed="s\n")
    sql("UPDATE sightings SET notes = '{'")
    for attempt in (lambda: play(*flags), lambda: output("rivals")):
        with pytest.raises(StoreError, match=r"Baron's memory is damaged.*--clear"):
            attempt()
    output("rivals", "baron", "--clear")
    assert "Bout 1" in play(*flags)


def test_a_locked_database_is_not_called_damaged(monkeypatch):
    play("flurry")
    monkeypatch.setattr("touche.play.store._WAIT_SECONDS", 0)
    with closing(sqlite3.connect(database_path())) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="keeps it locked"):
            output("duels")


def test_a_home_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHE_HOME", str(saved(tmp_path, "a file", "") / "home"))
    with pytest.raises(StoreError, match=r"cannot be written.*--no-save"):
        play("flurry")
