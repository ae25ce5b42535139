import json
import re

import pytest
from commands import DUCHESS, MARSHAL, output, process, rules, saved
from noble_cases import CHARACTERS

from touche import grade
from touche.agents import Notes
from touche.rules.errors import InputError
from touche.sheets.style_files import load_style


@pytest.fixture
def seated():
    """The name of the NPC that `touche play flurry` seats with these flags."""
    return lambda *flags: re.search(r"is played by (.*)\.", output("play", "flurry", "--show", *flags))[1]


def test_styles_are_listed_with_their_tells(touche_home):
    (touche_home / "styles").mkdir()
    saved(touche_home / "styles", "Duke.toml", 'description = "Mine."')
    shown, listed = output("styles"), json.loads(output("styles", "--json"))
    assert {style["name"] for style in listed["styles"]} == {*CHARACTERS, "random", "duke"}
    assert "show-off (the default): Vain" in shown and "duke: Mine." in shown
    tells = [tell for style in listed["styles"] for tell in style["tells"]]
    assert len(tells) == 10 and all(f"Tell: {tell}" in shown and "{" not in tell for tell in tells)


def test_a_style_can_be_copied_changed_and_compared(tmp_path):
    text = output("styles", "Show off")
    assert load_style(saved(tmp_path, "show-off.toml", text)) == load_style("show-off")
    copy = saved(tmp_path, "show-off.toml", text.replace("0.85", "0.4"))
    both = json.loads(output("dial", "flurry", "--style", "show-off", "--style", copy, "--json"))["styles"]
    original, changed = (style["skills"][0]["floor"] for style in both.values())
    assert changed > original


def test_play_seats_a_noble(seated):
    assert seated() == "noble:skill=60,style=show-off"
    assert seated("--skill", "novice", "--style", "Berserker") == "noble:skill=0,style=berserker"
    assert seated("--npc", "noble:reads=true", "--skill", 35) == "noble:skill=35,style=show-off,reads=true"


@pytest.mark.parametrize(("variant", "typed"), [("duelist", "s\ns s\n"), ("flurry", "s\n")])
def test_a_whole_duel_against_the_noble(variant, typed):
    assert re.search("wins the duel|is a draw", output("play", variant, "--seed", 1, typed=typed * 99))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--npc reader --skill 5", "skill: reader has an unbounded memory, so it has no exact floor"),
        ("--npc noble:skill=5 --skill 6", "skill: it is given twice"),
        ("--player-wins 60% --skill 6", "Leave out --skill"),
        ("--player watchful", "--player: .*Add --player-wins"),
        ("--player-wins 60% --player watchfull", "Did you mean 'watchful'"),
        ("--player-wins 90%", r"(?s)out of reach: Captain wins from 50.0% to .*give \w+ \d di.*--skill 0"),
    ],
)
def test_wrong_flags_are_refused(seated, flags, message):
    with pytest.raises(InputError, match=message):
        seated(*flags.split())


@pytest.mark.slow
def test_play_and_dial_choose_the_same_skill_and_say_what_they_assume(seated):
    flags = "--player-wins", "70%", "--player", "watchful", "--style", "fencer"
    found = json.loads(output("dial", "flurry", *flags, "--json"))["styles"]["fencer"]["player_wins"]
    assert found["reached"] and found["wins"] == pytest.approx(0.7, abs=0.005)
    assert seated(*flags) == f"noble:skill={found['skill']},style=fencer"
    line = rf"At skill {found['skill']}, Captain wins .*This assumes a watchful player, who knows"
    assert re.search(line, output("dial", "flurry", *flags))
    assert re.search(line, process("play", "flurry", *flags).stderr)


def test_a_duel_for_touches_has_no_hit_points_to_change():
    shown = output("dial", "duelist", *rules("end=touches"), "--player-wins", "99%")
    assert "99% is out of reach" in shown and "Try --rule end=hp" in shown


def test_the_dials_table_and_plot(tmp_path):
    rows = json.loads(output("dial", "flurry", "--plot", tmp_path / "d.png", "--json"))["styles"]["show-off"]
    assert (tmp_path / "d.png").read_bytes().startswith(b"\x89PNG")
    row = next(row for row in rows["skills"] if row["skill"] == 40)
    assert row["floor"] == pytest.approx(grade("noble:skill=40", "flurry").floor, abs=1e-12)
    assert re.search(
        rf"competent +40 +{row['floor']:.3f} .* {row['wins']['casual']:.1%}", output("dial", "flurry")
    )


def test_the_dial_tells_of_a_jump_or_no_room():
    assert "no room to move" in output("dial", "flurry", "--style", "random")
    stalling = MARSHAL, DUCHESS, *rules("hit_needs_pass=true")
    assert "jumps past skill 80" in output("dial", "duelist", *stalling, "--style", "berserker")


def test_play_keeps_a_readers_memory(tmp_path):
    path, bouts = tmp_path / "garth, the bold.json", 0
    for seed in range(5):
        shown = output("play", "flurry", "--npc", f"reader:memory={path}", "--seed", seed, typed="s\n" * 50)
        bouts += shown.count("Your card")
        assert len(Notes.load(path)) == bouts
    assert f"Baron has noticed: Captain plays Strike every time ({bouts} of {bouts})." in shown


@pytest.mark.parametrize("text", ["", '{"format": 1, "games": [{"ga', '{"format": 2}', '{"name": "a sheet"}'])
def test_play_leaves_a_memory_that_it_cannot_read_unharmed(tmp_path, text):
    path = saved(tmp_path, "garth.json", text)
    with pytest.raises(InputError, match=r"memory: .*garth\.json: .*(delete it|Upgrade)"):
        output("play", "flurry", "--npc", f"reader:memory={path}", typed="s\ns\n")
    assert path.read_text(encoding="utf-8") == text


def test_grade_gives_a_readers_proven_bound():
    flags = "grade", "flurry", "--npc", "reader:risk=0.05", "--duels", 8
    found = json.loads(output(*flags, "--json"))
    assert found["assured"] == pytest.approx(0.45) and found["floor"] >= found["assured"]
    assert re.search(r"(?s)Floor: at most.*Floor: at least 0.4500 \(proven.*at most 5.00", output(*flags))
