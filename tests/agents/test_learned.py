import hashlib
import io
import json
import logging
import shutil
import subprocess
import sys
from itertools import islice
from random import Random

import numpy as np
import pytest
from commands import move_table, output

import touche
from touche.agents import View
from touche.agents.networks.learned import BUNDLED_MODELS
from touche.agents.networks.network import Network
from touche.agents.observations import Observer
from touche.experiments.bundling.measuring import contests, dominated_chances, given_away
from touche.experiments.bundling.ordinary import ORDINARY_DRAWS, PRESETS, training_pool, unseen_duels
from touche.experiments.bundling.pairs import DRAWS
from touche.rules.errors import InputError

GAMES = ("duelist", "flurry")
BUNDLED = [(game, model) for game in GAMES for model in ("best", "rl")]
KNIGHTS = touche.load_duel("duelist", "knight", "count")


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(BUNDLED_MODELS / "flurry-rl", tmp_path / "my, model")


def rewrite(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text(encoding="utf-8")) | changes), encoding="utf-8")


def with_weights(folder, **changes):
    arrays, packed = dict(np.load(next(folder.glob("*.npz")))), io.BytesIO()
    np.savez(packed, **arrays | changes)
    name = f"weights-{hashlib.sha256(packed.getvalue()).hexdigest()[:16]}.npz"
    (folder / name).write_bytes(packed.getvalue())
    rewrite(folder, weights=name)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "pairs"), [("duelist", 8), ("flurry", 30)])
def test_the_taught_networks_are_strong_on_pairs_that_they_never_saw(game, pairs):
    taught, at_random = given_away(["network", "random"], contests(game, pairs, wider=True))
    assert taught.mean() <= 2
    assert taught.max() <= 5 < at_random.mean()


@pytest.mark.slow
@pytest.mark.parametrize(("game", "pairs", "most"), [("duelist", 8, 2), ("flurry", 20, 0.75)])
def test_ppo_is_strong_on_ordinary_pairs_that_it_never_saw(game, pairs, most):
    reinforced, at_random = given_away(["ppo", "random"], contests(game, pairs))
    assert reinforced.mean() <= most < at_random.mean() / 3


@pytest.mark.slow
def test_the_unseen_flurries_are_not_in_the_pool():
    pool = {(duel.rules, duel.stats) for duel in training_pool("flurry")}
    for duel in islice(unseen_duels("flurry", "test"), 100):
        assert not pool & {(duel.rules, duel.stats), (duel.rules, duel.stats[::-1])}


@pytest.mark.parametrize(("agent", "same"), [("ppo", "ppo:model=rl"), ("network", "ppo:model=best")])
@pytest.mark.parametrize("game", GAMES)
def test_each_bundled_network_has_two_names(agent, same, game):
    duel = touche.load_duel(game)
    named, by_model = (touche.make_agent(name, duel) for name in (agent, same))
    folder = BUNDLED_MODELS / f"{game}-{same.partition('=')[2]}"
    assert named.name == agent
    assert named.network is by_model.network
    assert np.array_equal(named.network.layers[0][0], Network.load(folder).layers[0][0])


def test_the_agent_network_takes_no_other_model():
    with pytest.raises(InputError, match="path"):
        touche.make_agent("network:path=mine", KNIGHTS)


@pytest.mark.parametrize("agent", ["ppo", "network"])
def test_three_hits_behind_it_plays_the_only_card_that_can_save_the_bout(agent):
    duel = touche.load_duel("flurry", rules="mind-game")
    strike, _, _ = touche.make_agent(agent, duel).mix(View(duel, 1, duel.start._replace(lead=3)))
    assert strike > 0.95


@pytest.mark.parametrize("agent", ["ppo", "network"])
@pytest.mark.parametrize("rules", [*PRESETS, {"card_bonus": "3,2,1", "ties": "cards"}], ids=str)
def test_it_seldom_plays_a_dominated_card(agent, rules):
    duel = touche.load_duel("flurry", rules=rules)
    assert (dominated_chances(agent, duel) < 0.05).all()


def test_dominated_cards_are_counted_where_there_are_any():
    # Three hits behind, Grapple and Deflect are dominated, and three ahead, Grapple is.
    chances = dominated_chances(
        "random", touche.load_duel("flurry", rules={"card_bonus": "3,2,2", "bouts": 1})
    )
    assert sorted(set(chances.round(9))) == pytest.approx([1 / 3, 2 / 3])
    assert dominated_chances("random", touche.load_duel("flurry")).size == 0


def test_they_are_small():
    assert sum(path.stat().st_size for path in BUNDLED_MODELS.rglob("*") if path.is_file()) < 5e6


@pytest.mark.slow
@pytest.mark.parametrize(("game", "name"), BUNDLED)
def test_numpy_agrees_with_torch(game, name):
    torch = pytest.importorskip("torch")

    agent = touche.make_agent(f"ppo:model={name}", touche.load_duel(game))
    inputs = agent.inputs(agent.row_views(2))
    values = torch.as_tensor(inputs)
    for number, layer in enumerate(agent.network.layers):
        values = torch.nn.functional.linear(values.relu() if number else values, *map(torch.as_tensor, layer))
    assert np.abs(values.softmax(dim=1).numpy() - agent.network.probabilities(inputs)).max() < 1e-5


@pytest.mark.slow
def test_playing_needs_neither_torch_nor_a_solve():
    code = """
import sys, touche, touche.solver.solution as solution
sys.modules["torch"] = solution.find_equilibrium = None
from touche.agents import View
duel = touche.load_duel("duelist", hp=(1000, 1000))
print(round(touche.make_agent("ppo", duel).mix(View(duel, 1, duel.start)).sum(), 9))
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert result.stdout.strip() == "1.0"
    assert "was not trained for hp 1000 (trained on 1 to 30)" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("agent", "draws"), [("ppo", ORDINARY_DRAWS), ("network", DRAWS)])
def test_no_warning_within_its_range(game, agent, draws, caplog):
    for seed in range(30):
        touche.make_agent(agent, draws[game](Random(seed)), "ab"[seed % 2])
    assert not caplog.records


@pytest.mark.parametrize(
    ("game", "sheet", "rules", "fault"),
    [
        ("duelist", {"bth": 20}, {}, "bth 20"),
        ("duelist", {"ac": 40}, {}, "ac 40"),
        ("duelist", {}, {"prime_base": 10}, "prime_base 10"),
        ("flurry", {"dice": 20}, {}, "dice 20"),
        ("flurry", {}, {"card_bonus": "9,2,2"}, "card_bonus 9"),
    ],
)
def test_outside_its_range_it_warns_and_plays(game, sheet, rules, fault, caplog):
    duel = touche.load_duel(game, {"hp": 5, "ac": 15, "bth": 5, "damage": "1d6"} | sheet, None, rules)
    with caplog.at_level(logging.WARNING):
        assert 0 <= touche.grade("ppo", duel).floor <= 1
    assert fault in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("moves", [2, 6, 8])
def test_it_plays_a_designers_table(moves, tmp_path, caplog):
    duel = touche.load_duel("duelist", "knight", "count", move_table(tmp_path, moves))
    assert touche.grade("ppo", duel).floor > 0.9 * touche.grade("random", duel).floor
    assert "table of moves" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "lowest"),
    [("ppo", "random"), ("network", "random"), ("network:style=trickster", "noble:skill=0,style=trickster")],
)
@pytest.mark.parametrize(
    "duel", [KNIGHTS, touche.load_duel("flurry", rules={"card_bonus": "3,2,1"})], ids=GAMES
)
def test_the_dial_runs_from_the_style_to_the_networks_own_floor(agent, lowest, duel):
    low, high = touche.grade(lowest, duel).floor, touche.grade(agent, duel).floor
    assert low < high
    for skill in (0, 15, 50, 85, 100):
        floor = touche.grade(f"{agent}{',' if ':' in agent else ':'}skill={skill}", duel).floor
        assert 100 * (floor - low) / (high - low) == pytest.approx(skill, abs=1)


def test_a_users_model_has_the_dial_too(model):
    duel = touche.load_duel("flurry", rules={"card_bonus": "3,2,1"})
    low, half, high = (touche.grade(f"ppo:path={model},skill={skill}", duel).floor for skill in (0, 50, 100))
    assert (half - low) / (high - low) == pytest.approx(0.5, abs=0.01)


def test_a_users_network_is_graded_as_it_is_unless_pruning_is_asked_for(tmp_path):
    duel, mix = touche.load_duel("flurry", rules={"bouts": 1}), np.array([0.994, 0.003, 0.003])
    names = Observer(duel).names()
    Network("flurry", tuple(names), ((np.zeros((3, len(names))), np.log(mix)),)).save(tmp_path)
    as_it_is, always_strike = (
        touche.grade(rule, duel).floor for rule in (lambda view: mix, lambda view: [1, 0, 0])
    )
    assert as_it_is > always_strike + 1e-3

    assert touche.grade(f"ppo:path={tmp_path}", duel).floor == pytest.approx(as_it_is, abs=1e-9)
    for threshold in ("0.004", "0.4%"):
        name = f"ppo:path={tmp_path},prune={threshold}"
        assert touche.grade(name, duel).floor == pytest.approx(always_strike, abs=1e-9)
        assert touche.make_agent(name, duel).name == name
    with pytest.raises(InputError, match=r"prune: .* from 0 to 0\.01"):
        touche.make_agent(f"ppo:path={tmp_path},prune=0.5", duel)


def test_a_bundled_networks_pruning_can_be_turned_off():
    usual, stated, whole = (
        touche.make_agent(name, KNIGHTS) for name in ("ppo", "ppo:prune=0.004", "ppo:prune=0")
    )
    views = usual.row_views(5)
    assert np.array_equal(usual.mix_batch(views), stated.mix_batch(views))
    assert np.array_equal(whole.mix_batch(views), whole.network.probabilities(whole.inputs(views)))
    assert (usual.mix_batch(views) == 0).any() and (whole.mix_batch(views) > 0).all()


@pytest.mark.parametrize("agent", ["ppo", "network"])
def test_it_is_played_at_the_table(agent):
    flags = ["--npc", agent, "--skill", "60", "--style", "fencer", "--seed", "1"]
    assert "wins the duel" in output("play", "flurry", *flags, typed="s\n" * 40)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda folder: (folder / "model.json").unlink(), "no such file"),
        (lambda folder: (folder / "model.json").write_text("{", encoding="utf-8"), "not JSON"),
        (lambda folder: (folder / "model.json").write_text("{}", encoding="utf-8"), "format: it is missing"),
        (lambda folder: rewrite(folder, format=4), "newer than this touche"),
        (lambda folder: rewrite(folder, weights="../other.npz"), "does not name a file of weights"),
        (lambda folder: rewrite(folder, variant="duelist"), "plays duelist, not flurry"),
        (lambda folder: rewrite(folder, features=["life"]), "but 1 inputs"),
        (lambda folder: rewrite(folder, history=2), "history: it is 2, but the features show 0"),
        (lambda folder: rewrite(folder, normalisation={"mean": [0]}), "normalisation: it needs"),
        (
            lambda folder: rewrite(folder, normalisation={"mean": [0], "deviation": [1], "clip": 5}),
            "normalisation: it needs",
        ),
        (lambda folder: next(folder.glob("*.npz")).unlink(), "cannot be read"),
        (lambda folder: next(folder.glob("*.npz")).write_bytes(b"PK"), "checksum"),
        (lambda folder: with_weights(folder, biases_0=np.array([print], dtype=object)), "no plain weights"),
        (
            lambda folder: with_weights(folder, biases_0=np.nan * Network.load(folder).layers[0][1]),
            "not finite",
        ),
        (lambda folder: with_weights(folder, weights_1=np.zeros((2, 2))), "layer 1 has the shape"),
    ],
)
def test_a_damaged_or_mismatched_model_is_refused(damage, fault, model):
    damage(model)
    with pytest.raises(InputError, match=fault):
        touche.make_agent(f"ppo:path={model}", touche.load_duel("flurry"))


def test_saving_again_leaves_one_whole_model(model):
    other = Network.load(BUNDLED_MODELS / "flurry-best")
    other.save(model)
    assert len(list(model.glob("*.npz"))) == 1
    for saved, given in zip(Network.load(model).layers, other.layers, strict=True):
        assert all(map(np.array_equal, saved, given))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "recipe", "scale"),
    [("duelist", "taught", 0.002), ("flurry", "taught", 0.008), ("flurry", "reinforced", 0.01)],
)
def test_the_recipes_make_a_network_that_beats_random_play(game, recipe, scale, tmp_path):
    pytest.importorskip("stable_baselines3")
    from touche.experiments.bundling import recipes

    getattr(recipes, recipe)(game, scale, lambda done, total: None).save(tmp_path)
    ours, at_random = given_away(
        [f"ppo:path={tmp_path}", "random"], contests(game, 3, wider=recipe == "taught")
    )
    assert ours.sum() < at_random.sum()


@pytest.mark.slow
def test_choices_are_scored_against_the_reply_that_hurts_most_once_weighted():
    torch = pytest.importorskip("torch")

    from touche.experiments.bundling.teaching.replies import plain_scores

    mix, legal = torch.tensor([[0.5, 0.5]]), torch.ones(1, 2, dtype=torch.bool)
    payoffs = torch.tensor([[[-3.0, 1.0], [1.0, -2.0]]])
    assert plain_scores(mix, payoffs, legal, legal, 1e-3).tolist() == [[-3, 1]]
    assert plain_scores(mix, payoffs, legal, legal, 1e-3, torch.tensor([[1.0, 4.0]])).tolist() == [[4, -8]]
