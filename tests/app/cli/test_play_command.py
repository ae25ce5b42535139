import re

import pytest
from commands import DUCHESS, MARSHAL, STATUE, knight_with, move_table, output, rules

from touche.agents.seat import Seat
from touche.rules.dice import Damage
from touche.rules.errors import InputError
from touche.rules.words import damage_text

# Each prompt takes the first line that suits it, so one input serves scripts, guesses and spent cards.
SCRIPTS = "p\np p\ns\ns s\nt\ne t\n" * 200
CARDS = "s\ng\nd\n" * 100


def play(*arguments, typed, seed=1):
    npc = () if "--npc" in arguments else ("--npc", "nash")
    return output("play", *arguments, *npc, "--seed", seed, typed=typed)


@pytest.mark.parametrize("npc", ["nash", "random"])
@pytest.mark.parametrize(("variant", "typed"), [("duelist", SCRIPTS), ("flurry", CARDS)], ids=["d", "f"])
def test_a_seed_repeats_a_whole_duel(monkeypatch, variant, typed, npc):
    monkeypatch.setattr("secrets.randbelow", lambda _: 74748)
    first = output("play", variant, "--npc", npc, typed=typed)
    seed = int(re.search(r"--seed (\d+)", first)[1])
    assert re.search("wins the duel|is a draw", first.splitlines()[-1])
    assert play(variant, "--npc", npc, typed=typed, seed=seed) == first


def test_seeds_differ():
    assert len({play("flurry", typed=CARDS, seed=seed).partition("Bout 1")[2] for seed in range(5)}) == 5


def test_the_npcs_choice_does_not_depend_on_the_players():
    def script(typed, seed):
        return re.search(r"Baron wrote (\S+)\.", play("duelist", typed=typed, seed=seed))[1]

    def card(typed, seed):
        return re.search(r"(?:Baron's|Both play) (\w+)", play("flurry", typed=typed, seed=seed))[1]

    for chosen, mine in ((script, ("s s", "p t", "f e")), (card, "sgd")):
        by_seed = [{chosen(typed, seed) for typed in mine} for seed in range(6)]
        assert all(len(choices) == 1 for choices in by_seed)
        assert len(set.union(*by_seed)) > 1


@pytest.mark.parametrize("variant", ["duelist", "flurry"])
def test_the_npc_commits_before_the_player_is_asked(monkeypatch, variant):
    commit = Seat.commit
    monkeypatch.setattr(Seat, "commit", lambda *arguments: print("COMMITTED") or commit(*arguments))
    assert "COMMITTED" in play(variant, typed="").partition("Your ")[0]


def test_guesses_are_answered_truthfully():
    seen = set()
    for seed in range(30):
        shown = play("duelist", MARSHAL, DUCHESS, "--npc", "random", typed=SCRIPTS, seed=seed)
        for round_ in shown.split("\nRound ")[1:]:
            mine, theirs = re.search(r"Marshal wrote (\w+)/\w+, Duchess wrote (\w+)/", round_).groups()
            for holder, first in (("Marshal", theirs), ("Duchess", mine)):
                asked = re.search(rf"{holder} asks: is your first move (\w+)\? (Yes|No)", round_)
                assert bool(asked) == (f"{holder} holds the guess" in round_)
                if asked:
                    assert (asked[2] == "Yes") == (asked[1] == first)
                    seen.add((holder, asked[2]))
    assert len(seen) == 4


@pytest.mark.parametrize(("variant", "typed"), [("duelist", SCRIPTS), ("flurry", CARDS)], ids=["d", "f"])
def test_a_typo_or_help_asks_again_and_changes_nothing(variant, typed):
    def rolls(shown):
        return [line for line in shown.splitlines() if line.startswith("  ")]

    clumsy = play(variant, typed=typed.replace("\n", "\nxyz zy\n?\n\n"))
    assert "is not known" in clumsy
    assert rolls(clumsy) == rolls(play(variant, typed=typed))


def test_a_spent_card_is_refused():
    shown = play("flurry", *rules("cards=spent bouts=9"), typed="s\ns\ng\n")
    assert "\nStrike is spent. Play Grapple or Deflect." in shown
    assert "Your card (Deflect):" in shown


@pytest.mark.parametrize("typed", ["", "quit\ns s\n", "Q\ns s\n"])
def test_leaving(typed):
    assert play("duelist", typed=typed).endswith("You leave the duel: Captain 14 hp, Baron 14 hp.\n")


def added(terms):
    return sum(int(term.replace(" ", "")) for term in re.findall(r"(?:^|[+-] )\d+", terms))


@pytest.mark.parametrize(
    "house", ["", "hit=meet", "naturals=true", "counter_blocks=true", "hit_needs_pass=true guess=off"]
)
def test_the_duelists_arithmetic_adds_up(house):
    for seed in range(4):
        shown = play("duelist", "knight", "count", "--npc", "random", *rules(house), typed=SCRIPTS, seed=seed)
        checks = re.findall(r"d20 (.*) = (-?\d+), needs (.*?)(?: = (\d+))?: (passes|fails)(.*)\.", shown)
        assert len(checks) == shown.count("d20 ") > 0
        for terms, total, needs, needed, verdict, natural in checks:
            assert added(terms) == int(total)
            assert added(needs) == int(needed or needs)
            passes = natural.endswith("20") if natural else int(total) >= added(needs)
            assert (verdict == "passes") == passes
        for total, ac, verdict, natural in re.findall(r"(-?\d+) against AC (\d+): a (hit|miss)( on)?", shown):
            assert natural or (verdict == "hit") == (int(total) + (house == "hit=meet") > int(ac))
        hp, attacker = {"Knight": 12, "Count": 12}, None
        for line in shown.splitlines():
            if found := re.match(r"  (\w+)'s", line):
                attacker = found[1]
            elif found := re.search(r"a hit.*, (.*) = (\d+) damage", line):
                assert added(found[1]) == int(found[2])
                hp["Count" if attacker == "Knight" else "Knight"] -= int(found[2])
            elif found := re.search(r"Knight (\d+) hp, Count (\d+) hp", line):
                assert [int(found[1]), int(found[2])] == [max(left, 0) for left in hp.values()]
        standing = [name for name, left in hp.items() if left > 0]
        assert shown.endswith(f"{standing[0]} wins the duel.\n" if standing else "a draw.\n")


def test_flurrys_arithmetic_adds_up():
    bouts = play("flurry", *rules("bouts=41 damage=margin card_bonus=3,2,2"), typed=CARDS).split("\nBout ")[
        1:
    ]
    assert len(bouts) >= 21
    for bout in bouts:
        hits = {}
        for name, faces, scored, gift in re.findall(r"(\w+) rolls (.*): (\d+) hits?(?: \+ (\d+))?", bout):
            assert int(scored) == sum((face != "1") + (face == "6") for face in faces.split(", "))
            hits[name] = int(scored) + int(gift or 0)
        if found := re.search(r"(\w+)'s (\w+) beats .*: (\d+) \+ (\d+) = (\d+)", bout):
            bonus = 3 if found[2] == "Strike" else 2
            assert list(map(int, found.groups()[2:])) == [hits[found[1]], bonus, hits[found[1]] + bonus]
            hits[found[1]] += bonus
        low, high = sorted(hits.values())
        taken = f"{max(hits, key=hits.get)} takes the bout {high} to {low}: {high - low} damage."
        assert (taken if high > low else f"tied at {low}") in bout


@pytest.mark.parametrize(
    ("damage", "dice", "shown"),
    [
        (Damage((5,), 0), "1d6", "5 damage (1d6)"),
        (Damage((), 3), "3", "3 damage"),
        (Damage((4, -1), 2), "1d6-1d4+2", "4 - 1 + 2 = 5 damage (1d6-1d4+2)"),
        (Damage((1,), -2), "1d4-2", "1 - 2 = -1, raised to 1 damage (1d4-2)"),
    ],
)
def test_damage_is_shown_with_its_dice(damage, dice, shown):
    assert damage_text(damage, dice) == shown


def test_endings(tmp_path):
    timid = play("duelist", knight_with(tmp_path, "yield_at = 11"), typed="f\nf f\n" * 50)
    assert timid.endswith("Knight yields. Baron wins the duel.\n")
    touches = play("duelist", *rules("end=touches"), typed="f\nf f\n" * 50)
    assert "Captain 0 touches left, Baron 1 touch left." in touches
    assert "damage" not in touches
    coup = play("flurry", *rules("damage=coup"), typed=CARDS, seed=3)
    assert re.search(r"(\w+) wins the duel\. (?!\1)\w+ is helpless", coup)


def test_a_duel_in_which_nobody_can_be_hit_is_drawn_at_once():
    assert play("duelist", STATUE, STATUE, typed=SCRIPTS).endswith("would never end: it is a draw.\n")
    assert "No duel is saved" in output("duels")


@pytest.mark.parametrize("count", [2, 8])
def test_a_designers_moves_can_be_played(tmp_path, count):
    shown = play("duelist", "--rules", move_table(tmp_path, count), typed="o\noverhead cut low cut\n" * 50)
    assert "Captain wrote Overhead cut/Low cut" in shown
    assert re.search("wins the duel|is a draw", shown.splitlines()[-1])


def test_an_unknown_npc_is_refused():
    with pytest.raises(InputError, match="Did you mean 'nash'"):
        play("duelist", "--npc", "nsh", typed="")
