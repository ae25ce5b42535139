import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from touche import __version__
from touche.app.cli import app
from touche.rules.errors import InputError

SAMPLES = Path(__file__).parents[2] / "data" / "matrices"
GAME = ",left,[b]right\nup,3,-1\ndown,-2,1\nnever,-5,-5\n"
HERS, HIS = "3,0\n0,2\n", ",opera,match\nopera,2,0\nmatch,0,3\n"


@pytest.fixture
def saved(tmp_path):
    def saved(*texts):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return list(map(str, paths))

    return saved


def output(*arguments):
    result = CliRunner().invoke(app, ["matrix", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_json(saved):
    assert json.loads(output(*saved(GAME), "--json")) == {
        "release": __version__,
        "value": pytest.approx(1 / 7),
        "row": pytest.approx([3 / 7, 4 / 7, 0]),
        "column": pytest.approx([2 / 7, 5 / 7]),
        "gap": pytest.approx(0, abs=1e-9),
        "row_labels": ["up", "down", "never"],
        "column_labels": ["left", "[b]right"],
    }


def test_the_table_has_only_the_choices_used(saved):
    text = " ".join(output(*saved(GAME)).split())
    assert "Value: 0.142857" in text
    assert "Row up 42.86% down 57.14% Column left 28.57% [b]right 71.43%" in text
    assert "never" not in text


def test_two_matrices_take_labels_from_either(saved):
    result = json.loads(output(*saved(HERS, HIS), "--json"))
    assert (result["complete"], result["reason"], result["row_labels"]) == (True, None, ["opera", "match"])
    assert len(result["equilibria"]) == 3
    assert result["equilibria"][0] == {
        "row": [1, 0],
        "column": [1, 0],
        "row_payoff": 3,
        "column_payoff": 2,
        "regret": 0,
    }


def test_the_text_says_whether_the_list_is_complete(saved):
    assert "The list is complete." in output(*saved(HERS, HIS))
    text = output(*saved("0,0,0,0,0\n" * 5, "0,0,0,0,0\n" * 5))
    assert "may be incomplete. The game is degenerate" in text
    assert "first 20; --json lists all 25" in text


@pytest.mark.parametrize(
    ("second", "message"),
    [("1,2,3\n", "2 x 2 and 1 x 3"), (",opera,match\nmatch,0,2\nopera,3,0\n", "row 1 is 'opera'")],
)
def test_two_matrices_must_match(saved, second, message):
    with pytest.raises(InputError, match=rf"0\.csv and .*1\.csv: .*{message}"):
        output(*saved(HIS, second))


@pytest.mark.parametrize(("text", "code", "said"), [("1O,2\n3,4", 2, b"'1O'"), ("\u5263,1,2", 0, b"100.00%")])
@pytest.mark.slow
def test_on_a_cp1252_console(saved, text, code, said):
    done = subprocess.run(
        [sys.executable, "-m", "touche", "matrix", *saved(text)],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert done.returncode == code
    assert said in (done.stderr if code else done.stdout)
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("gate.nfg", 1 / 7), ("spaces.txt", 1 / 7), ("brackets.txt", 1 / 7), ("spaces-thousands.txt", 3)],
)
def test_files_that_are_not_csv(name, value):
    result = json.loads(output(str(SAMPLES / name), "--json"))
    assert result["value"] == pytest.approx(value)
    assert (len(result["row"]), len(result["column"])) == (2, 2)


def test_cells_that_could_be_pairs_say_how_they_were_read():
    dilemma = str(SAMPLES / "pairs.csv")
    unasked = output(dilemma)
    assert "read as decimal marks, so the first cell is 3.3" in unasked
    assert "add --pairs" in unasked
    assert "Value: 1.1\n" in unasked
    assert output(dilemma, "--decimals") == unasked.partition("\n")[2]
    assert "add --pairs" in CliRunner().invoke(app, ["matrix", dilemma, "--json"]).stderr
    assert json.loads(output(dilemma, "--pairs", "--json"))["equilibria"] == [
        {"row": [0, 1], "column": [0, 1], "row_payoff": 1, "column_payoff": 1, "regret": 0}
    ]


def test_a_constant_sum_game_has_a_value(saved):
    text = output(*saved("(0.3, 0.7),(0.9, 0.1)\n(0.6, 0.4),(0.2, 0.8)"))
    assert "read as a pair of payoffs" in text
    assert "the other 1 less that" in text
    assert "Value: 0.48\n" in text


def test_a_file_with_both_payoffs_takes_no_second(saved):
    with pytest.raises(InputError, match=r"gate\.nfg: it has both players' payoffs"):
        output(str(SAMPLES / "gate.nfg"), *saved(HERS))
    with pytest.raises(InputError, match="Give one file"):
        output(*saved(HERS, HIS), "--pairs")
