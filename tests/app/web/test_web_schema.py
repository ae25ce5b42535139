"""Schemathesis, against a server on loopback that asks for the game master's token."""

import json
import os
import subprocess
import sys

import pytest
from web_cases import SHEET, SMALL, answer, as_gm, on_loopback, start, token

from touche.app.web import work

# A request that fits the schema may still break a rule that no schema can state: a name that is not in the
# roster, a sheet's keys, a stale turn. So 409 and 422 are answers to it too; every other check is as usual.
CONFIG = """
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "404", "409", "422"]
"""


def with_examples(schema, view, spare):
    """Real duels and tokens, so that requests get past 404."""
    reply = answer(view, "strike/parry")
    bodies = {
        "/api/characters": {"text": "Kay (HP 8, AC 17, longsword)"},
        "/api/roster": {"sheet": SHEET},
        "/api/editor/form": {"sheet": SHEET},
        "/api/editor/save": {"sheet": SHEET},
        "/api/editor/read": {"text": "Kay (HP 8, AC 17, longsword)"},
        "/api/editor/open": {"name": "garth"},
        "/api/matchup": SMALL,
        "/api/odds": SMALL,
        "/api/skill": SMALL | {"player_wins": 50},
        "/api/cards": SMALL,
        "/api/explore": SMALL,
        "/api/explore/cell": SMALL | {"hp": [3, 4], "guesser": "a"},
        "/api/duels": SMALL | {"key": "example"},
        "/api/duels/{number}/answers": reply,
        "/api/duels/{number}/orders": {"version": spare["version"], "kind": "show"},
        "/api/seats/{token}/answers": reply,
    }
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            number = 3 if method == "delete" else (spare if path.endswith("orders") else view)["number"]
            values = {"number": number, "token": token(view), "seat": "a"}
            for parameter in operation.get("parameters", ()):
                if parameter["name"] in values:
                    parameter["example"] = values[parameter["name"]]
            if method == "post" and path in bodies:
                operation["requestBody"]["content"]["application/json"]["example"] = bodies[path]
    return schema


@pytest.mark.slow
def test_schemathesis_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(work, "MAX_STATES", 2000)
    monkeypatch.setattr(work, "MAX_ORDINARY_STATES", 2000)
    monkeypatch.setattr(work, "_PATIENCE_SECONDS", 100)  # so that the same answers are checked on any machine
    with on_loopback(is_open=True) as client:
        hall, headers = client.app.state.hall, as_gm(client)
        usual, append, added = hall.view, hall.service.store.append, []
        monkeypatch.setattr(hall.service.store, "append", lambda *row: added.extend(row[2]) or append(*row))
        monkeypatch.setattr(hall, "view", lambda number, seat, after, _: usual(number, seat, after, 0))
        # Only one who plays alone may use all of a seat's routes.
        views = [start(client, alone=True) for _ in range(3)]
        schema = with_examples(client.get("/openapi.json").json(), *views[:2])
        (tmp_path / "api.json").write_text(json.dumps(schema), encoding="utf-8")
        (tmp_path / "schemathesis.toml").write_text(CONFIG, encoding="utf-8")
        options = "--checks all --seed 1 --max-examples 8 --workers 1 --no-shrink --generation-database none"
        result = subprocess.run(
            [
                *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
                *("run", "api.json", "--url", hall.access.local_url, *options.split()),
                *("--header", f"Authorization: {headers['authorization']}", "--request-timeout", "120"),
            ],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1", "NO_PROXY": "127.0.0.1"},
        )
        print(result.stdout, result.stderr)
        assert result.returncode == 0
        assert any("turn" in event for event in added), "no example got through"
