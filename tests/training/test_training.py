import csv
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import torch
from commands import TOUCHE, output, process
from stable_baselines3 import A2C, DQN, PPO

import touche
from touche.agents.networks.network import Network
from touche.envs.scoring import sampled_score
from touche.envs.setups import against
from touche.rules.errors import InputError
from touche.training import DuelVecEnv, GradingCallback, resume, train
from touche.training.learning.algorithms import new_algorithm
from touche.training.learning.policies import actor_of, network_of
from touche.training.settings import Settings

pytestmark = pytest.mark.slow

DUELIST = touche.load_duel("duelist", "knight", "count", hp=(6, 6))
FLURRY = touche.load_duel("flurry", rules={"card_bonus": "3,2,1"})
JOUST = touche.load_duel("joust")
SHORT = ["duelist", "knight", "count", "--hp", "6,6", "--intervals", "2"]


def curve(folder):
    with (folder / "curve.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


class StoppedError(Exception):
    pass


def stop_at(steps):
    def report(grade, best):
        if grade.steps >= steps:
            raise StoppedError

    return report


@pytest.mark.parametrize(
    ("duel", "most"), [(DUELIST, 0.4), (FLURRY, 0.5), (JOUST, 0.5)], ids=["duelist", "flurry", "joust"]
)
def test_ppo_improves_its_exact_grade_and_keeps_the_best(duel, most, tmp_path):
    best = train(duel, tmp_path, steps="250k", intervals=3)
    worse_seat = [
        max(float(row["exploitability_a"]), float(row["exploitability_b"])) for row in curve(tmp_path)
    ]
    assert max(best.exploitability.values()) == min(worse_seat) < most * worse_seat[0]
    for seat, lost in best.exploitability.items():
        assert touche.grade(f"ppo:path={tmp_path}", duel, seat=seat).exploitability == pytest.approx(
            lost, abs=1e-9
        )


@pytest.mark.parametrize(
    ("algorithm", "method"),
    [
        ("a2c", "magnet"),
        ("dqn", "average"),
        ("dqn", "plain"),
        ("ppo", "average"),
        ("ppo", "reply"),
        ("ppo", "plain"),
    ],
)
def test_each_algorithm_and_method_trains(algorithm, method, tmp_path):
    folder = tmp_path / "my run"
    flags = ["--algorithm", algorithm, "--method", method, "--steps", "6k", "--out", folder, "--json"]
    result = json.loads(output("train", *SHORT, *flags))
    first, *_, last = curve(folder)
    assert int(last["steps"]) >= 6000
    assert first["exploitability_a"] != last["exploitability_a"]
    assert touche.grade(result["agent"], DUELIST).exploitability == pytest.approx(
        result["exploitability"]["b"], abs=1e-9
    )
    run = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    assert (run["settings"]["algorithm"], run["settings"]["method"], run["settings"]["seed"]) == (
        algorithm,
        method,
        0,
    )
    assert run["versions"]["torch"].startswith(torch.__version__.split("+")[0])
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("algorithm", ["ppo", "a2c", "dqn"])
def test_each_algorithm_learns_to_beat_a_habit(algorithm, tmp_path):
    duel, berserker = touche.load_duel("flurry"), "noble:skill=0,style=berserker"
    best = train(
        duel, tmp_path, algorithm=algorithm, opponents=[berserker], seats="b", steps="20k", intervals=2
    )
    assert best.score > 0.75
    assert 1 - touche.head_to_head(berserker, f"ppo:path={tmp_path}", duel).score == pytest.approx(best.score)


def test_history_reads_a_habit_that_the_position_does_not_show(tmp_path):
    duel, pool = touche.load_duel("flurry", rules={"bouts": 9}), ["noble:skill=0,style=trickster"]
    scores = []
    for history in (0, 1):
        train(
            duel,
            tmp_path / str(history),
            opponents=pool,
            seats="b",
            history=history,
            steps="120k",
            intervals=1,
        )
        scores.append(
            sampled_score(Network.load(tmp_path / str(history)), against([duel], "b", pool), 4000, seed=1)
        )
    (plain, error), (reading, _) = scores
    assert reading > max(plain, 0.5) + 6 * error
    # Played as an agent, with its own record of the rounds, it is the same policy.
    met = touche.head_to_head(pool[0], f"ppo:path={tmp_path / '1'}", duel, duels=300)
    assert 1 - met.score == pytest.approx(reading, abs=4 * met.error + 0.01)
    with pytest.raises(InputError, match="unbounded memory, so it has no exact floor"):
        touche.make_agent(f"ppo:path={tmp_path / '1'},skill=50", duel)


def test_a_seed_repeats_a_run(tmp_path):
    runs = [
        train(DUELIST, tmp_path / str(n), steps="8k", intervals=1, seed=seed)
        for n, seed in enumerate((1, 1, 2))
    ]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("settings", [{}, {"method": "average"}, {"algorithm": "dqn"}], ids=str)
def test_a_stopped_run_goes_on_from_its_last_interval(settings, tmp_path):
    with pytest.raises(StoppedError):
        train(FLURRY, tmp_path, steps="12k", intervals=3, report=stop_at(8000), **settings)
    before, seen = curve(tmp_path), []
    resume(tmp_path, report=lambda grade, best: seen.append(grade.steps))
    assert curve(tmp_path)[: len(before)] == before
    assert seen[0] > int(before[-1]["steps"]) >= 8000
    assert seen[-1] >= 12_000


def test_resuming_keeps_what_was_learned(tmp_path):
    train(DUELIST, tmp_path, steps="150k", intervals=1)
    resume(tmp_path, steps=151_000)
    first, learned, resumed = (float(row["exploitability_a"]) for row in curve(tmp_path))
    assert abs(resumed - learned) < 0.1 * (first - learned)


def test_a_killed_run_resumes_and_a_live_one_is_left_alone(tmp_path):
    command = ["train", "flurry", "--out", str(tmp_path)]
    with subprocess.Popen(
        [*TOUCHE, *command, "--steps", "50M", "--intervals", "5000"], stderr=subprocess.DEVNULL
    ) as run:
        try:
            while not (tmp_path / "curve.csv").exists() or len(curve(tmp_path)) < 3:
                assert run.poll() is None
                time.sleep(0.05)
            with pytest.raises(InputError, match="another process is training"):
                output(*command, "--resume")
        finally:
            run.kill()
    before = curve(tmp_path)
    Network.load(tmp_path)
    output(*command, "--resume", "--steps", int(before[-1]["steps"]) + 30_000, "--intervals", "2")
    assert curve(tmp_path)[: len(before)] == before != curve(tmp_path)


@pytest.mark.parametrize("name", ["curve.csv", "curve.png"])
def test_a_report_that_is_open_elsewhere_does_not_end_training(name, tmp_path, monkeypatch, caplog):
    replace = Path.replace

    def as_windows_does(draft, target):
        if target.name == name:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_windows_does)
        seen = []
        best = train(
            FLURRY, tmp_path, steps=512, intervals=4, report=lambda grade, best: seen.append(grade.steps)
        )
    assert seen == [0, 128, 256, 384, 512]
    assert caplog.text.count(f"{name}: cannot be written") == 1
    assert not (tmp_path / name).exists()

    assert resume(tmp_path) == best
    assert [int(row["steps"]) for row in curve(tmp_path)] == seen
    assert (tmp_path / "curve.png").exists()


def test_a_run_that_lost_its_model_keeps_another(tmp_path):
    train(FLURRY, tmp_path, steps=256, intervals=1)
    (tmp_path / "model.json").unlink()
    best = resume(tmp_path)
    assert touche.grade(f"ppo:path={tmp_path}", FLURRY).exploitability == pytest.approx(
        best.exploitability["b"]
    )


def test_it_overwrites_nothing(tmp_path):
    run, other = tmp_path / "run", tmp_path / "other"
    output("train", *SHORT, "--steps", "1k", "--out", run)
    other.mkdir()
    (other / "notes.txt").write_text("mine", encoding="utf-8")
    kept = files(run)
    for flags, fault in [
        (["--out", run], "holds a run already"),
        (["--out", other], "not empty"),
        (["--out", other / "notes.txt"], "a file"),
        (["--out", other, "--resume"], "no run to resume"),
        (["--out", run, "--resume", "--seed", "5"], "has seed = 0"),
        (["--out", run, "--resume", "--rule", "hit=meet"], "another duel"),
    ]:
        with pytest.raises(InputError, match=fault):
            output("train", *SHORT, *flags)
    assert (files(run), files(other)) == (kept, {"notes.txt": b"mine"})
    (run / "checkpoint.npz").write_bytes(kept["checkpoint.npz"][:500])
    with pytest.raises(InputError, match=r"checkpoint\.npz: it is damaged"):
        resume(run)


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        ("--algorithm sac", "algorithm"),
        ("--steps lots", "steps"),
        ("--steps 0", "steps"),
        ("--algorithm dqn --method magnet", "DQN has no mix"),
        ("--algorithm a2c --method expected", "expected is PPO against itself"),
        ("--method expected --set gamma=0.9", "gamma: the method expected has no use"),
        ("--history 2", "read an opponent"),
        ("--opponent self --opponent nash", "cannot join a pool"),
        ("--opponent nosh", "Did you mean 'nash'"),
    ],
)
def test_wrong_settings_leave_no_folder(flags, fault, tmp_path):
    with pytest.raises(InputError, match=fault):
        output("train", "flurry", "--out", tmp_path / "run", *flags.split())
    assert not (tmp_path / "run").exists()


def test_without_the_extra_it_says_how_to_install_it(tmp_path):
    code = "import sys; sys.modules['torch'] = None; from touche.app.cli import main; main()"
    command = [sys.executable, "-c", code, "train", "flurry", "--out", str(tmp_path / "run")]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 2
    assert 'pip install ".[train]"' in result.stderr
    assert not (tmp_path / "run").exists()


def test_progress_and_tensorboard(tmp_path):
    result = process("train", *SHORT, "--steps", "2k", "--out", tmp_path, "--tensorboard")
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("exploitability in points") == len(curve(tmp_path))
    (log,) = (tmp_path / "tensorboard").iterdir()
    assert b"grade/exploitability_b" in log.read_bytes()


@pytest.mark.parametrize("algorithm", [PPO, A2C, DQN])
def test_the_callback_grades_a_users_own_model(algorithm):
    options = {"n_steps": 16} if algorithm is not DQN else {"learning_starts": 0, "buffer_size": 1000}
    model = algorithm(
        "MlpPolicy", DuelVecEnv("duelist", 8, duels=DUELIST, opponent="self"), seed=0, **options
    )
    callback = GradingCallback(DUELIST, every=256)
    model.learn(512, callback)
    assert [grade.steps for grade in callback.grades] == [0, 256, 512]
    assert callback.best == min(callback.grades, key=lambda grade: max(grade.exploitability.values()))

    # The graded policy is the one that the model samples from, not its likeliest action.
    observations = model.get_env().reset()
    ours = callback.network().probabilities(observations)
    if algorithm is DQN:
        assert (ours.argmax(axis=1) == model.predict(observations, deterministic=True)[0]).all()
    else:
        theirs = model.policy.get_distribution(torch.as_tensor(observations)).distribution.probs
        assert np.abs(ours - theirs.detach().numpy()).max() < 1e-5


def test_numpy_agrees_with_torch_after_standardising():
    env = DuelVecEnv("duelist", 64, duels=DUELIST, opponent="self", exploring_starts=1)
    model = new_algorithm(Settings("duelist", steps=4000), env, 0).learn(4000)
    observations = torch.as_tensor(env.reset())
    theirs = actor_of(model.policy)(observations).softmax(dim=1).detach().numpy()
    assert np.ptp(theirs) > 0.01
    assert (
        np.abs(
            network_of(model, "duelist", env.observation_names).probabilities(observations.numpy()) - theirs
        ).max()
        < 1e-5
    )


def test_a_script_is_judged_across_the_step_of_waiting():
    env = DuelVecEnv("duelist", 2, duels=DUELIST, opponent="self")
    buffer = new_algorithm(Settings("duelist"), env, 0).rollout_buffer
    buffer.observations[1, 0, env.observation_names.index("waiting")] = 1
    buffer.rewards[1] = 1
    buffer.compute_returns_and_advantage(torch.zeros(2), np.ones(2))
    assert buffer.advantages.tolist() == [[1, 0], [0, 1]]


def test_exploring_starts_cover_every_state_and_are_off_by_default():
    def starts(**options):
        env = DuelVecEnv("duelist", 2000, duels=DUELIST, opponent="random", **options)
        env.seed(0)
        env.reset()
        return [env.view(index).position for index in range(2000)]

    assert set(starts()) == {DUELIST.start}
    assert len(set(starts(exploring_starts=1))) == DUELIST.odds.states
    assert starts(exploring_starts=0.25).count(DUELIST.start) == pytest.approx(1505, abs=80)
