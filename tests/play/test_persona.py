"""Short names and pronouns: how they are read, stored and told."""

import re
import tomllib
from random import Random

import pytest
from table_cases import Seated

from touche.play.narration import Narrator
from touche.rules.errors import InputError
from touche.sheets import load_duel, load_sheet
from touche.sheets.persona import read_pronouns
from touche.sheets.records import duel_record, read_duel_record, sheet_record
from touche.sheets.user_roster import add_to_roster, sheet_toml

FIGURES = {"hp": 12, "ac": 12, "bth": 3, "damage": "1d4"}
MIRA = {"name": "Mira of the Vale", **FIGURES}
VENN = {"name": "Ser Aldous Venn", **FIGURES}
HERS = {"short_name": "Mira", "pronouns": "She/Her"}
HIS = {"short_name": "Venn", "pronouns": "he"}


def story(variant, a, b):
    duel, lines = load_duel(variant, a, b), []
    for seed in range(12):
        narrator = Narrator(duel, None, seed)
        rounds = Seated(duel, None, seed=seed).finish(Random(seed)).rounds
        lines += [line for played in rounds for line in narrator.tell(played)]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("typed", "forms"),
    [
        ("She/Her", "she her her"),
        ("she/her/hers", "she her her"),
        ("(he / him)", "he him his"),
        ("they", "they them their"),
        ("he/they", "he him his"),
        ("it/its", "it it its"),
        ("xe/xem/xyr", "xe xem xyr"),
    ],
)
def test_pronouns_as_people_write_them(typed, forms):
    assert read_pronouns(typed) == tuple(forms.split())


@pytest.mark.parametrize("typed", ["xe/xem", "female", "/", 3])
def test_pronouns_that_cannot_be_used_are_refused(typed):
    with pytest.raises(InputError, match="pronouns: "):
        load_sheet({"pronouns": typed})


def test_they_are_stored_only_when_given():
    assert not HERS.keys() & sheet_record(load_sheet(MIRA)).keys()
    sheet = load_sheet(MIRA | HERS)
    assert tomllib.loads(sheet_toml(sheet)).items() >= HERS.items()
    assert load_sheet(add_to_roster(sheet)) == sheet != load_sheet(MIRA)
    duel = load_duel("duelist", sheet, VENN)
    assert read_duel_record(duel_record(duel)).a == sheet


@pytest.mark.parametrize("variant", ["duelist", "joust"])
def test_the_narration_uses_them(variant):
    told = story(variant, MIRA | HERS, VENN | HIS)
    assert not re.search(r"Vale|Aldous|[{}]", told)
    # A duelist's own pronoun comes straight after the name and a verb.
    assert re.search(r"Mira \w+ her\b", told) and re.search(r"Venn \w+ his\b", told)
    assert not re.search(r"Mira \w+ his\b|Venn \w+ her (lance|point|feet|chance|weight)", told)


def test_no_pronoun_is_guessed_and_like_short_names_are_not_used():
    told = story("duelist", MIRA | {"short_name": "venn"}, VENN | HIS)
    assert "Mira of the Vale" in told and "Ser Aldous Venn" in told
    assert re.search(r"\bhis\b", told) and not re.search(r"\b(her|Vale \w+ their)\b|[{}]", told)
