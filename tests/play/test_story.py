"""A duel as a story: its variety, its truth, its stakes, and what a rival remembers."""

import json
import re
from collections import Counter
from functools import cache
from random import Random

import pytest
from commands import output
from table_cases import UNDO, Seated, play, small, stored

from touche import load_duel
from touche.play.narration import Narrator
from touche.play.phrasebook import lists_for
from touche.play.rivals import noticed_by, rivalry_of
from touche.play.service import DuelService
from touche.play.store import Store
from touche.play.story import opening, passages
from touche.rules.errors import InputError
from touche.sheets.style_files import load_style

GAMES = {
    "flurry": small("flurry"),
    "duelist": small("duelist", hp=8, damage="1d6"),
    "joust": small("joust"),
    "conflict": load_duel("conflict"),
}
STYLES = ["berserker", "creature-of-habit", "fencer", "show-off", "trickster", "random"]
each_game = pytest.mark.parametrize("game", GAMES)


@cache
def ten_duels(game):
    return [Seated(GAMES[game], None, seed=seed).finish(Random(seed)) for seed in range(10)]


def paragraphs(playthrough, style, seed, **options):
    narrator = Narrator(playthrough.duel, style and load_style(style), seed, **options)
    return [*narrator.opening, *(line for entry in playthrough.story for line in narrator.tell(entry))]


def sentences(duel, lines):
    """The different sentences, with names, moves and numbers set aside."""
    moves = {move.replace("-", " ") for slot in duel.slots for move in slot.names}
    names = "|".join(map(re.escape, sorted({*duel.names, *moves}, key=len, reverse=True)))
    text = re.sub(rf"\b({names}|\d+)\b", "X", " ".join(lines), flags=re.IGNORECASE)
    return set(re.split(r'(?<=[.!?]) |(?<=[.!?]") ', text))


def told_from(scene, name, text, **fields):
    """Whether a text has a line of this list. Fields that are not given may be anything."""
    patterns = (
        re.sub(r"\\{(\w+)\\}", lambda found: fields.get(found[1], "[^.;]+"), re.escape(line))
        for line in lists_for(scene, None)[name]
    )
    return any(re.search(pattern, text) for pattern in patterns)


def whole(sitting):
    return [*opening(sitting), *(line for passage in passages(sitting) for line in passage.narration)]


@each_game
@pytest.mark.parametrize("style", STYLES)
def test_ten_duels_have_150_sentences_and_none_in_over_three(game, style):
    duels = Counter()
    for seed, playthrough in enumerate(ten_duels(game)):
        lines = paragraphs(playthrough, style, seed)
        assert lines == paragraphs(playthrough, style, seed)
        assert not re.search(r"[{}<>]", "".join(lines))
        duels.update(sentences(playthrough.duel, lines))
    assert len(duels) >= 150 and max(duels.values()) <= 3


def test_no_two_styles_say_the_same():
    voices = [lists_for("common", style) for style in STYLES]
    moments = [
        f"say_{moment}" for moment in ("challenge", "hits", "is_hit", "misses", "wins", "loses", "draw")
    ]
    said = [line for voice in voices for moment in moments for line in voice[moment]]
    assert len(said) == len(set(said))


@each_game
def test_both_sides_are_told_and_the_end_names_the_winner(game):
    duel = GAMES[game]
    scene, scoring = duel.words.scene, {"lands", "ripostes", "turns", "overwhelms", "unhelms", "unhorses"}
    for seed, playthrough in enumerate(ten_duels(game)):
        _, _, *rounds = paragraphs(playthrough, None, seed, stakes="a mill")
        for played, text in zip(playthrough.rounds, rounds, strict=True):
            by_exchange = [duel.words.deeds(played.round, each) for each in played.round.exchanges]
            scored = [any(deeds[side].kind in scoring for deeds in by_exchange) for side in (0, 1)]
            kind = duel.words.moment(played.round).kind
            assert scored == [kind in ("is_hit", "both_hit"), kind in ("hits", "both_hit")]
            for side, name in enumerate(duel.names):
                assert name in text
                for deed in (deeds[side] for deeds in by_exchange if deeds[side].kind in scoring):
                    lists = {deed.kind, "lands_hard"} & set(lists_for(scene, None))
                    assert any(told_from(scene, each, text, who=name, move=deed.move) for each in lists)
            assert ("a mill" in text) == (played is playthrough.rounds[-1])
        if playthrough.score == 0.5:
            assert told_from(scene, "stakes_open", rounds[-1])
        else:
            who, other = duel.names[playthrough.winner], duel.names[1 - playthrough.winner]
            assert told_from(scene, "stakes_won", rounds[-1], who=who, other=other)


def test_a_comeback_is_told_as_one():
    seated = Seated(small("flurry", {"bouts": 7}), None, typed=[0, 1])
    for winner in "baaaa":
        seated.type(*(["666", "111"] if winner == "a" else ["111", "666"]), "s", "s")
    told = passages(seated.sitting)
    for place, name, who in (
        (0, "first", "Bob"),
        (1, "level", "Ann"),
        (2, "turn", "Ann"),
        (4, "comeback", "Ann"),
    ):
        other = {"Ann": "Bob", "Bob": "Ann"}[who]
        assert told_from("blades", name, told[place].narration[0], who=who, other=other)
    assert "  No card can change who takes this bout." in told[0].before


def test_nothing_is_said_of_the_cards_when_they_matter():
    seated = Seated(small("flurry"), None, typed=[0, 1])
    seated.type("333", "333", "s", "s")
    assert "No card" not in " ".join(passages(seated.sitting)[0].lines)


def test_stakes_are_told_saved_and_exported(tmp_path):
    stakes = "the {who} <crowd> mill"
    assert play("flurry", "--stakes", stakes, typed="yield a\n").count(f": {stakes}.") == 2
    output("duels", "export", 1, tmp_path / "duel.json")
    output("duels", "import", tmp_path / "duel.json")
    assert stored(2).setup["stakes"] == stakes
    assert output("duels", "replay", 2) == output("duels", "replay", 1)
    with pytest.raises(InputError, match=r"stakes: .* Use 1 to 200"):
        Seated(GAMES["joust"], stakes="x" * 201)


def test_a_game_masters_lines_are_told_in_every_game():
    lines = {"challenge": "{name} yawns at {foe}.", "wins": "Won.", "loses": "Lost.", "draw": "Drawn."}
    for playthrough in ten_duels("joust"):
        told = paragraphs(playthrough, {"lines": lines}, 1)
        assert told[1].startswith("Bob yawns at Ann.")
        assert {0: "Won.", 0.5: "Drawn.", 1: "Lost."}[playthrough.score] in told[-1]
    with pytest.raises(InputError, match=r"lines: unknown key 'chalenge'\. Did you mean 'challenge'"):
        load_style({"lines": {"chalenge": "Ha!"}})


def test_a_rival_keeps_the_record_and_does_not_repeat_last_week():
    service, duel, last, winners = DuelService(Store(None)), small("flurry", {"bouts": 5}), [], []
    for _ in range(5):
        seated = Seated(duel, "noble:style=fencer", service=service, seed=7, rival=True)
        while seated.playthrough.score is None:
            seated.type("s")
        told = whole(seated.sitting)
        assert not sentences(duel, told) & sentences(duel, last)
        quotes = [set(re.findall(r'"([^"]+)[.,]"', " ".join(each))) for each in (told, last)]
        assert quotes[0] and not quotes[0] & quotes[1]
        for side, name in enumerate(duel.names):
            assert bool(re.search(rf"{winners.count(side)} wins? to {name}", told[0])) == (side in winners)
        winners.append(seated.playthrough.winner)
        last = told
    assert told_from("common", "say_hint", told[1]) and "Strike" not in told[1]
    assert whole(service.open(5)) == told

    seated.do(UNDO)
    record = rivalry_of(service.store, duel)
    assert (record.meetings, record.won + record.lost, record.last) == (5, 4, "unfinished")
    seated.type("yield a")
    assert rivalry_of(service.store, duel).last == "won"


def test_notes_without_a_result_count_as_a_meeting(monkeypatch):
    seated = Seated(GAMES["flurry"], "noble", rival=True)
    seated.finish(Random(1))
    (text,) = seated.service.store.sightings("Bob", "Ann")
    older = {key: value for key, value in json.loads(text).items() if key not in ("result", "heard")}
    monkeypatch.setattr(seated.service.store, "sightings", lambda *_: [json.dumps(older)])
    again = Seated(GAMES["flurry"], "noble", service=seated.service, rival=True)
    assert "once" in opening(again.sitting)[0] and " win" not in opening(again.sitting)[0].partition(".")[0]


@pytest.mark.parametrize(("card", "is_told"), [("grapple", True), ("deflect", False)])
def test_the_game_master_is_told_if_the_answer_is_what_a_rival_plays_anyway(card, is_told, tmp_path):
    style = tmp_path / "striker.toml"
    style.write_text('[[habits]]\nplay = "strike"\nchance = 1', encoding="utf-8")
    seated = Seated(small("flurry", {"bouts": 25}), f"noble:skill=0,style={style}", rival=True)
    seated.type(*[card] * 12)
    assert ("plays anyway" in noticed_by(seated.sitting.reader, seated.playthrough)[0]) == is_told
