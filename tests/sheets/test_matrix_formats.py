"""Matrix files other than a CSV of numbers: spaces, brackets, pairs and Gambit's format."""

import re
from fractions import Fraction

import numpy as np
import pytest

from touche.rules.errors import InputError
from touche.sheets.matrices import MAX_SIDE, Matrix, read_game, read_matrix, write_matrix

PAYOFFS = [[0.5, -1, 2], [3, 0, -0.25]]
SECOND = [[1, 2, 3], [4, 0, 6]]
HEAD = 'NFG 1 R "A \\"toll\\" {gate}" { "Guard" "Carter" }\n'
NAMES = '{ { "up" "go \\"down\\"" }\n{ "a" "" "c, d" } }\n'
OUTCOMES = '{\n{ "" 1/2, 1 }\n{ "x" 3, 4 }\n{ "" -1 2 }\n{ "" 2,3 }\n{ "}" -.25, 6 }\n}\n'


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="game.txt"):
        path = tmp_path / name
        path.write_bytes(text.encode())
        return path

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "0.5 -1 2\n3 0 -0.25",
        "  0.5   -1 \t 2  \r\n\r\n  3\u00a00 -1/4\r\n",
        "0,5 -1 2\n3 0 -0,25",
        "up 0.5 -1 2\ndown 3 0 -0.25",
        "up\t0.5 -1 2\ndown\t3 0 -0.25",
        '     a  b  c\n"go up" 0.5 -1 2\ndown 3 0 -0.25',
        "What the carter pays, by choice\n\n0.5 -1 2\n3 0 -0.25\n\nFrom my own notes",
        "# shape 2 3\n5.0e-01 -1.0e+00 2.0e+00\n3.0e+00 0.0e+00 -2.5e-01",
        "Plan 1, 0.5, -1, 2\nPlan 2, 3, 0, -0.25",
        "Plan 1\t0.5\t-1\t2\nPlan 2\t3\t0\t-0.25",
        "A =\n\n    0.5000   -1.0000    2.0000\n    3.0000         0   -0.2500\n",
        str(PAYOFFS),
        str([tuple(row) for row in PAYOFFS]),
        str([list(row) for row in np.array(PAYOFFS)]),
        str([list(map(Fraction, row)) for row in PAYOFFS]),
        "\n".join(map(str, PAYOFFS)),
        str(np.array(PAYOFFS)),
        repr(np.array(PAYOFFS, dtype=np.float32)),
        np.array2string(np.array(PAYOFFS), max_line_width=12),
        "# mine [draft]\ngame = np.array([\n  [0.5, -1, 2],  # up\n  [3, 0, -0.25],\n])\n",
        "[0.5 -1 2;3 0 -0.25]",
        "% mine\nA = [0.5, -1, ...\n 2 % up\n 3, 0, -0.25];\n",
    ],
)
def test_one_matrix_typed_or_printed_in_many_ways(saved, text):
    assert read_matrix(saved(text)).payoffs.tolist() == PAYOFFS


@pytest.mark.parametrize(
    ("text", "name", "payoffs"),
    [
        ("1 200\n3 100", "game.txt", [[1, 200], [3, 100]]),
        ("1 200\n3 100", "game", [[1, 200], [3, 100]]),
        ("1 200\n3 100", "game.CSV", [[1200], [3100]]),
        ("1 200\t5\n3 100\t6", "game.tsv", [[1200, 5], [3100, 6]]),
        ("1 200;5\n3 100;6", "game.txt", [[1200, 5], [3100, 6]]),
        ("1 200,5\n3 100,6", "game.txt", [[1200, 5], [3100, 6]]),
        ("up 3 0,5\ndown 2 1,5", "game.txt", [[3, 0.5], [2, 1.5]]),
        ("Game 1\n\n1\t2\n3\t4\n\nsee page 4", "game.txt", [[1, 2], [3, 4]]),
        ("Plan 1\t3\nPlan 2\t4", "game.txt", [[3], [4]]),
        ("up, 1 200\ndown, 4", "game.txt", [[1200], [4]]),
        ("up 3\ndown 4", "game.txt", [[3], [4]]),
        ("[[1 200]\n [3 100]]", "game.csv", [[1, 200], [3, 100]]),
        ("[a],1,2\n[b],3,4", "game.csv", [[1, 2], [3, 4]]),
        (',"(2,0)","(1,1)"\n"(2,0)",0,1\n"(1,1)",-1,0', "blotto.csv", [[0, 1], [-1, 0]]),
    ],
)
def test_where_cells_are_split(saved, text, name, payoffs):
    assert read_matrix(saved(text, name)).payoffs.tolist() == payoffs


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (',a,b,c\nup,"0.5,1","-1,2","2,3"\ndown,"3,4","0,0","-0.25,6"', "game.csv"),
        (",a,b,c\nup,(1/2, 1),(-1, 2),(2, 3)\ndown,(3, 4),(0, 0),(-1/4, 6)", "game.csv"),
        ("0.5, 1;-1, 2;2, 3\n3, 4;0, 0;-0.25, 6", "game.csv"),
        ("(0,5; 1);(-1; 2);(2; 3)\n(3; 4);(0; 0);(-0,25; 6)", "game.csv"),
        ("a\tb\tc\nup\t0.5, 1\t\u22121, 2\t2, 3\ndown\t3, 4\t0, 0\t\u22120.25, 6", "game.txt"),
        ("0.5,1 -1,2 2,3\n3,4 0,0 -0.25,6", "game.txt"),
        ("up  0.5, 1   -1, 2   2, 3\ndown  3, 4   0, 0   -0.25, 6", "game.txt"),
        ("[[(0.5, 1), (-1, 2), (2, 3)], [(3, 4), (0, 0), (-0.25, 6)]]", "game.txt"),
        (HEAD + "{ 2 3 }\n1/2 1 3 4 -1 2 0 0 2 3 -2.5e-1 6", "game.nfg"),
        (HEAD + NAMES + '"A comment\nof 2 lines"\n.5 1 3 4\n-1 2 0 0\n2 3 -1/4 6\n', "game.txt"),
        (HEAD + NAMES + '""\n' + OUTCOMES + "1 2 3 0 4 5", "game.nfg"),
        (HEAD.replace(" R ", " D ") + "{2 3}" + OUTCOMES + "1 2 3 0 4 5", "game.NFG"),
    ],
)
def test_both_players_payoffs_in_one_file(saved, text, name):
    game = read_game(saved(text, name))
    assert (game.first.payoffs.tolist(), game.second.payoffs.tolist()) == (PAYOFFS, SECOND)
    with pytest.raises(InputError, match="read_game"):
        read_matrix(saved(text, name))


def test_gambit_labels(saved):
    game = read_game(saved(HEAD + NAMES + OUTCOMES + "1 2 3 0 4 5", "game.nfg"))
    assert (game.first.rows, game.first.columns) == (("up", 'go "down"'), ("a", "2", "c, d"))


def test_a_written_nfg_reads_back_equal(tmp_path):
    matrix = Matrix(np.array([[1 / 3, -1e-300, 0], [1.234, 1e22, 5]]), ("1", "2"), ("1", "2", "3"))
    write_matrix(matrix, tmp_path / "game.nfg")
    assert read_matrix(tmp_path / "game.nfg") == matrix


@pytest.mark.parametrize("text", ["3,3;0,5\n5,0;1,1", "3,3 0,5\n5,0 1,1", '"3,3","0,5"\n"5,0","1,1"'])
def test_cells_that_could_be_either(saved, text, caplog):
    assert read_game(saved(text), pairs=True).second.payoffs.tolist() == [[3, 5], [0, 1]]
    assert read_matrix(saved(text), pairs=False).payoffs.tolist() == [[3.3, 0.5], [5, 1.1]]
    assert caplog.text == ""
    assert read_matrix(saved(text)).payoffs.tolist() == [[3.3, 0.5], [5, 1.1]]
    assert "read as decimal marks" in caplog.text


@pytest.mark.parametrize("text", ["3,3;0,5\n5;1,1", "3,3;0,05\n5,0;1,1"])
def test_one_cell_that_is_no_pair_settles_it(saved, text):
    assert not read_game(saved(text)).could_be_pairs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n3", "line 2: 1 payoff(s)"),
        ("3 -1 x\n1 2 3\n4 5 6", "line 1: 'x'"),
        ("1O 2O\n3 4", "line 1: '1O'"),
        ("\n[[1, 2],\n [3]]", "line 3: 1 payoff(s), but line 2 has 2"),
        ("[[1, 2],\n [3, nan]]", "line 2: 'nan'"),
        ("[[1,, 2]]", "a payoff is missing"),
        ("[[1, 2], [3, 4]", "outside its rows"),
        ("[[[1, 2]], [[3, 4]]]", "outside its rows"),
        ("[]", "no payoffs"),
        ("[[]]", "0 payoff(s)"),
        (str(np.eye(40)), "NumPy left out"),
        (str(np.ones((600, 2))), "NumPy left out"),
        ("A =\n\n   1.0e+03 *\n\n 1.2 0.1\n 0.3 0.4", "line 3: '1.0e+03 *'"),
        ("  Columns 1 through 2\n\n 1 2\n\n  Columns 3 through 4\n\n 3 4", "line 1: 'Columns 1 through 2'"),
        ("[" + "1;" * (MAX_SIDE + 1) + "]", "more than 2,000 rows"),
        ("(1, 2) (3, 4)\n(5, 6) 7", "line 2: '7' is not a pair"),
        (',"(2,0)","(1,1)"\n"(2,0)",0,1\n"(1,1)",-1,1O\n"(0,2)",1,1', "line 3: '1O'"),
        ('NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 1 2 3', "3 player(s)"),
        ('NFG 2 R "" { "a" "b" } { 1 1 } 1 2', "has '1' where this has '2'"),
        (HEAD + "{ 2 2 }\n1 2 3", "line 3: the game needs 8 payoffs, two for each cell, but has 3"),
        (HEAD + "{ 1 1 }\n1 2 3", "but has 3"),
        (HEAD + "{ 1 1 }\n1\n1/0", "line 4: '1/0'"),
        (HEAD + "{ 0 1 }", "line 2: a Gambit .nfg file has a number of strategies"),
        (HEAD + '{ { } { "a" } }', "no strategies"),
        (HEAD + '{ { "a', "in double quotes"),
        (HEAD + "{ 2 99999999999 }", "more than 2,000 columns"),
        (HEAD + NAMES + OUTCOMES + "1 2 3 0 4 6", "outcome 6, which is not listed"),
        (HEAD + NAMES + OUTCOMES + "1 2 3 0 4 -1", "outcome -1, which is not listed"),
        (HEAD + NAMES + '{ { "" 1 } }', "line 4: a Gambit .nfg file has a payoff"),
        (HEAD + NAMES + "{", "where this one ends"),
    ],
    ids=lambda text: text[-24:],
)
def test_what_is_refused(saved, text, message):
    with pytest.raises(InputError, match=rf"game\.txt: .*{re.escape(message)}"):
        read_game(saved(text))
