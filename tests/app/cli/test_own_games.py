"""A designer's game in the commands, in what they store, and on the page."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest
from commands import ROOT, output, process, saved
from web_cases import ask, in_process, refusal, send

from touche.envs import parallel_env
from touche.rules.errors import InputError

pytestmark = pytest.mark.slow

TELLS = (ROOT / "tests" / "data" / "games" / "tells.py").read_text(encoding="utf-8")
TYPED = "high\nhigh/low\n" * 40


def marking_game():
    """A game that leaves a mark here whenever it is run, even by a worker that began in another folder."""
    return TELLS + f"\nopen({str(Path.cwd() / 'was run')!r}, 'w').close()\n"


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my games").mkdir()
    return saved(tmp_path / "my games", "my tells.py", marking_game())


def was_run():
    found = Path("was run").exists()
    Path("was run").unlink(missing_ok=True)
    return found


def test_check_passes_a_sound_game_and_fails_a_faulty_one(game):
    assert json.loads(output("games", "check", game, "--json"))["passed"]
    assert "touches" in output("games", "show", game)
    for addition, said in {
        "class Words(Words):\n        def standing(self, position): return 1 / 0": "standing at Position",
        "def barred(self, at, side, choice): return None if self.rules.touches < 5 else [][0]": "IndexError",
        "def fast_odds(self): return derive_odds(Wrong(self.a, self.b))": "odds are not those of play",
    }.items():
        text = TELLS.replace("    def guesser", f"    {addition}\n\n    def guesser")
        wrong = "Wrong = find_game('wrong.py')\nfrom touche.rules.odds.deriving import derive_odds\n"
        saved(Path(), "wrong.py", TELLS.replace("position.hp_b - 1", "position.hp_b - 2"))
        game.write_text(f"from touche.games import Words, find_game\n{wrong}{text}", encoding="utf-8")
        with pytest.raises(InputError, match=said):
            output("games", "check", game)


def test_a_player_is_told_what_the_opening_dice_gave():
    told = output("play", ROOT / "tests" / "data" / "games" / "trolls.py", "--seed", 1, typed="quit\n")
    assert "Grub's weather: 1.\n  Weather: fog." in told


def test_hit_points_that_can_rise_are_still_set_by_their_flag():
    told = output("solve", ROOT / "tests" / "data" / "games" / "trolls.py", "--hp", "2,1")
    assert "Grub's hp: 2; Mog's hp: 1" in told


def test_a_saved_duel_outlives_its_file(game, touche_home):
    output("play", game, "--seed", 1, "--rival", typed=TYPED)
    told = output("duels", "replay", 1)
    game.unlink()
    assert process("duels", "replay", 1).stdout == told

    shutil.rmtree(touche_home / "kept-games")
    lost = process("duels", "replay", 1)
    assert lost.returncode == 2 and "duel 1: it is of a designer's game, 'my-tells'" in lost.stderr
    assert "file is missing" in process("duels").stdout and process("rivals").returncode == 0


def test_an_imported_log_runs_nothing_unless_asked(game, tmp_path):
    output("play", game, "--seed", 1, typed=TYPED)
    output("duels", "export", 1, "duel.json")
    assert was_run() and "my games" not in Path("duel.json").read_text(encoding="utf-8")
    elsewhere = {"TOUCHE_HOME": str(tmp_path / "another home")}
    refused = process("duels", "import", "duel.json", **elsewhere)
    assert refused.returncode == 2 and "--game FILE.py" in refused.stderr and not was_run()
    assert process("duels", "import", "duel.json", "--game", game, **elsewhere).returncode == 0 and was_run()

    log = json.loads(Path("duel.json").read_text(encoding="utf-8"))
    other = str(saved(tmp_path, "other.py", marking_game() + "# Another."))
    del log["setup"]["fingerprint"]
    for change in ({"variant": other}, {"variant": other, "fingerprint": "0" * 64}, {"fingerprint": other}):
        saved(tmp_path, "duel.json", json.dumps(log | {"setup": log["setup"] | change}))
        with pytest.raises(InputError):
            output("duels", "import", "duel.json")
        assert not was_run()


def test_a_study_in_workers_and_after_a_change(game):
    study = "study", game, "--vary", "touches=1..4", "--no-plots", "--jobs", 2, "--json"
    rows = json.loads(output(*study))["results"]
    assert [row["touches"] for row in rows if "error" not in row] == [1, 2, 3, 4]
    game.write_text(TELLS, encoding="utf-8")
    with pytest.raises(InputError, match="before it was changed"):
        output(*study)


def test_a_scripts_own_class_reaches_the_workers(game):
    script = TELLS + (
        "import touche\n"
        "from touche.experiments.study.plan import plan_study\n"
        "from touche.experiments.study.running import run_points\n"
        "plan = plan_study(touche.load_duel(Tells), [('touches', '1..2')])\n"
        "print([round(row['value'], 6) for rows in run_points(plan, [0, 1], 2, 2, None) for row in rows])\n"
    )
    ran = subprocess.run([sys.executable, saved(Path(), "script.py", script)], capture_output=True, text=True)
    assert ran.stdout.strip() == "[0.5, 0.5]", ran.stderr


def test_a_studys_file_runs_no_game_unless_asked(game):
    saved(Path(), "plan.toml", f"variant = '{game}'\n[vary]\ntouches = '1..2'\n")
    with pytest.raises(InputError, match="--game"):
        output("study", "plan.toml")
    assert not was_run()
    assert "touches" in output("study", "plan.toml", "--game", game, "--no-plots")


def test_training_goes_on_only_with_the_same_file(game):
    pytest.importorskip("stable_baselines3")
    output("train", game, "--steps", 2000, "--intervals", 1, "--width", 8, "--out", "run")
    assert json.loads(output("grade", game, "--npc", "ppo:path=run", "--json"))["exact"]
    game.write_text(TELLS, encoding="utf-8")
    with pytest.raises(InputError, match="has changed since"):
        output("train", game, "--out", "run", "--resume")


def test_the_environments_take_a_path(game):
    keywords = {"variant": str(game), "rules": {"touches": 2}}
    assert gymnasium.make("touche/Game-v0", **keywords).reset(seed=0)[0].ndim == 1
    assert len(gymnasium.make_vec("touche/Game-v0", 3, **keywords).reset(seed=0)[0]) == 3
    assert len(parallel_env(game).reset(seed=0)[0]) == 2


def test_the_page_offers_the_folder_and_takes_no_path(game, touche_home):
    folder = touche_home / "games"
    folder.mkdir()
    saved(folder, "a broken one.py", "class (")
    saved(folder, "no start.py", TELLS.replace("self.rules.touches)", "self.rules.none)"))
    saved(folder, "tells.py", TELLS)
    assert "tells" in output("games")
    with in_process() as client:
        offered = ask(client, "/api/choices")
        assert offered["games"][-1]["variant"] == "tells" and len(offered["game_problems"]) == 2
        for name in (str(game), "my games/my tells.py", "../../my games/my tells", "tells.py"):
            assert send(client, "/api/odds", {"variant": name}).status_code == 422
        assert not was_run()
        assert "not valid Python" in refusal(send(client, "/api/odds", {"variant": "a-broken-one"}), 422)

        even = ask(client, "/api/odds", {"variant": "tells"})["value"]
        saved(folder, "tells.py", TELLS.replace("position.hp_b - 1", "position.hp_b - 2"))
        assert ask(client, "/api/odds", {"variant": "tells"})["value"] > even + 0.05
