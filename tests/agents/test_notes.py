"""A reader's memory, and what it notices."""

import json
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from commands import saved
from noble_cases import duel_of

from touche import load_duel, make_agent
from touche.agents import Notes, Reveal, View
from touche.agents.grading.matchup import roll_duel
from touche.agents.reading.notes import MOST_ROUNDS, Seen
from touche.agents.reading.noticing import notice
from touche.rules.errors import InputError


def experienced(duel, player, duels):
    reader, player = make_agent("reader", duel), make_agent(player, duel, "a")
    for seed in range(duels):
        roll_duel(player, reader, seed)
    reader.new_duel()
    return reader


@pytest.mark.slow
@pytest.mark.parametrize("name", ["flurry", "spent", "touches"])
def test_a_restored_reader_plays_as_the_saved_one(tmp_path, name):
    duel, path = duel_of(name), tmp_path / "garth.json"
    reader, view = experienced(duel, "noble:skill=0,style=fencer", 10), View(duel, 1, duel.start)
    reader.notes.save(path)
    restored = make_agent(f"reader:memory={path}", duel)
    assert restored.mix(view) == pytest.approx(reader.mix(view), abs=1e-12)
    assert restored.mix(view) != pytest.approx(make_agent("reader", duel).mix(view), abs=0.05)
    assert restored.noticed() == reader.noticed()


def test_notes_are_bounded_and_kept_apart_for_each_game():
    notes = Notes()
    for number in range(MOST_ROUNDS + 50):
        notes.add(duel_of("flurry"), Seen(0, 0, False, False, False, False, number / 2000))
    notes.add(duel_of("spent"), Seen(np.int64(1), np.int64(2), np.True_, np.False_, True, np.False_, 0.5))
    notes = Notes.restore(json.loads(json.dumps(notes.state())))
    assert [len(notes.rounds(duel_of(name))) for name in ("one bout", "spent", "duelist")] == [
        MOST_ROUNDS,
        1,
        0,
    ]
    assert notes.rounds(duel_of("flurry"))[0].expected == 50 / 2000


def test_a_fresh_copy_does_not_share_its_notes():
    duel = duel_of("flurry")
    reader = make_agent("reader", duel)
    reader.fresh().observe(View(duel, 1, duel.start), Reveal(0, 0, False, False))
    assert len(reader.notes) == 0


@pytest.mark.parametrize(
    "rounds",
    [
        "3",
        "[[0, 1]]",
        "[[0, 3, 0, 0, 0, 0, 0.5]]",
        "[[0, 1, 0, 0, 0, 0, NaN]]",
        "[null]",
        "[[0,0,[],0,0,0,0]]",
    ],
)
def test_damaged_rounds_are_refused(tmp_path, rounds):
    game = f'{{"game": "flurry", "moves": ["strike", "grapple", "deflect"], "rounds": {rounds}}}'
    with pytest.raises(InputError, match=r"m\.json: games: number 1.*is damaged. Restore"):
        Notes.load(saved(tmp_path, "m.json", f'{{"format": 1, "games": [{game}]}}'))


def test_a_memory_that_could_not_be_saved_is_refused_before_the_duel(tmp_path):
    with pytest.raises(InputError, match=r"memory: .*there is no folder"):
        make_agent(f"reader:memory={tmp_path / 'gone' / 'm.json'}", duel_of("flurry"))


class SoreLoser:
    """It changes card after a loss, and otherwise plays evenly."""

    memories = 4

    def mix(self, view):
        return [(card + 1 != view.memory) / (2 if view.memory else 3) for card in range(3)]

    def remember(self, memory, reveal):
        return reveal.mine + 1 if reveal.taken else 0


def test_what_it_notices_is_true():
    reader = experienced(load_duel("flurry", "garth", "karto", {"bouts": 21}), SoreLoser, 6)
    rounds = reader.notes.rounds(reader.duel)
    losses = sum(last.dealt and not seen.opening for last, seen in pairwise(rounds))
    assert reader.noticed()[0] == f"after a loss, Garth changes card every time ({losses} of {losses})"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "style", "words"),
    [
        ("flurry", "trickster", "plays what beats the foe's last card"),
        ("duelist", "show-off", "after a win, Captain repeats the first move"),
        ("duelist", "creature-of-habit", "when hurt, Captain repeats the first move"),
    ],
)
def test_it_notices_a_styles_tell(name, style, words):
    assert words in " ".join(experienced(duel_of(name), f"noble:skill=0,style={style}", 200).noticed())


@pytest.mark.parametrize("name", ["flurry", "spent", "duelist"])
def test_it_notices_nothing_in_random_play(name):
    duel, rng = duel_of(name), Random(0)

    def choices(count):
        if name == "spent":
            return [card for _ in range(count // 3) for card in rng.sample(range(3), 3)]
        return rng.choices(range(len(duel.choices)), k=count)

    for count in (12, 30, 90, 300) * 5:
        rounds = [
            Seen(mine, theirs, (won := rng.random() < 0.5), not won, n % 6 == 0, n % 6 > 3, 0.3)
            for n, (mine, theirs) in enumerate(zip(choices(count), choices(count), strict=True))
        ]
        assert notice(duel, rounds) == []
