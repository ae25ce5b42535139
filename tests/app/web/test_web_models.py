"""The bundled networks and the user's models, by name, on the page and in the terminal."""

import re
import shutil

import numpy as np
import pytest
from commands import output
from screens import expect
from web_cases import SMALL, ask, duel, in_process, send, start

import touche
from touche.agents.networks.learned import BUNDLED_MODELS
from touche.agents.networks.network import Network
from touche.agents.observations import Observer
from touche.app.cli.run_place import run_place
from touche.rules.errors import InputError

DUKE = "Old Duke & co"


@pytest.fixture
def models(touche_home):
    folder = touche_home / "models"
    shutil.copytree(BUNDLED_MODELS / "flurry-best", folder / DUKE)
    shutil.copytree(BUNDLED_MODELS / "duelist-rl", folder / "fencer")
    shutil.copytree(BUNDLED_MODELS / "flurry-rl", folder / "cracked")
    next((folder / "cracked").glob("*.npz")).write_bytes(b"half")
    return folder


def test_each_game_lists_its_own_and_a_damaged_one_hides_none(models):
    with in_process() as client:
        choices = ask(client, "/api/choices")
    listed = {
        game["variant"]: [each["model"] or each["opponent"] for each in game["networks"]]
        for game in choices["games"]
    }
    assert listed["flurry"] == ["ppo", "network", DUKE]
    assert listed["duelist"] == ["ppo", "network", "fencer"]
    assert listed["joust"] == []
    (problem,) = choices["model_problems"]
    assert "cracked" in problem and "damaged" in problem


def test_a_request_names_no_path(models, tmp_path):
    outside = shutil.copytree(models / DUKE, models.parent / "outside")
    with in_process() as client:

        def refused(model, opponent="model"):
            asked = SMALL | {"variant": "flurry", "key": model[-50:], "opponent": opponent, "model": model}
            response = send(client, "/api/duels", asked)
            assert 400 <= response.status_code < 500
            return response.json()["error"]

        for name in ("../outside", "..\\outside", str(outside)[:100], f"{DUKE}/model.json", ".", "*"):
            assert "there is no model" in refused(name)
        assert "plays duelist, not flurry" in refused("fencer")
        assert "damaged" in refused("cracked")
        assert "Give both" in refused(DUKE, "ppo")
        assert ask(client, "/api/duels") == []


def test_the_two_bundled_networks_differ():
    with in_process() as client:
        names = [
            start(client, variant="flurry", opponent=each, skill=100)["npc"] for each in ("ppo", "network")
        ]
    assert "model=rl" in names[0] and "model=best" in names[1]


def test_a_model_that_sees_past_rounds_plays_without_the_dial(models):
    features = tuple(Observer(touche.load_duel("flurry")).names(1))
    layer = np.zeros((3, len(features)), np.float32), np.zeros(3, np.float32)
    Network("flurry", features, (layer,), history=1).save(models / "watcher")
    with in_process() as client:
        flurry = next(game for game in ask(client, "/api/choices")["games"] if game["variant"] == "flurry")
        assert [each["model"] for each in flurry["networks"] if not each["has_dial"]] == ["watcher"]
        assert (
            start(client, variant="flurry", opponent="model", model="watcher")["npc"] == "model:name=watcher"
        )


def test_a_saved_duel_resumes_or_says_why_not(models):
    with in_process() as client:
        view = start(client, variant="flurry", opponent="model", model=DUKE, skill=30, style="berserker")
    assert view["npc"] == f"model:name={DUKE},skill=30,style=berserker"
    (models / DUKE).rename(models / "renamed")
    with in_process() as client:
        assert f"there is no model '{DUKE}'" in send(client, duel(view)).json()["error"]
    (models / "renamed").rename(models / DUKE)
    assert view["npc"] in output("resume", "--show", typed="")


def test_the_terminal_names_a_model_in_any_case(models):
    floor = touche.grade("ppo:model=best,prune=0", "flurry").floor
    assert f"{floor:.6f}" in output("grade", "flurry", "--npc", f"model:name={DUKE.upper()}")


def test_training_by_name_replaces_nothing(models):
    assert run_place(None, "New One", resume=False) == (models / "new one", "model:name=new one")
    assert run_place(None, "FENCER", resume=True) == (models / "fencer", "model:name=fencer")
    for out, name, message in [
        (None, "FENCER", "already have a model 'fencer'"),
        (None, "../elsewhere", "cannot name a file"),
        (None, None, "either --out"),
        (models, "both", "either --out"),
    ]:
        with pytest.raises(InputError, match=message):
            run_place(out, name, resume=False)


@pytest.mark.slow
def test_a_model_is_picked_and_played_in_a_browser(models, screens, tmp_path):
    page = screens.open()
    menu = page.get_by_label("Played by")
    expect(page.locator("#unread-models")).to_contain_text("cracked")
    menu.select_option(label="Your model: fencer")
    page.get_by_role("radio", name=re.compile("^Flurry")).check()
    expect(menu).to_have_value("noble")
    expect(page.locator("#networks option")).to_contain_text(["playing itself", "the solver", DUKE])
    menu.select_option(label=f"Your model: {DUKE}")
    page.get_by_label("Style").select_option("berserker")
    page.locator("#skill").fill("35")
    page.reload()
    expect(menu).to_have_value(f"model/{DUKE}")
    expect(page.locator("#odds")).to_contain_text("perfect play")
    page.screenshot(path=tmp_path / "set-up.png", full_page=True)
    page.get_by_role("button", name="Run the duel").click()
    expect(page.locator("main")).to_contain_text(f"name {DUKE}, skill 35, style berserker")
