import re

import numpy as np
import pytest

from touche.rules.errors import InputError
from touche.sheets.matrices import MAX_SIDE, Matrix, read_matrix, write_matrix

PAYOFFS = [[0.5, -1, 2], [3, 0, -0.25]]
ROWS, COLUMNS = ("up", "down"), ("a", "b", "c")
LABELLED = ",a,b,c\nup,0.5,-1,2\ndown,3,0,-0.25\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "game.csv"
        path.write_bytes(text.encode())
        return read_matrix(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        LABELLED,
        "\ufeff" + LABELLED.replace("\n", "\r\n"),
        LABELLED.replace("\n", "\r"),
        LABELLED.replace(",", "\t"),
        LABELLED.replace(",", " , "),
        LABELLED.replace(",", ";"),
        LABELLED.replace(",", ";").replace(".", ","),
        "sep=|\n" + LABELLED.replace(",", "|"),
        LABELLED.replace("\n", ",,\n,,,,,\n\n"),
        LABELLED.replace("-", "\u2212"),
        "me \\ you" + LABELLED,
        "Move" + LABELLED,
        LABELLED[1:],
        "My game,,,\nby me; for fun\n\n" + LABELLED,
        "Rock, paper, scissors\n" + LABELLED,
        ",Column player,,\n" + LABELLED,
        "# a comment\n" + LABELLED + "\nSource: my notes\n",
        "Title\n,,,a,b,c\n,,up,0.5,-1,2\n,,down,3,0,-0.25",
        '"","a","b","c"\n"up","0,5","-1","2"\n"down","3","0","-0,25"\n',
        ",a,b,c\nup,50%,-1e0,+2\ndown,6/2,0 %,-1/4\n",
    ],
)
def test_one_table_saved_in_many_ways(read, text):
    assert read(text) == Matrix(np.array(PAYOFFS), ROWS, COLUMNS)


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("0.5,-1,2\n3,0,-.25", ("1", "2"), ("1", "2", "3")),
        ("Title, with a comma\n\n0,5;-1;2\n3;0;-0,25", ("1", "2"), ("1", "2", "3")),
        ("a,b,c\n0.5,-1,2\n3,0,-.25", ("1", "2"), COLUMNS),
        ("Title\nup,0.5,-1,2\ndown,3,0,-.25", ROWS, ("1", "2", "3")),
        (",10,20,30\n7,0.5,-1,2\n8,3,0,-.25", ("7", "8"), ("10", "20", "30")),
        ("A\\B,10,20,30\n7,0.5,-1,2\n8,3,0,-.25", ("7", "8"), ("10", "20", "30")),
        ("1st,2nd,3rd\n0.5,-1,2\n3,0,-.25", ("1", "2"), ("1st", "2nd", "3rd")),
        ("low,mean,max\n0.5,-1,2\n3,0,-.25", ("1", "2"), ("low", "mean", "max")),
        ("I,0.5,-1,2\nII,3,0,-.25", ("I", "II"), ("1", "2", "3")),
    ],
)
def test_labels_are_optional(read, text, rows, columns):
    assert read(text) == Matrix(np.array(PAYOFFS), rows, columns)


@pytest.mark.parametrize(
    ("text", "payoffs"),
    [
        ("7", [[7]]),
        ("1,2,3", [[1, 2, 3]]),
        ("only,1,2", [[1, 2]]),
        ("only\n1\n2", [[1], [2]]),
        (",only\nx,1\ny,2", [[1], [2]]),
        ("1,5\n2,5", [[1, 5], [2, 5]]),
        ("sep=;\n1,5\n2,5", [[1.5], [2.5]]),
        ("1,5;2,5", [[1.5, 2.5]]),
        ("1.234,2", [[1.234, 2]]),
        ("1,234;2", [[1.234, 2]]),
        ("1.234;0,5", [[1234, 0.5]]),
        ("1.234;0.5", [[1.234, 0.5]]),
        ('"1,234",0.5', [[1234, 0.5]]),
        ('"-1,234.5",2', [[-1234.5, 2]]),
        ("1\u00a0234,5;1'000", [[1234.5, 1000]]),
    ],
)
def test_shapes_and_marks(read, text, payoffs):
    assert read(text).payoffs.tolist() == payoffs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no payoffs"),
        ("1 2\n3 4", "commas, semicolons or tabs"),
        ("1O,2\n3,4", "line 1: '1O'"),
        ("1,2O\n3,4", "line 1: '2O'"),
        ("1,2\n\n3O,4", "line 3: '3O'"),
        ("1O,2\n3O,4", "line 1: '1O'"),
        ("1O,2O\n3,4", "line 1: '1O'"),
        ("1O,2,3", "line 1: '1O'"),
        ("l0,2,3", "line 1: 'l0'"),
        ("1x\n2\n3", "line 1: '1x'"),
        (",a,b\nx,1O,2\ny,3,4", "line 2: '1O'"),
        ("x,1O,2\ny,3,4", "line 1: '1O'"),
        ("nan,nan\n1,2", "line 1: 'nan'"),
        ("inf,1\n-inf,2", "line 1: 'inf'"),
        *[
            (f"1,2\n3,{cell}", f"line 2: '{cell}'")
            for cell in ("NaN", "-inf", "1e999", "1/0", "1/inf", "1_0", "#DIV/0!", "1 1/2")
        ],
        ("1,,2\n3,4,5", "line 1: a payoff is missing"),
        ("1,2\n,4", "line 2: a payoff is missing"),
        ("1,2\n3", "line 2: 1 payoff(s), but line 1 has 2"),
        ("1\n2,3", "line 2: 2 payoff(s), but line 1 has 1"),
        (",a,b\nx\ny,1,2", "line 2: 0 payoff(s)"),
        (",a,b\nx,1,2\ny", "line 3: 0 payoff(s)"),
        (",a,b\nx,1,2\n,3,4", "line 3: a label is empty"),
        (",-1,2\n3,0,5\n1,4,7", "line 1: the first cell is empty"),
        (LABELLED + "Total,3.5,-1,1.75", "line 4: the row 'Total' sums up"),
        ("a,b,Row min\n1,2,1\n4,3,3", "the column 'Row min' sums up"),
        ("move,a,b\n,kg,kg\nx,1,2", "line 2: a label is empty"),
        ("id,a,b\n1,5,6\n2,7,8", "line 1: 'id' may be a label"),
        ('1,2\n"1,234",2', "line 2: in '1,234'"),
        ("1.234;2", "line 1: in '1.234'"),
        ("0.5;0,5;1,234", "line 1: in '1,234'"),
        ("1\n" * (MAX_SIDE + 1), "more than 2,000 rows"),
        ("1," * (MAX_SIDE + 1), "more than 2,000 columns"),
        ("1," * 50_000, "more than 2,000 columns"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_refused(read, text, message):
    with pytest.raises(InputError, match=rf"game\.csv: .*{re.escape(message)}"):
        read(text)


def test_labels_do_not_count_towards_the_limit(read):
    assert read("Title\n,a\n" + "x,1\n" * MAX_SIDE).payoffs.shape == (MAX_SIDE, 1)
    assert read(",a" * MAX_SIDE + "\nx" + ",1" * MAX_SIDE).payoffs.shape == (1, MAX_SIDE)


@pytest.mark.parametrize(
    "labels",
    [
        ("1", "2"),
        ("=1+1", "-x"),
        ("a;1;2;3;4;5;6", 'b,"c"\nd'),
        ("\u5263", "touch\u00e9"),
        ("# 1", "nan"),
        ("'tis", "1,234"),
    ],
)
def test_a_written_csv_reads_back_equal(tmp_path, labels):
    matrix = Matrix(np.array([[1 / 3, -1e-300], [1.234, 1e22]]), labels, labels[::-1])
    write_matrix(matrix, tmp_path / "game.CSV")
    assert read_matrix(tmp_path / "game.CSV") == matrix


def test_a_label_is_not_written_as_a_formula(tmp_path):
    write_matrix(Matrix(np.array([[-1.0]]), ("=A1",), ("@b",)), tmp_path / "game.csv")
    assert (tmp_path / "game.csv").read_text().split() == ['"","\'@b"', '"\'=A1",-1.0']


def test_gambit_files_list_both_payoffs_with_the_row_changing_fastest(tmp_path):
    write_matrix(Matrix(np.array(PAYOFFS), ROWS, COLUMNS), tmp_path / "game.nfg")
    head, body = (tmp_path / "game.nfg").read_text().split("\n\n")
    assert head == 'NFG 1 R "Zero-sum game" { "Row" "Column" } { 2 3 }'
    assert list(map(float, body.split())) == [0.5, -0.5, 3, -3, -1, 1, 0, 0, 2, -2, -0.25, 0.25]


@pytest.mark.parametrize(("name", "payoff", "message"), [("g.xlsx", 1, ".nfg"), ("g.csv", np.nan, "finite")])
def test_a_refused_write_leaves_nothing(tmp_path, name, payoff, message):
    with pytest.raises(InputError, match=message):
        write_matrix(Matrix(np.array([[payoff]]), ("a",), ("b",)), tmp_path / name)
    assert not (tmp_path / name).exists()


def test_labels_must_fit_the_payoffs():
    with pytest.raises(InputError, match="one label for each"):
        Matrix(np.array(PAYOFFS), COLUMNS, ROWS)
