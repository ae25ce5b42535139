import json
from fractions import Fraction

import pytest
from agent_cases import FORMS, Echo, Moody, WatchingEcho, sly
from commands import ROOT, output, rules, saved

from touche import InputError, grade, head_to_head, load_duel, make_agent, solve
from touche.agents.grading.matchup import rolled

DATA = ROOT / "tests" / "data"
REFERENCE = json.loads((DATA / "values.json").read_text(encoding="utf-8"))["duelist"]
# Of 46,656 rolls, how many give each lead from 0 up.
LEADS = (10260, 7260, 5568, 2911, 1515, 660, 211, 60, 12, 1)
each_seat = pytest.mark.parametrize("seat", "ab")


def sheet(name):
    return DATA / f"{name}.toml" if (DATA / f"{name}.toml").exists() else name


def report(*arguments):
    return json.loads(output("grade", *arguments, "--json"))


def score_of(agent, rival, duel, seat):
    pair = (agent, rival) if seat == "a" else (rival, agent)
    result = head_to_head(*pair, duel)
    assert result.exact and result.error == 0
    return result.score if seat == "a" else 1 - result.score


@pytest.mark.parametrize("case", [case for case in REFERENCE if "floor_of_random_b" in case])
def test_the_floor_of_random_matches_the_reference(case):
    a, b = sheet(case["a"]), sheet(case["b"])
    flags = rules(" ".join(f"{key}={value}" for key, value in case["rules"].items()))
    result = report("duelist", a, b, "--npc", "random", *flags)
    assert result["floor"] == pytest.approx(case["floor_of_random_b"], abs=1e-9)
    assert result["value"] == pytest.approx(1 - case["value"], abs=case["tolerance"])
    assert result["exploitability"] == result["value"] - result["floor"] and result["exact"]
    mirrored = grade("random", "duelist", b, a, case["rules"], seat="a")
    assert mirrored.floor == pytest.approx(case["floor_of_random_b"], abs=1e-9)


@each_seat
@pytest.mark.parametrize("form", FORMS)
def test_nash_gives_nothing_away(form, seat, tmp_path):
    result = grade("nash", FORMS[form](tmp_path), seat=seat)
    assert result.floor == pytest.approx(result.value, abs=1e-7) and result.exploitability < 1e-7


@pytest.mark.slow
@each_seat
@pytest.mark.parametrize("form", ["flurry", "spent", "margin", "duelist", "yield", "touches", "no guess"])
@pytest.mark.parametrize("agent", ["random", Moody])
def test_the_best_reply_earns_the_floor_and_the_leaks_add_up(agent, form, seat, tmp_path):
    duel = FORMS[form](tmp_path)
    result = grade(agent, duel, seat=seat)
    assert score_of(result.agent, result.best_reply, duel, seat) == pytest.approx(result.floor, abs=1e-10)
    assert all(score_of(result.agent, other, duel, seat) > result.floor - 1e-10 for other in ("nash", Moody))
    leaks = result.leaks(None)
    totals = [leak.total for leak in leaks]
    assert sum(totals) == pytest.approx(result.exploitability, abs=1e-8)
    assert totals == sorted(totals, reverse=True)
    assert result.leaks(3) == [leak for leak in leaks[:3] if leak.total > 1e-9]


def test_a_leak_is_where_the_agent_errs():
    def stubborn_once(view):
        return [1, 0, 0] if (view.hp, view.their_hp, view.lead) == (1, 1, 1) else [1 / 3] * 3

    (leak,) = grade(stubborn_once, "flurry").leaks()
    # One ahead, it takes the last bout 2 times in 3 with even play, and never against Deflect.
    assert (leak.view.position.hp, leak.view.lead, leak.cost) == ((1, 1), 1, pytest.approx(2 / 3))


def test_head_to_head_of_perfect_players_is_the_solution():
    found, solved = (
        head_to_head("nash", "nash", "duelist", "knight", "count"),
        solve("duelist", "knight", "count"),
    )
    for name in ("win", "draw", "loss", "length"):
        assert getattr(found, name) == pytest.approx(getattr(solved, name), abs=1e-12)


def floor_by_hand():
    """Echo's card is known in every bout, so it takes only those that it leads by three or more."""
    bout = Fraction(sum(LEADS[3:]), 46656 - LEADS[2])
    return float(bout**2 * (3 - 2 * bout))


@each_seat
def test_a_finite_memory_matches_a_hand_calculation(seat):
    result = grade(Echo, "flurry", seat=seat)
    assert result.exact and result.floor == pytest.approx(floor_by_hand(), abs=1e-12)


def test_two_memories_head_to_head_match_a_hand_calculation():
    class Ahead(Echo):
        """It beats Echo's opening Strike, and then the echo of its own last card."""

        def mix(self, view):
            return {view.choices[view.memory - 1]: 1}

        def remember(self, memory, reveal):
            return reveal.mine

    assert score_of(Echo, Ahead, load_duel("flurry"), "b") == pytest.approx(floor_by_hand(), abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["spent", "margin", "yield"])
def test_an_exact_floor_with_memory_matches_rolled_duels(form, tmp_path):
    result = grade(Moody, FORMS[form](tmp_path))
    sample = rolled(result.best_reply, result.agent, 2000, seed=1)
    assert 1 - sample.score == pytest.approx(result.floor, abs=4 * sample.error)


@each_seat
def test_an_unbounded_memory_is_sampled_and_bounded(seat):
    result = grade(WatchingEcho, "flurry", seat=seat, duels=300)
    score, error, duels = result.sample
    assert not result.exact and duels == 300 and result.leaks() == [] and "at most" in repr(result)
    assert score == pytest.approx(floor_by_hand(), abs=4 * error)
    assert floor_by_hand() < result.floor < score + 4 * error


def test_sampling_repeats_under_a_seed():
    first, again, other = (
        head_to_head("random", WatchingEcho, "flurry", duels=100, seed=n) for n in (1, 1, 2)
    )
    assert first == again != other and not first.exact and first.error > 0


def test_a_large_finite_memory_is_sampled_too():
    class Long(Echo):
        memories = 65

    assert not grade(Long, "flurry", duels=20).exact


def test_a_watcher_is_sampled_in_the_duelist(tmp_path):
    class Watching:
        mix = staticmethod(sly)

        def observe(self, view, reveal):
            pass

    duel = FORMS["yield"](tmp_path)
    exact, sampled = grade(sly, duel), grade(Watching, duel, duels=100)
    assert exact.floor <= sampled.floor < exact.value


def test_a_sampled_grade_is_marked_and_has_no_policy(tmp_path):
    command = "flurry", "--npc", "python:agent_cases.WatchingEcho", "--duels", 40
    result = report(*command)
    assert (result["exact"], result["floor_is"], result["duels"]) == (False, "an upper bound", 40)
    assert result["score"] < result["floor"] and "error" in result and "leaks" not in result
    assert "at most" in (text := output("grade", *command)) and "standard error" in text
    for flag in ("--policy", "--reply"):
        with pytest.raises(InputError, match="unbounded memory, so it has no policy file"):
            output("grade", *command, flag, tmp_path / "policy.csv")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(InputError, match="too large a memory"):
        make_agent("best-reply:to=python:agent_cases.WatchingEcho", load_duel("flurry"))


@each_seat
@pytest.mark.parametrize(
    ("duel", "npc"), [(("flurry",), "python:agent_cases.Echo"), (("duelist", "--hp", "4,5"), "random")]
)
def test_the_best_reply_is_an_agent_by_name_and_by_file(duel, npc, seat, tmp_path):
    command, file = (*duel, "--npc", npc, "--seat", seat), tmp_path / "reply.csv"
    floor = report(*command, "--reply", file)["floor"]
    for rival in (f"best-reply:to={npc}", f"table:path={file}"):
        met = report(*command, "--against", rival)["against"]
        assert met["exact"] and met["score"] == pytest.approx(floor, abs=1e-12)
        assert met["score"] == pytest.approx(met["win"] + met["draw"] / 2)


def test_the_best_reply_can_be_played():
    npc = "best-reply:to=python:agent_cases.Echo"
    flags = rules("card_bonus=20,20,20 bouts=5")
    text = output("play", "flurry", "--npc", npc, *flags, "--seed", 1, typed="s\nd\ng\n")
    assert "Captain 0, Baron 3" in text


def test_the_report_says_how_to_beat_it():
    text = output("grade", "flurry", "--npc", "python:agent_cases.Echo")
    assert "How to beat it: Captain opens with Deflect at a lead of -2 to " in text
    assert "Baron plays Strike; Captain plays Deflect." in text
    assert "nothing to exploit" in output("grade", "flurry", "--npc", "nash")


def test_the_json_says_how_to_beat_it():
    result = report("flurry", "--npc", "python:agent_cases.Echo", "--seat", "a", "--rule", "cards=spent")
    assert result["seat"] == "a" and result["reply_opening"]["0"] == {"deflect": 1}
    assert len(result["leaks"]) == 5
    later = next(leak for leak in result["leaks"] if leak["spent_a"])
    assert later["spent_a"][0] == "strike" and "strike" not in later["plays"]


def test_a_reply_that_stalls_is_reported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "meek.py", "def agent(view):\n    return {'parry/parry': 1}")
    text = output("grade", "duelist", sheet("page"), sheet("statue"), "--npc", "python:meek.agent")
    assert "best reply: 0.500000" in text and "100% of those duels never end" in text


@pytest.mark.parametrize("options", [{"seat": "c"}, {"duels": 1}, {"duels": "many"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(InputError, match=f"{next(iter(options))}: "):
        grade(WatchingEcho, "flurry", **options)


def test_one_file_cannot_hold_both_policies(tmp_path):
    with pytest.raises(InputError, match="both name it"):
        report("flurry", "--npc", "nash", "--policy", tmp_path / "x.csv", "--reply", tmp_path / "x.csv")
