import json
import re
import textwrap

import pytest
from block_cases import BLOCKS, PAGES, REFUSED
from commands import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from sheet_cases import CARDS, DAMAGE, OLDER_GAMES, PLAYERS_SHEETS

from touche.rules.errors import InputError
from touche.sheets.importing import MAX_TEXT, Imported, pick_character, read_characters
from touche.sheets.importing.classes_and_weapons import BTH, bonus_to_hit
from touche.sheets.records import sheet_record

SAMPLES = ROOT / "tests" / "data" / "stat-blocks"
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def only(text, **options):
    return pick_character(read_characters(text, **options))


def summary(sheet):
    scores = " ".join(f"{key} {score}" for key, score in sheet.abilities._asdict().items() if score != 10)
    return f"{sheet.name}|{sheet.hp}|{sheet.ac}|{sheet.bth}|{sheet.damage}|{' '.join(sheet.primes)}|{scores}"


def short(value):
    return ascii(value)[:24]


@pytest.mark.parametrize("name", ["knight.txt", "rogue.txt", "monster.txt"])
@pytest.mark.parametrize("width", [12, 19, 31, 47, 500])
def test_the_samples_at_any_column_width(name, width):
    expected = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))[name]
    heading, _, body = (SAMPLES / name).read_text(encoding="utf-8").replace("-\n", "").partition("(")
    record = sheet_record(only(f"{heading}({textwrap.fill(body, width, break_long_words=False)}").sheet)
    assert {key: record[key] for key in expected} == expected


@pytest.mark.parametrize(("text", "expected", "note"), BLOCKS, ids=short)
def test_a_block(text, expected, note):
    sheet, assumed = only(text)
    assert summary(sheet) == expected
    assert note in "\n".join(assumed)


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=short)
def test_a_block_is_refused(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        only(text)


@pytest.mark.parametrize(("text", "expected"), PAGES, ids=short)
def test_a_page_with_several(text, expected):
    found = read_characters(text)
    assert [(one.name, one.sheet.hp if isinstance(one, Imported) else None) for one in found] == expected


def test_blocks_read_together_as_they_do_alone():
    bracketed = [case for case in BLOCKS if re.fullmatch(r"[^(]{1,30}\(.*\)", case[0], re.DOTALL)]
    found = read_characters("\n\n".join(text for text, _, _ in bracketed))
    assert [summary(one.sheet) for one in found] == [expected for _, expected, _ in bracketed]


def test_a_complete_block_assumes_nothing():
    text = "Al (HP 9, AC 12, BtH 2, PA str, Str 9, Dex 9, Con 9, Int 9, Wis 9, Cha 9, rapier 1d6)"
    assert only(text).assumed == ()


@pytest.mark.parametrize("form", ["for {} damage", "(damage {})", "[+4 to hit; {}]"])
@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        *(("d8", "1d8"), ("1D8 + 1", "1d8+1"), ("1d4−1", "1d4-1"), ("1d6+1d4", "1d6+1d4"), ("3", "3")),
        *(("1 point", "1"), ("1-8", "1d8"), ("1–8", "1d8"), ("2-12", "2d6"), ("2-7", "1d6+1")),
    ],
)
def test_every_spelling_of_damage(form, typed, dice):
    assert str(only(f"Al (HP 9, AC 12, Str 18, rapier {form.format(typed)})").sheet.damage) == dice


def test_the_table_of_bth():
    assert [bonus_to_hit(name, 10) for name in BTH] == [10, 9, 9, 9, 9, 9, 9, 5, 5, 3, 3, 3, 3]


def test_a_given_value_fills_a_gap_and_settles_a_doubt():
    sheet, assumed = only("Al (He has AC 13/17.)", given={"HP": "9", "ac": 13})
    assert (sheet.hp, sheet.ac) == (9, 13)
    assert not [note for note in assumed if note.startswith("ac")]


def test_picking():
    found = read_characters("Al (HP 1, AC 9) Alba (HP 2, AC 9) Old Bo (HP 3, AC 9) Bob (HD 1, AC 9)")
    assert [pick_character(found, pick).sheet.hp for pick in ("AL", "2", "old-bo", "lba")] == [1, 2, 3, 2]
    for pick, cause in ((None, "4 characters"), ("bo", "fits 2"), ("0", "fits none"), ("4", "Bob: hp")):
        with pytest.raises(InputError, match=cause):
            pick_character(found, pick)


def test_the_limits():
    assert len(read_characters("Al (HP 1, AC 9) " * 1000)) == 1000
    for text, cause in (("Al (HP 1, AC 9) " * 1001, "over 1,000"), ("a" * (MAX_TEXT + 1), "over 1 MB")):
        with pytest.raises(InputError, match=cause):
            read_characters(text)


OTHER_KINDS = [*PLAYERS_SHEETS, *DAMAGE, *OLDER_GAMES, *CARDS]
PIECES = sorted(
    {piece for case in (*BLOCKS, *REFUSED, *OTHER_KINDS) for piece in re.findall(r"\w+ ?|\W", case[0])}
)
scraps = st.lists(st.sampled_from(PIECES) | st.text(max_size=3) | st.integers().map(str), max_size=30).map(
    "".join
)


@quick
@given(
    st.sampled_from([case[0] for case in (*BLOCKS, *OTHER_KINDS)] + [""]),
    st.integers(0, 150),
    st.integers(0, 9),
    scraps,
)
@pytest.mark.slow
def test_any_text_gives_a_sheet_or_a_refusal(block, at, cut, scrap):
    try:
        found = read_characters(block[:at] + scrap + block[at + cut :])
    except InputError:
        return
    for one in found:
        assert "".join(one.assumed if isinstance(one, Imported) else one).isprintable()
