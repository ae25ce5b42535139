"""The NPC that a command's flags ask for."""

from ...agents.specs import with_options
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...sheets.style_files import DEFAULT_STYLE, load_style
from ...solver.progress import Progress
from ..handicap_text import handicap_lines
from .console import warn
from .reports.handicap import check_player, handicap_for


def opponent_named(
    duel: Duel,
    npc: str,
    skill: str | None,
    style: str | None,
    player_wins: str | None,
    player: str,
    progress: Progress,
) -> str:
    """The name of B's agent, with its options.

    Args:
        duel: What is to be played.
        npc: The agent, as `--npc` names it.
        skill: Its skill.
        style: Its style.
        player_wins: How often the player should win. It chooses the skill, and says so on standard error.
        player: The kind of player that `player_wins` assumes.
        progress: Is told how far the search for that skill has come.

    Raises:
        InputError: The flags clash, or no skill gives the player that chance.
    """
    check_player(player, player_wins)
    if player_wins is not None:
        if skill is not None or npc.strip().lower() not in ("noble", "noble:"):
            raise InputError(
                "--player-wins chooses a plain noble's skill. Leave out --skill and --npc; --style may stay."
            )
        answer = handicap_for(duel, load_style(style or DEFAULT_STYLE), player_wins, player, progress)
        lines = "\n".join(handicap_lines(duel, answer))
        if not answer.handicap.reached:
            raise InputError(f"--player-wins: {lines}\nOr play the nearest: --skill {answer.handicap.skill}")
        warn(lines)
        skill = str(answer.handicap.skill)
    return with_options(npc, skill=skill, style=style)
