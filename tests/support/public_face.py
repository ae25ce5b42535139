"""The public names, flags and routes, as the tables of docs/reference.md.

`python tests/support/public_face.py` writes them into that page. It drops nothing without `--drop`.
"""

import ast
import inspect
import re
import sys
from dataclasses import fields
from functools import cache
from importlib import import_module
from pathlib import Path

import gymnasium
import typer.main

from touche.app.cli import app
from touche.app.web.access import Access
from touche.app.web.server import create_app
from touche.envs.setups import DuelOptions
from touche.play.service import open_service
from touche.training.settings import Settings

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
MODULES = (
    "touche",
    "touche.games",
    "touche.sheets",
    "touche.solver",
    "touche.agents",
    "touche.envs",
    "touche.envs.openspiel",
    "touche.training",
)
_VIEWS = "duel side hp their_hp legal lead naming they_guess guess answer memory"
_DECLARED = (
    "variant title about Rules Stats Words start slots play score meter columns goes_together barred "
    "begin drawn guesses guesser struck shaken lead"
)
# A member is public only by being named here. The classes in MADE are those that users call.
MEMBERS = {
    "Agent": "mix",
    "CardReader": "mix predict observe state restore",
    "Dice": "groups modifier",
    "Duel": f"{_DECLARED} a b rules stats sheets names choices words with_rules with_stats",
    "DuelEnv": "view action_masks",
    "DuelVecEnv": "view action_masks",
    "DuelVectorEnv": "view action_masks",
    "Grade": "value floor exploitability exact sample assured best_reply leaks records plot",
    "Graded": "steps exploitability score",
    "GradingCallback": "grades best best_network",
    "GuessPlan": "move chance yes no",
    "Keys": "declared changed",
    "Leak": "view visits cost total",
    "Matchup": "score win draw loss length exact error duels records plot",
    "MatrixSolution": "value row column gap",
    "Meter": "full out_at life",
    "Move": "name tags beats about",
    "Notes": "load save",
    "PolicyGrade": "floors exploitability",
    "Player": "mix mix_batch observe new_duel write_policy",
    "Reader": "noticed assured notes",
    "Reveal": "mine theirs dealt taken",
    "Roller": "roll damage",
    "Slot": "name moves label exchange",
    "Solution": (
        "value win draw loss gap states length endless leads opening at stage write_policy records plot"
    ),
    "StageGame": "value mix costs guess_plans matrix to_nashpy write",
    "Study": "duel axes records plot",
    "SuiteResult": "agent suite score error exact failure records plot",
    "Tournament": (
        "duel seed agents scores errors floors field failures cautions "
        "records pair_records plot plot_survival"
    ),
    "View": f"{_VIEWS} choices position",
    "Views": _VIEWS,
    "Words": "duel heading standing notes before_choices after_choices ending",
}
MADE = {
    *("CardReader", "DuelEnv", "DuelVecEnv", "DuelVectorEnv", "GradingCallback", "Reveal", "View"),
    *(
        "Choice",
        "Column",
        "Dice",
        "DiceKey",
        "Duel",
        "Key",
        "Meter",
        "Move",
        "Number",
        "Option",
        "Slot",
        "Switch",
    ),
}
# The helpers that a released manual imported. They stay listed, even once no example uses them.
ONCE_SHOWN = {
    "touche.agents.even_match": "even_match",
    "touche.agents.observations": "Observer",
    "touche.app.paper.page": "make_card",
    "touche.sheets.generated": "noble_of_level",
    "touche.sheets.importing": "pick_character read_characters",
    "touche.sheets.matrices": "Matrix read_matrix write_matrix",
    "touche.sheets.user_roster": "add_to_roster list_roster remove_from_roster",
    "touche.solver.bimatrix": "find_equilibria",
}
_KEYWORDS = {
    "options": list(DuelOptions.__annotations__),
    "settings": [field.name for field in fields(Settings) if field.name != "variant"],
}
_TABLE = re.compile(r"(<!-- (\w+) -->\n\|.*\n\|.*\n)((?:\|.*\n)*)")


def call(name, function):
    """Such as `solve(variant, a=None, *, hp=None)`."""
    signature = inspect.signature(function)
    kept = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    text = f"{name}{signature.replace(parameters=kept, return_annotation=signature.empty)}"
    # A default that is a function or a class is given by its name.
    return re.sub(r"<(?:class '|(?:built-in )?function )([\w.]+).*?>", r"\1", text)


@cache
def attributes(kind):
    """Those that a class declares, or that its methods set."""
    source = inspect.getsource(kind)
    nodes = ast.walk(ast.parse(source))
    assigned = {
        node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }
    set_while_frozen = re.findall(r'object\.__setattr__\(self, "(\w+)"', source)
    return {*inspect.get_annotations(kind), *assigned, *set_while_frozen}


def member(kind, name):
    found = getattr(kind, name, None)
    if inspect.isfunction(found) or inspect.ismethod(found):
        return call(name, found)
    own = (each for each in kind.__mro__ if each.__module__.startswith("touche."))
    assert hasattr(kind, name) or any(name in attributes(each) for each in own), (
        f"{kind.__name__}.{name} is gone"
    )
    return name


def names():
    seen = {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            thing, full = getattr(module, name), f"{module.__name__}.{name}"
            if not callable(thing):  # It is a constant.
                yield full, []
                continue
            if thing in seen:
                yield full, [seen[thing]]
                continue
            seen[thing] = full
            is_called = name in MADE or not inspect.isclass(thing)
            members = [member(thing, each) for each in MEMBERS.get(name, "").split()]
            yield call(full, thing) if is_called else full, members


def keywords():
    for name, keys in _KEYWORDS.items():
        yield f"**{name}", keys


def environments():
    for name, spec in gymnasium.registry.items():
        if spec.namespace == "touche":
            yield name, [spec.entry_point.replace(":", "."), spec.vector_entry_point.replace(":", ".")]


def commands(command=None, name="touche"):
    command = command or typer.main.get_command(app)
    arguments, flags = [], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            word = re.sub(r"[][]", "", parameter.metavar or parameter.name.upper())
            arguments.append(word if parameter.required else f"[{word}]")
        elif not parameter.hidden:
            flags += [*parameter.opts, *parameter.secondary_opts]
    if name != "touche":
        yield " ".join([name, *arguments]), flags
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def routes():
    with open_service(saving=False) as table:
        server = create_app(table, Access(8642))
    for route in server.routes:
        if "GET" in getattr(route, "methods", ()) and not re.match("/api/|/docs/", route.path):
            yield f"GET {route.path}", []
    schema = server.openapi()
    for path, methods in schema["paths"].items():
        for method, described in methods.items():
            taken = [f"?{each['name']}" for each in described.get("parameters", ()) if each["in"] == "query"]
            if body := described.get("requestBody"):
                model = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                taken += schema["components"]["schemas"][model]["properties"]
            yield f"{method.upper()} {path}", taken


def unpromised():
    """What the manual's examples import from elsewhere, or once did."""
    found = {module: set(helpers.split()) for module, helpers in ONCE_SHOWN.items()}
    for page in sorted(PAGE.parent.rglob("*.md")):
        text = page.read_text(encoding="utf-8")
        for module, imported in re.findall(r"^from (touche\S*) import (.*)", text, re.MULTILINE):
            public = import_module(module).__all__ if module in MODULES else ()
            for name in set(imported.split(", ")) - set(public):
                found.setdefault(module, set()).add(name)
    for module, helpers in found.items():
        for name in helpers:
            assert hasattr(import_module(module), name), f"{module}.{name} is gone"
    return [(module, sorted(found[module])) for module in sorted(found)]


TABLES = {each.__name__: each for each in (names, keywords, environments, commands, routes, unpromised)}


def refreshed(page):
    """The page's text, with the rows of each table that follows a mark such as `<!-- names -->`."""

    def table(found):
        rows = ((key, ", ".join(f"`{item}`" for item in items)) for key, items in TABLES[found[2]]())
        return found[1] + "".join(f"| `{key}` | {items} |\n".replace("|  |", "| |") for key, items in rows)

    return _TABLE.sub(table, page)


def promises(page):
    """Each row's name, alone and with each word of the row."""
    found = set()
    for _, title, rows in _TABLE.findall(page):
        for row in rows.splitlines() if title != "unpromised" else ():
            key = re.match(r"\| `(.*?)(?:[(`]| [A-Z\[])", row)[1]
            found |= {key, *(f"{key}: {word}" for word in re.findall(r"[\w-]+", row.replace(key, "", 1)))}
    return found


def lost(old, new):
    return sorted(promises(old) - promises(new))


if __name__ == "__main__":
    old = PAGE.read_text(encoding="utf-8")
    new = refreshed(old)
    if (gone := lost(old, new)) and "--drop" not in sys.argv:
        sys.exit("\n".join(["These are promised, and gone. Restore them, or add --drop:", *gone]))
    PAGE.write_text(new, encoding="utf-8", newline="\n")
