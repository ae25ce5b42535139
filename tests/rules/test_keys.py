import pickle
from random import Random

import pytest

from touche.games import Choice, DiceKey, Keys, Number, Option, Switch, all_games
from touche.rules.errors import InputError


class Weather(Keys):
    sky = Choice(
        "The sky", {"clear": Option("Is clear"), "off": Option("Is ignored"), "rain": Option("Rains")}
    )
    mud = Number("Mud", 2, 0, 9, needs={"sky": "rain"}, below="boots")
    boots = Number("Boots", 5, 1, 9)
    night = Switch("The hour", Option("Is day"), Option("Is night"))
    hail = DiceKey("Hail", "1d4")


def test_values_are_read_as_people_type_them():
    weather = Weather(sky=" RAIN", mud="3", night="yes", hail="2 D6")
    assert weather.texts() == {"sky": "rain", "mud": "3", "boots": "5", "night": "true", "hail": "2d6"}
    assert Weather(sky=False).sky == "off"
    assert Weather.sky.words(weather.sky) == "Rains"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"skye": "rain"}, "Did you mean 'sky'"),
        ({"sky": "rian"}, "sky: .* Did you mean 'rain'"),
        ({"mud": 10}, "mud: 10 is out of range"),
        ({"mud": 5}, "mud: 5 is not below boots"),
    ],
)
def test_a_wrong_value_names_its_key(given, message):
    with pytest.raises(InputError, match=message):
        Weather(**given)


def test_keys_are_values():
    wet = Weather().changed(sky="rain")
    assert (wet.unusual(), wet.applies("mud"), Weather().applies("mud")) == ({"sky": "rain"}, True, False)
    assert len({wet, Weather(**wet.record()), pickle.loads(pickle.dumps(wet)), Weather()}) == 2
    with pytest.raises(AttributeError, match="changed"):
        wet.sky = "clear"


def test_a_subclass_adds_keys_after_its_parents():
    class Worse(Weather):
        fog = Number("Fog", 0, 0, 1)

    assert list(Worse.declared) == [*Weather.declared, "fog"]


def test_a_default_that_depends_on_another_key_follows_it():
    rules = all_games()["flurry"].Rules()
    assert rules.changed(end="hp").damage == "effort"
    assert rules.changed(end="hp").changed(end="bouts").damage == "none"


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_every_declared_value_reads_back(game):
    rng = Random(0)
    for key in (*game.Rules.declared.values(), *game.Stats.declared.values()):
        values = [key.draw(rng) for _ in range(10)]
        for value in [*values, *(other for _, other in key.nearby(values[0]))]:
            assert key.record(value) is None or key.read(key.record(value)) == value
            assert not key.is_one_line or key.read(key.text(value)) == value
