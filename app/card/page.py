"""A noble's card: one page of HTML that needs nothing else, and its figures."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...agents.nobles.dial import DEFAULT_SKILL, read_skill
from ...agents.paper.banded import HABIT
from ...agents.paper.bands import LEAD
from ...agents.paper.dice import read_die
from ...agents.paper.noble import PaperNoble, paper_noble
from ...games.flurry import Flurry
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.position import A, B
from ...rules.text import capital, percent
from ...sheets.style_files import DEFAULT_STYLE, StyleSource, load_style
from ...solver.equilibrium import Progress
from .layout import Content, label_width, lay_out
from .rule_summary import figures, move_rows, rule_summary
from .tables import main_table, spent_table
from .wording import clipped, habit_texts, move_names

_TEMPLATES = Environment(
    loader=PackageLoader("touche.app", "card", encoding="utf-8"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True, eq=False)
class Card:
    html: str
    noble: PaperNoble
    """Its `agent` plays exactly what the page says."""

    @property
    def figures(self) -> dict[str, Any]:
        noble, agent = self.noble, self.noble.agent
        name = agent.duel.names[B]
        return {
            "style": agent.habits.style.name,
            "die": f"d{agent.die}",
            "skill": noble.skill,
            "true_skill": noble.true_skill,
            "floor": noble.floor,
            "noble_floor": noble.noble_floor,
            "style_floor": noble.style_floor,
            "value": noble.value,
            "tells": [{"tell": habit.told(name), "true": truth} for habit, truth in noble.tells],
            "remark": noble.remark,
        }


def make_card(
    duel: Duel,
    style: StyleSource = DEFAULT_STYLE,
    skill: int | str = DEFAULT_SKILL,
    die: int | str = "d100",
    *,
    progress: Progress | None = None,
) -> Card:
    """The card from which a game master plays B. Wrong input raises InputError."""
    with located("skill"):
        skill = read_skill(skill)
    with located("die"):
        die = read_die(die)
    with located("style"):
        style = load_style(style)
    noble = paper_noble(duel, style, skill, die, progress)
    return Card(_page(noble), noble)


def true_skill_text(noble: PaperNoble) -> str:
    return "n/a" if noble.true_skill is None else str(round(noble.true_skill))


def _page(noble: PaperNoble) -> str:
    agent, duel = noble.agent, noble.agent.duel
    style, me, foe = agent.habits.style, clipped(duel.names[B]), clipped(duel.names[A])
    table, spent = main_table(agent), spent_table(agent)
    habits = habit_texts(duel, agent.habit_list, agent.die) if agent.faces[..., HABIT].any() else []
    tells = [(habit.told(me), percent(truth, 0)) for habit, truth in noble.tells]
    rules, moves = rule_summary(duel), move_rows(duel)
    texts = {
        "subtitle": f"{capital(duel.title)}, against {foe}. Style: {clipped(style.name)}. "
        + style.description,
        "sheets": f"You: {figures(duel, B)}. The foe: {figures(duel, A)}.",
        "grade": _grade(noble),
        **_instructions(noble),
    }
    wide = [texts[key] for key in ("subtitle", "sheets", "how", "guess", "spent", "grade") if texts[key]]
    left = [
        texts["habits"] * bool(habits),
        texts["tells"],
        *(f"{tell} True {truth}." for tell, truth in tells),
    ]
    tables = [table, spent] if spent else [table]
    layout = lay_out(
        Content(me, wide, tables, habits, left, [". ".join(rule) for rule in rules], moves, duel.variant)
    )
    return _TEMPLATES.get_template("card.html").render(
        noble=noble,
        me=me,
        true_skill=true_skill_text(noble),
        die=f"d{agent.die}",
        texts=texts,
        table=table,
        spent=spent,
        habits=habits,
        tells=tells,
        rules=rules,
        moves=moves,
        names=move_names(duel),
        bonuses=duel.rules.card_bonus if isinstance(duel, Flurry) else None,
        layout=layout,
        label_width=label_width,
    )


def _grade(noble: PaperNoble) -> str:
    text = (
        f"These very numbers score {noble.floor:.3f} against a foe who knows them and replies best: that is "
        f"the floor, with a win as 1 and a draw as ½. Unrounded, skill {noble.skill} has "
        f"{noble.noble_floor:.3f}. Skill 0 has {noble.style_floor:.3f}, and 100 has {noble.value:.3f}."
    )
    return text + " So skill has no room to move here." * (noble.true_skill is None)


def _instructions(noble: PaperNoble) -> dict[str, str]:
    agent, duel = noble.agent, noble.agent.duel
    die, spends = "d100 (00 is 100)" if agent.die == 100 else "d6", not duel.odds.legal.all()
    if duel.guesses:
        how = f"Each round, find your row and roll {die} twice in secret: once for each move of your script."
    else:
        how = f"Each bout, after the dice, find your row and roll {die} in secret."
        how += " Your lead is your hits less the foe’s." * bool(spends or agent.bands.cuts[LEAD])
    guess = (
        "If the foe holds the guess, script first and answer truly. If you hold it, let the foe script, roll "
        "on the “name” row for the move to ask about, and then script from the row of the answer."
    )
    spent = "That is with a full hand. With one card down, roll below instead. With two down, play the last."
    habits = "On a roll of Habit, take the first line that fits and gives a move."
    if not duel.guesses:
        habits = "On a roll of Habit, take the first line that fits"
        habits += (
            " and offers a card in your hand. Roll again on a card that is down."
            if spends
            else " and gives a card."
        )
    tells = "Hints for a watchful player, and how often this card bears each out."
    if duel.guesses:
        tells += " They are about first moves, in rounds without the guess."
    return {
        "how": how,
        "guess": guess * bool(agent.bands.named),
        "spent": spent * spends,
        "habits": habits,
        "tells": tells if noble.tells else "This style has none here.",
    }
