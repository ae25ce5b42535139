"""What the release stored goes on working once the games have more rule keys, and sheets more keys."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from added_keys import add_keys
from commands import ROOT, output
from table_cases import play, stored

from touche.play.store import database_path

SAMPLES = ROOT / "tests" / "data" / "formats"


def use_what_the_release_stored(folder):
    """Start again from the samples, and return all that a game master sees of them."""
    database_path().unlink(missing_ok=True)
    with closing(sqlite3.connect(database_path())) as database:
        database.executescript((SAMPLES / "duels-1.sql").read_text(encoding="utf-8"))
    notes = shutil.copy(SAMPLES / "notes-1.json", folder)
    seen = [output(*line.split()) for line in ("duels", "duels replay 1", "review 1", "rivals")]
    seen.append(output("resume", 2, typed="s\n"))
    seen.append(output("duels", "import", SAMPLES / "export-1.json"))

    spent = ["--rule", f"cards={stored(2).duel.rules.cards}"]
    # The rival has three rounds from the sample and one from the resumed duel. The notes have two of Flurry.
    seen.append(play("flurry", "garth", "karto", *spent, "--npc", "reader", "--rival"))
    assert len(stored(4).reader.notes.rounds(stored(4).duel)) == 4
    seen.append(play("flurry", "--npc", f"reader:memory={notes}"))
    assert len(stored(5).reader.notes.rounds(stored(5).duel)) == 2
    return seen


@pytest.mark.slow
def test_released_duels_rivals_and_notes_are_the_same_with_more_keys(tmp_path, monkeypatch):
    before = use_what_the_release_stored(tmp_path)
    add_keys(monkeypatch)
    assert use_what_the_release_stored(tmp_path) == before

    old, new = stored(2), stored(4)
    assert "fatigue" not in old.setup["rules"] and "luck" not in old.setup["a"]
    assert (old.duel.rules.fatigue, old.duel.a.luck) == (False, 0)
    assert (new.setup["rules"]["fatigue"], new.setup["a"]["luck"]) == (False, 0)
