"""The routes of the character editor."""

import base64

import pytest
from web_cases import LAN, SHEET, ask, in_process, send

from touche.sheets import load_sheet
from touche.sheets.user_roster import list_roster

DESIGNED = """
from touche.games import Choice, Keys, Number, Option, find_game

class Tilt(find_game("joust")):
    variant, title = "tilt", "the tilt"

    class Stats(Keys):
        nerve = Number("Nerve", None, 1, 9)
        dice = Number("Lances", 2, 1, 99)
        horse = Choice("Horse", {"bay": Option("A bay"), "grey": Option("A grey")})
"""


@pytest.fixture
def client():
    with in_process() as client:
        yield client


def editor(client, route, **body):
    return ask(client, f"/api/editor/{route}", body)


def refused(client, route, **body):
    response = send(client, f"/api/editor/{route}", body)
    return response.status_code, response.json()["error"]


def problems(form):
    return {each["label"]: each["problem"] for each in form["fields"] if each["problem"]}


def own():
    return sorted(entry.name for entry in list_roster() if not entry.bundled)


def test_every_wrong_value_is_at_its_own_field(client):
    draft = SHEET | {"name": " ", "ac": "", "pronouns": "x", "abilities": {"str": "0", "dex": "", "cha": "y"}}
    form = editor(client, "form", sheet=draft)
    assert form["sheet"] is None and problems(form).keys() == {"Name", "Pronouns", "AC", "STR", "CHA"}


def test_another_games_value_that_no_longer_fits_gets_a_field(client):
    form = editor(client, "form", variant="flurry", sheet=SHEET | {"yield_at": 4, "hp": "3"})
    assert problems(form) == {"Yields at": "4 is not below Hit points. Give 0 to 2."}


def test_a_designers_game_has_its_own_fields_and_defaults(client, touche_home):
    (touche_home / "games").mkdir()
    (touche_home / "games" / "tilt.py").write_text(DESIGNED, encoding="utf-8")
    form = editor(client, "form", variant="tilt", sheet={"name": "Kay"})
    assert [each["label"] for each in form["fields"]][3:] == ["Nerve", "Lances", "Horse"]
    assert problems(form) == {"Nerve": "The tilt needs this."}
    assert form["fields"][-1]["options"] == {"bay": "A bay", "grey": "A grey"}

    draft = SHEET | {"nerve": "7", "horse": "grey"}
    name = editor(client, "save", variant="tilt", sheet=draft)["name"]
    for_duelist = editor(client, "open", name=name)["sheet"]
    editor(client, "save", sheet=for_duelist | {"hp": "9"}, was=name)
    assert load_sheet(name).values.items() >= {"hp": 9, "nerve": 7, "horse": "grey", "dice": 2}.items()
    # A file with this value could not be read back.
    assert "serves every game" in refused(client, "save", variant="tilt", sheet=draft | {"dice": "99"})[1]
    assert refused(client, "noble", variant="tilt", level=1, seed=1)[1] == "The tilt has no generated nobles."


def test_saving_keeps_comments_and_never_takes_another_characters_file(client, touche_home):
    (touche_home / "roster").mkdir()
    for name, text in {
        "pc": '# Owes Kay a horse.\n# Assumed: hp: 4, a guess.\nname = "Ann"',
        "bo": "?=",
    }.items():
        (touche_home / "roster" / f"{name}.toml").write_text(text, encoding="utf-8")
    draft = editor(client, "open", name="pc")
    assert draft["assumed"] == {"hp": "4, a guess."}
    assert editor(client, "save", sheet=SHEET, was="pc")["name"] == "pc"
    # The request comes twice, as when an answer is lost.
    for _ in range(2):
        assert editor(client, "save", sheet=SHEET | {"name": "Bo"}, was="pc")["name"] == "bo-2"
    kept = (touche_home / "roster" / "bo-2.toml").read_text(encoding="utf-8")
    assert kept.startswith("# Owes Kay a horse.\nversion")

    for name in ("Bo!", "../..", "CON", "李"):
        assert load_sheet(editor(client, "save", sheet=SHEET | {"name": name})["name"]).name == name
    assert refused(client, "save", sheet=SHEET | {"name": "Bo"}, was="bo-3")[0] == 409
    assert own() == ["bo", "bo-2", "bo-3", "con-npc", "npc", "李"]
    assert "bundled" in refused(client, "remove", name="garth")[1]


def test_a_file_is_read_as_it_was_saved(client):
    def data(content):
        return base64.b64encode(content).decode()

    (draft,) = editor(
        client, "read", file="a.txt", data=data("Zoë (HP 8, AC 17, longsword)".encode("cp1252"))
    )
    assert draft["sheet"]["name"] == "Zoë"
    (draft,) = editor(client, "read", text="HP 8, AC 17, longsword")
    assert "name" in draft["assumed"]
    assert "not plain text" in refused(client, "read", file="a.png", data=data(b"\x89PNG\0"))[1]


def test_a_pasted_sheet_keeps_what_the_game_does_not_read(client):
    text = 'name = "Ann"\npronouns = "she/her"\ndisposition = 5\nhearts = 2'
    (draft,) = editor(client, "read", variant="flurry", text=text)
    sheet = editor(client, "form", variant="flurry", sheet=draft["sheet"])["sheet"]
    assert sheet.items() >= {"pronouns": "she/her", "disposition": 5, "hp": 20}.items()


def test_only_the_game_master_edits():
    with in_process(LAN) as client:
        routes = [path for path in client.app.openapi()["paths"] if path.startswith("/api/editor/")]
        assert {client.post(path, json={}).status_code for path in routes} == {401}
