"""A noble's card: one page of HTML that needs nothing else, and its figures."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...agents.nobles.dial import DEFAULT_SKILL, read_skill
from ...agents.paper.dice import read_die
from ...agents.paper.noble import PaperNoble, paper_noble
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.position import B
from ...sheets.style_files import DEFAULT_STYLE, StyleSource, load_style
from ...solver.progress import Progress
from .content import content_of
from .layout import label_widths, lay_out, move_shares

_TEMPLATES = Environment(
    loader=PackageLoader("touche.app", "card", encoding="utf-8"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True, eq=False)
class Card:
    """A finished card.

    Attributes:
        html: The page to print.
        noble: Its grades, and the `agent` that plays exactly what the page says.
    """

    html: str
    noble: PaperNoble

    @property
    def figures(self) -> dict[str, Any]:
        """Its grades and tells as plain data, under the keys of `touche card --json`."""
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
            "tells": [
                {"cue": habit.cued(name) or None, "tell": habit.told(name), "true": truth}
                for habit, truth in noble.tells
            ],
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
    """The card from which a game master plays B with dice alone.

    Args:
        duel: The game, the sheets and the rules.
        style: The name of a style, its file, or its contents.
        skill: From 0 to 100, or a word such as "veteran".
        die: "d100", or "d6", which is coarser.
        progress: Is told how far the work has come.

    Returns:
        The page, with its exact grade.

    Raises:
        InputError: The style, skill or die is wrong, or the duel is too large to solve.
    """
    with located("skill"):
        skill = read_skill(skill)
    with located("die"):
        die = read_die(die)
    with located("style"):
        style = load_style(style)
    noble = paper_noble(duel, style, skill, die, progress)
    return Card(_html(noble), noble)


def true_skill_text(noble: PaperNoble) -> str:
    """A card's true skill as a whole number, or "n/a" where skill has no room to move."""
    return "n/a" if noble.true_skill is None else str(round(noble.true_skill))


def _html(noble: PaperNoble) -> str:
    content = content_of(noble)
    return _TEMPLATES.get_template("card.html").render(
        noble=noble,
        duel=noble.agent.duel,
        true_skill=true_skill_text(noble),
        content=content,
        layout=lay_out(content),
        label_widths=label_widths,
        move_shares=move_shares,
    )
