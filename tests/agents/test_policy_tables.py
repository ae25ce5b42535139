import csv
import json

import numpy as np
import pytest
from agent_cases import FORMS, Echo, Moody
from commands import output, saved

from touche import InputError, grade, load_duel, make_agent, solve

BOUT = load_duel("flurry", {"dice": 1}, {"dice": 1}, {"bouts": 1})
ROUND = load_duel("duelist", "knight", "count", hp=(1, 1))
BY_HAND = """side,hp_a,hp_b,guesser,guess,answer,first,second,probability
b,1,1,none,,,strike,parry,0.25
b,1,1,none,,,thrust,thrust,0.75
b,1,1,a,,,evade,strike,1
b,1,1,b,strike,yes,evade,strike,0.5
b,1,1,b,strike,no,thrust,thrust,0.5
b,1,1,b,feint,yes,strike,strike,0.5
b,1,1,b,feint,no,parry,strike,0.5
"""


def table(folder, text, duel=ROUND, seat="b"):
    return make_agent(f"table:path={saved(folder, 'my policy.csv', text)}", duel, seat)


def written(agent, folder):
    agent.write_policy(folder / "written.csv")
    return (folder / "written.csv").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("seat", "ab")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("source", ["nash", "random", Moody])
def test_a_round_trip_loses_nothing(source, form, seat, tmp_path):
    agent = make_agent(source, FORMS[form](tmp_path), seat)
    text = written(agent, tmp_path)
    again = table(tmp_path, text, agent.duel, seat)
    assert written(again, tmp_path) == text
    assert text.partition("\n")[0].endswith(",memory,next_memory") == (source is Moody)
    assert np.array_equal(again.next_memory, agent.next_memory)
    for life in range(1, agent.duel.life[0] + 1):
        assert np.array_equal(again.row(life).dense(agent.duel.odds), agent.row(life).dense(agent.duel.odds))


def test_the_command_makes_the_round_trip(tmp_path):
    file, duel = tmp_path / "a, b.csv", ("duelist", "--hp", "3,3", "--json")
    first = json.loads(output("grade", *duel, "--npc", "python:agent_cases.Moody", "--policy", file))
    second = json.loads(output("grade", *duel, "--npc", f"table:path={file}"))
    assert second["floor"] == pytest.approx(first["floor"], abs=1e-14)
    with file.open(encoding="utf-8") as lines:
        assert {row["side"] for row in csv.DictReader(lines)} == {"b"}


@pytest.mark.parametrize("seat", "ab")
def test_a_solved_policy_serves_either_seat_and_a_shorter_duel(seat, tmp_path):
    solve("duelist", "knight", "count", hp=(4, 4)).write_policy(tmp_path / "both.csv")
    shorter = load_duel("duelist", "knight", "count", hp=(3, 2))
    assert grade(f"table:path={tmp_path / 'both.csv'}", shorter, seat=seat).exploitability < 1e-7


def by_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


SAVINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "declared": lambda text: "sep=,\n" + text,
    "title": lambda text: "The Count, side b\nSaved on Monday\n\n" + text.replace(",", ";"),
    "capitals": lambda text: text.upper().replace("_", " "),
    "spaces": lambda text: text.replace(",", " , "),
    "quoted": by_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "index": by_line(lambda line: "7," + line),
    "reordered": by_line(lambda line: ",".join(line.split(",")[::-1])),
    "empty rows": lambda text: text.replace("\n", "\n,,,,\n\n"),
    "fractions": lambda text: text.replace("0.25", "1/4").replace("0.75", "75%"),
    "a zero": lambda text: text + "b,1,1,a,,,feint,feint,0\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_survives_ordinary_saving(saving, tmp_path):
    plain = written(table(tmp_path, BY_HAND), tmp_path)
    assert sorted(plain.replace(",1.0", ",1").splitlines()) == sorted(BY_HAND.splitlines())
    assert written(table(tmp_path, SAVINGS[saving](BY_HAND)), tmp_path) == plain


def test_a_spreadsheets_rounding_is_taken_out(tmp_path):
    text = written(make_agent("random", BOUT), tmp_path).replace("0.3333333333333333", "0.333333333")
    assert table(tmp_path, text, BOUT).row(1).chance == pytest.approx(1 / 3, abs=1e-15)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            "b,1,1,a,,,evade,strike,1\n",
            "",
            r"line 4: the lines for \(side b, hp 1,1, guesser a\) are missing",
        ),
        ("0.75", "0.7", "line 2: .*guesser none.*lines 2 to 3, add up to 0.95"),
        ("no,parry,strike,0.5", "no,parry,strike,0.4", "line 6: .*the answer no.* add up to 0.9"),
        ("feint,no", "parry,no", "line 7: this guess has the chance 0.5 in its yes lines but 0 in"),
        ("0.25", "-0.25", "line 2: probability: '-0.25' is not a chance"),
        ("0.25", "nan", "line 2: probability"),
        ("0.25", "", "line 2: probability"),
        ("thrust,thrust,0.75", "strike,parry,0.75", "line 3: it repeats the choice of line 2"),
        (",evade,strike,1", ",evaed,strike,1", "line 4: first: 'evaed' is not known. Did you mean 'evade'"),
        ("a,,,evade", "a,feint,no,evade", "line 4: guess and answer"),
        ("b,strike,yes", "b,,", "line 5: guess and answer"),
        ("strike,yes", "strike,maybe", "line 5: answer"),
        ("b,1,1,a", "c,1,1,a", "line 4: side"),
        ("b,1,1,a", "b,1.5,1,a", "line 4: hp_a"),
        ("b,1,1,a", "b,1,1,me", "line 4: guesser"),
        (BY_HAND, "Title\n" + BY_HAND.replace("0.25", "x"), "line 3: probability"),
        ("guesser", "holder", "line 1: the column guesser is missing"),
        ("\nb,", "\na,", "it has no lines for side b"),
        (BY_HAND, "", "line 1: the column side is missing"),
    ],
)
def test_a_wrong_table_is_refused_with_its_line(old, new, fault, tmp_path):
    with pytest.raises(InputError, match=rf"my policy\.csv: {fault}"):
        table(tmp_path, BY_HAND.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("0*4 1*4 2*4\n", "0*4\n", "line 2: next_memory: it needs 36"),
        ("0*4 1*4 2*4 " * 2 + "0*4 1*4 2*4", "", "line 2: no line of memory 0 has a next_memory"),
        ("2*4\n", "3*4\n", r"line \d+: no line of memory 3"),
        ("1.0,1,\n", "1.0,64,\n", r"line \d+: memory"),
    ],
)
def test_a_wrong_memory_is_refused_with_its_line(old, new, fault, tmp_path):
    with pytest.raises(InputError, match=fault):
        table(tmp_path, written(make_agent(Echo, BOUT), tmp_path).replace(old, new), BOUT)


def test_two_next_memories_that_differ_are_refused(tmp_path):
    text = written(make_agent(Echo, BOUT), tmp_path).replace("1.0,0,\n", "1.0,0,0*36\n", 1)
    with pytest.raises(InputError, match="line 3: next_memory: memory 0 has another"):
        table(tmp_path, text, BOUT)


def test_a_spent_card_is_refused(tmp_path):
    duel = FORMS["spent"](tmp_path)
    text = written(make_agent("random", duel), tmp_path) + "b,0,0,grapple,strike,0,strike,0.5\n"
    with pytest.raises(InputError, match=f"line {len(text.splitlines())}: card: Strike is spent"):
        table(tmp_path, text, duel)


def test_a_table_for_another_duel_is_refused(tmp_path):
    with pytest.raises(InputError, match="3 of 6 states have none"):
        table(tmp_path, BY_HAND, load_duel("duelist", hp=(2, 1)))
    with pytest.raises(InputError, match="the column wins_a is missing"):
        table(tmp_path, BY_HAND, BOUT)
