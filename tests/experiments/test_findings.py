import re

import pytest
from commands import ROOT

import touche
from touche.experiments.findings.__main__ import write_findings
from touche.experiments.findings.house_rules import betters
from touche.experiments.findings.openings import Faces, given_away
from touche.experiments.findings.page import at_levels
from touche.experiments.findings.survey import Survey, preset

SMALL = Survey(
    pairs=1,
    hp=2,
    levels=(1, 9),
    few_levels=(1, 9),
    low_levels=(1, 2),
    duelist_levers=(),
    dice=((4, 3),),
    most_bonus=1,
    dispositions=(2,),
)
PUBLISHED = (ROOT / "docs" / "explanation" / "findings.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_findings_are_computed(tmp_path):
    write_findings(tmp_path, SMALL)
    written = (tmp_path / "explanation" / "findings.md").read_text(encoding="utf-8")
    # The published page's links are checked with the rest of the manual.
    assert re.findall(r"\]\((.*?)\)", written) == re.findall(r"\]\((.*?)\)", PUBLISHED)
    page = " ".join(written.split())
    assert "**19.7 points:** four dice against three" in page
    assert "The cards can change the result in 77% of bouts" in page
    assert "Most rounds need a mix at BtH 9.**" in page
    assert re.search(r"Dead for every duelist: Parry[^.;]* at BtH 1\b", page)
    assert re.findall("^#.*", written, re.MULTILINE) == re.findall("^#.*", PUBLISHED, re.MULTILINE)
    assert {path.name for path in (tmp_path / "images").iterdir()} == {*re.findall(r"images/(.*)\)", written)}
    # What rests on no survey is the same on the published page, unless that is out of date.
    for part in (r"\n## Flurry.*?\n## ", r"### In Flurry.*?### ", r"\n## The joust.*"):
        assert re.findall(part, written, re.DOTALL)[0] in PUBLISHED


@pytest.mark.parametrize("variant", ["flurry", "duelist"])
def test_the_published_search_is_of_todays_preset(variant):
    assert f"**`{preset(variant)}`, the `mind-game` preset.**" in PUBLISHED


def test_a_rule_of_thumb_is_graded_as_it_reads():
    duel = touche.load_duel("duelist", "garth", "karto", "mind-game", hp=(3, 3))
    mixes = {
        "a": {"strike/strike": 3 / 6, "thrust/strike": 1 / 6, "parry/strike": 2 / 6},
        "b": {"thrust/thrust": 3 / 6, "strike/thrust": 1 / 6, "evade/thrust": 2 / 6},
    }
    losses = [touche.grade(lambda _, s=seat: mixes[s], duel, seat=seat).exploitability for seat in mixes]
    assert given_away(Faces(3, 1, 2, 0), duel) == pytest.approx(sum(losses) / 2)


def test_better_means_no_worse_in_anything():
    assert betters((0.6, 0.099), (0.5, 0.1))
    assert not betters((0.9, 0.05), (0.5, 0.1))
    assert not betters((0.501, 0.1), (0.5, 0.1))


@pytest.mark.parametrize(
    ("some", "words"),
    [([], "at no BtH tried"), ([0, 2], "up to BtH 2"), ([4, 6], "from BtH 4 up"), ([0, 6], "at BtH 0 and 6")],
)
def test_levels_in_words(some, words):
    assert at_levels(some, (0, 2, 4, 6)) == words
