"""docs/reference.md lists all that is public, and all that it lists is there."""

import pytest
from public_face import PAGE, TABLES, lost, refreshed

import touche.sheets
from touche.solver import Solution

pytestmark = pytest.mark.slow
LISTED = PAGE.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def actual():
    pytest.importorskip("stable_baselines3")
    return refreshed(LISTED)


def test_nothing_that_is_promised_is_gone(actual):
    assert lost(LISTED, actual) == []


def test_all_that_is_public_is_listed(actual):
    assert [title for title in TABLES if f"<!-- {title} -->\n|" not in LISTED] == []
    assert actual.splitlines() == LISTED.splitlines(), "To list it, run: python tests/support/public_face.py"


@pytest.mark.parametrize(
    ("old", "new", "gone"),
    [
        ("`--policy`, ", "", "touche solve: --policy"),
        ("`GET /api/choices`", "`GET /api/lists`", "GET /api/choices"),
        ("solve_matrix(payoffs)", "solve_matrix(table)", "touche.solver.solve_matrix: payoffs"),
    ],
)
def test_a_lost_flag_route_or_argument_is_noticed(old, new, gone):
    assert gone in lost(LISTED, LISTED.replace(old, new))


def test_a_lost_name_or_member_is_noticed(monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(touche.sheets, "__all__", ["load_duel", "load_rules"])
    assert "touche.sheets.load_sheet" in lost(LISTED, refreshed(LISTED))
    monkeypatch.delattr(Solution, "gap")
    with pytest.raises(AssertionError, match=r"Solution\.gap is gone"):
        refreshed(LISTED)
